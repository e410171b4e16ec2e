report: "../report/workflow.rst"


rule table:
    """One table, as CSV, Markdown and LaTeX."""
    input:
        unpack(flow.inputs("table")),
    output:
        csv=report(flow.outputs("table")["csv"], "../report/table.rst", category="Tables"),
        md=flow.outputs("table")["md"],
        tex=flow.outputs("table")["tex"],
    log:
        flow.log("table"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("table")
    resources:
        **flow.resources("table"),
    params:
        job=flow.param("table"),
    script:
        "../scripts/run_stage.py"


rule data_figures:
    """The figures that need no prediction."""
    input:
        unpack(flow.inputs("data_figures")),
    output:
        png=[report(path, "../report/figure.rst", category="Figures") for path in flow.outputs("data_figures")["png"]],
        pdf=flow.outputs("data_figures")["pdf"],
    log:
        flow.log("data_figures"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("data_figures")
    resources:
        **flow.resources("data_figures"),
    params:
        job=flow.param("data_figures"),
    script:
        "../scripts/run_stage.py"


rule figures:
    """The figures of the results. They take longer than any table, so they start first."""
    input:
        unpack(flow.inputs("figures")),
    output:
        png=[report(path, "../report/figure.rst", category="Figures") for path in flow.outputs("figures")["png"]],
        pdf=flow.outputs("figures")["pdf"],
    log:
        flow.log("figures"),
    priority: 1
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("figures")
    resources:
        **flow.resources("figures"),
    params:
        job=flow.param("figures"),
    script:
        "../scripts/run_stage.py"


rule report:
    """One page that leads with the declared comparison."""
    input:
        unpack(flow.inputs("report")),
    output:
        page=report(flow.outputs("report")["page"], "../report/page.rst", category="Report"),
    log:
        flow.log("report"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("report")
    resources:
        **flow.resources("report"),
    params:
        job=flow.param("report"),
    script:
        "../scripts/run_stage.py"
