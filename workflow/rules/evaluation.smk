rule cohort:
    """The recordings that are scored, with their labels."""
    input:
        unpack(flow.inputs("cohort")),
    output:
        **flow.outputs("cohort"),
    log:
        flow.log("cohort"),
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("cohort")
    resources:
        **flow.resources("cohort"),
    params:
        job=flow.param("cohort"),
    script:
        "../scripts/run_stage.py"


rule folds:
    """Who is tested in each fold."""
    input:
        unpack(flow.inputs("folds")),
    output:
        **flow.outputs("folds"),
    log:
        flow.log("folds"),
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("folds")
    resources:
        **flow.resources("folds"),
    params:
        job=flow.param("folds"),
    script:
        "../scripts/run_stage.py"


rule fit:
    """A batch of fits, each without one set of held-out subjects."""
    input:
        unpack(flow.inputs("fit")),
    output:
        **flow.outputs("fit"),
    log:
        flow.log("fit"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("fit")
    resources:
        **flow.resources("fit"),
    params:
        job=flow.param("fit"),
    script:
        "../scripts/run_stage.py"


rule predict:
    """Choose settings on validation outputs, and predict the test folds."""
    input:
        unpack(flow.inputs("predict")),
    output:
        **flow.outputs("predict"),
    log:
        flow.log("predict"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("predict")
    resources:
        **flow.resources("predict"),
    params:
        job=flow.param("predict"),
    script:
        "../scripts/run_stage.py"


rule metrics:
    """Errors with intervals over subjects, and paired comparisons."""
    input:
        unpack(flow.inputs("metrics")),
    output:
        **flow.outputs("metrics"),
    log:
        flow.log("metrics"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("metrics")
    resources:
        **flow.resources("metrics"),
    params:
        job=flow.param("metrics"),
    script:
        "../scripts/run_stage.py"


rule health:
    """The Gram kernels' spread, least eigenvalue and dependence on clip length."""
    input:
        unpack(flow.inputs("health")),
    output:
        **flow.outputs("health"),
    log:
        flow.log("health"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("health")
    resources:
        **flow.resources("health"),
    params:
        job=flow.param("health"),
    script:
        "../scripts/run_stage.py"


rule timings:
    """Time each step of the Gram method."""
    input:
        unpack(flow.inputs("timings")),
    output:
        **flow.outputs("timings"),
    log:
        flow.log("timings"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("timings")
    resources:
        **flow.resources("timings"),
    params:
        job=flow.param("timings"),
    script:
        "../scripts/run_stage.py"


rule model:
    """The recommended model, trained on everyone."""
    input:
        unpack(flow.inputs("model")),
    output:
        **flow.outputs("model"),
    log:
        flow.log("model"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("model")
    resources:
        **flow.resources("model"),
    params:
        job=flow.param("model"),
    script:
        "../scripts/run_stage.py"
