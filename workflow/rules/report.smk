from pathlib import Path


report: "../report/workflow.rst"


rule associations:
    """Each facial action's correlation with the label, within and between subjects."""
    input:
        cohort=flow["associations"].input("cohort"),
        trajectories=flow["associations"].input("trajectories"),
        after=flow["associations"].after,
    output:
        associations="<results>/<study>/details/associations.csv",
    log:
        "<results>/<study>/logs/associations.log",
    priority: flow["associations"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["associations"].resources,
    params:
        settings=flow["associations"].settings,
    script:
        "../scripts/associations.py"


rule learning_curve:
    """The recommended model's error when it trains on ever more of the subjects."""
    input:
        cohort=flow["learning_curve"].input("cohort"),
        trajectories=flow["learning_curve"].input("trajectories"),
        after=flow["learning_curve"].after,
    output:
        learning_curve="<results>/<study>/details/learning_curve.csv",
    log:
        "<results>/<study>/logs/learning_curve.log",
    priority: flow["learning_curve"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["learning_curve"].resources,
    params:
        settings=flow["learning_curve"].settings,
    script:
        "../scripts/learning_curve.py"


rule tables:
    """The general tables, as tables/NAME.csv, .md and .tex. They share a job, which is mostly start-up."""
    input:
        cohort=flow["tables"].input("cohort"),
        files=flow["tables"].input("files"),
        after=flow["tables"].after,
    output:
        csv=[report(path, "../report/table.rst", category="Tables") for path in flow["tables"].outputs("csv")],
        md=flow["tables"].outputs("md"),
        tex=flow["tables"].outputs("tex"),
    log:
        "<results>/<study>/logs/tables.log",
    priority: flow["tables"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["tables"].resources,
    params:
        settings=flow["tables"].settings,
    script:
        "../scripts/tables.py"


rule table:
    """One of a paper's tables, likewise. It waits only for what it shows."""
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
    wildcard_constraints:
        # Any name but those that the rule `tables` makes.
        table="".join(rf"(?!{Path(path).stem}\.)" for path in flow["tables"].outputs("csv")) + "[^/]+",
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
        references="<results>/<study>/references.bib",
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
