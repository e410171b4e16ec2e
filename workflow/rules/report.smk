report: "../report/workflow.rst"


rule table:
    """One table, as CSV, Markdown and LaTeX."""
    input:
        cohort=flow["table"].input("cohort"),
        files=flow["table"].input("files"),
        after=flow["table"].after,
    output:
        csv=report("<results>/<study>/tables/{table}.csv", "../report/table.rst", category="Tables"),
        md="<results>/<study>/tables/{table}.md",
        tex="<results>/<study>/tables/{table}.tex",
    log:
        "<results>/<study>/logs/table-{table}.log",
    priority: flow["table"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["table"].resources,
    params:
        settings=flow["table"].settings,
    script:
        "../scripts/table.py"


rule data_figures:
    """The figures that need no prediction, as figures/NAME.png and .pdf."""
    input:
        cohort=flow["data_figures"].input("cohort"),
        files=flow["data_figures"].input("files"),
        trajectories=flow["data_figures"].input("trajectories"),
        after=flow["data_figures"].after,
    output:
        png=[
            report_unless_faces(path, "../report/figure.rst", "Figures")
            for path in flow["data_figures"].outputs("png")
        ],
        pdf=flow["data_figures"].outputs("pdf"),
    log:
        "<results>/<study>/logs/data_figures.log",
    priority: flow["data_figures"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["data_figures"].resources,
    params:
        settings=flow["data_figures"].settings,
    script:
        "../scripts/data_figures.py"


rule figures:
    """The figures of the results, likewise."""
    input:
        cohort=flow["figures"].input("cohort"),
        files=flow["figures"].input("files"),
        after=flow["figures"].after,
    output:
        png=[report(path, "../report/figure.rst", category="Figures") for path in flow["figures"].outputs("png")],
        pdf=flow["figures"].outputs("pdf"),
    log:
        "<results>/<study>/logs/figures.log",
    priority: flow["figures"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["figures"].resources,
    params:
        settings=flow["figures"].settings,
    script:
        "../scripts/figures.py"


rule report:
    """One page that leads with the main method's answer."""
    input:
        cohort=flow["report"].input("cohort"),
        files=flow["report"].input("files"),
        png=flow["report"].input("png"),
        after=flow["report"].after,
    output:
        page=report_unless_faces("<results>/<study>/report.html", "../report/page.rst", "Report"),
    log:
        "<results>/<study>/logs/report.log",
    priority: flow["report"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["report"].resources,
    params:
        settings=flow["report"].settings,
    script:
        "../scripts/report.py"
