rule cohort:
    """The recordings that are scored, with their labels."""
    input:
        recordings=flow["cohort"].input("recordings"),
        after=flow["cohort"].after,
    output:
        cohort="<results>/<study>/work/cohort/{digest}.json",
    log:
        "<results>/<study>/logs/cohort-{digest}.log",
    priority: flow["cohort"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["cohort"].resources,
    params:
        settings=flow["cohort"].settings,
    script:
        "../scripts/cohort.py"


rule folds:
    """Who is tested in each fold."""
    input:
        cohort=flow["folds"].input("cohort"),
        after=flow["folds"].after,
    output:
        folds="<results>/<study>/folds.csv",
    log:
        "<results>/<study>/logs/folds.log",
    priority: flow["folds"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["folds"].resources,
    params:
        settings=flow["folds"].settings,
    script:
        "../scripts/folds.py"


rule fit:
    """A batch of one method's fits, each without one set of held-out subjects."""
    input:
        cohort=flow["fit"].input("cohort"),
        blocks=flow["fit"].input("blocks"),
        trajectories=flow["fit"].input("trajectories"),
        recordings=flow["fit"].input("recordings"),
        frames=flow["fit"].input("frames"),
        after=flow["fit"].after,
    output:
        fits="<results>/<study>/work/fits/{method}.{digest}.npz",
    log:
        "<results>/<study>/logs/fit-{method}-{digest}.log",
    priority: flow["fit"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["fit"].resources,
    params:
        settings=flow["fit"].settings,
        python_path=flow.python_path,
    script:
        "../scripts/fit.py"


rule first_answer:
    """The main method against the controls, without waiting for the other methods."""
    input:
        cohort=flow["first_answer"].input("cohort"),
        fits=flow["first_answer"].input("fits"),
        after=flow["first_answer"].after,
    output:
        predictions="<results>/<study>/main/predictions.csv",
        answer="<results>/<study>/main/answer.txt",
    log:
        "<results>/<study>/logs/first_answer.log",
    priority: flow["first_answer"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["first_answer"].resources,
    params:
        settings=flow["first_answer"].settings,
        python_path=flow.python_path,
    script:
        "../scripts/first_answer.py"


rule predict:
    """Choose settings on validation outputs, and predict the test folds."""
    input:
        cohort=flow["predict"].input("cohort"),
        fits=flow["predict"].input("fits"),
        after=flow["predict"].after,
    output:
        predictions="<results>/<study>/predictions.csv",
        variants="<results>/<study>/variants.csv",
        choices="<results>/<study>/choices.csv",
        intervals="<results>/<study>/intervals.csv",
        validation="<results>/<study>/details/validation.csv",
        traces="<results>/<study>/details/traces.csv",
    log:
        "<results>/<study>/logs/predict.log",
    priority: flow["predict"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["predict"].resources,
    params:
        settings=flow["predict"].settings,
        python_path=flow.python_path,
    script:
        "../scripts/predict.py"


rule metrics:
    """Errors with intervals over subjects, and paired comparisons."""
    input:
        cohort=flow["metrics"].input("cohort"),
        predictions=flow["metrics"].file("<results>/<study>/predictions.csv"),
        variants=flow["metrics"].file("<results>/<study>/variants.csv"),
        after=flow["metrics"].after,
    output:
        metrics="<results>/<study>/metrics.csv",
        strata="<results>/<study>/strata.csv",
        comparisons="<results>/<study>/comparisons.csv",
    log:
        "<results>/<study>/logs/metrics.log",
    priority: flow["metrics"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["metrics"].resources,
    params:
        settings=flow["metrics"].settings,
    script:
        "../scripts/metrics.py"
