rule health:
    """The Gram kernels' spread, least eigenvalue and dependence on clip length."""
    input:
        cohort=flow["health"].input("cohort"),
        blocks=flow["health"].input("blocks"),
        after=flow["health"].after,
    output:
        health="<results>/<study>/details/health.csv",
    log:
        "<results>/<study>/logs/health.log",
    priority: flow["health"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["health"].resources,
    params:
        settings=flow["health"].settings,
    script:
        "../scripts/health.py"


rule timings:
    """Time each step of the Gram method."""
    input:
        cohort=flow["timings"].input("cohort"),
        trajectories=flow["timings"].input("trajectories"),
        after=flow["timings"].after,
    output:
        timings="<results>/<study>/details/timings.csv",
    log:
        "<results>/<study>/logs/timings.log",
    priority: flow["timings"].priority
    conda:
        "../../envs/paintrace.yaml"
    threads: flow["timings"].threads
    resources:
        **flow["timings"].resources,
    script:
        "../scripts/timings.py"


rule model:
    """The recommended model, trained on everyone."""
    input:
        cohort=flow["model"].input("cohort"),
        trajectories=flow["model"].input("trajectories"),
        after=flow["model"].after,
    output:
        model="<results>/<study>/model.npz",
    log:
        "<results>/<study>/logs/model.log",
    priority: flow["model"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["model"].resources,
    params:
        settings=flow["model"].settings,
    script:
        "../scripts/model.py"
