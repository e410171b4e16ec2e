rule trajectories:
    """One subject's faces at unit size, and their summaries."""
    input:
        recordings=flow["trajectories"].input("recordings"),
        after=flow["trajectories"].after,
    output:
        trajectories="<results>/_shared/trajectories/{subject}.{digest}.npz",
    log:
        "<results>/_shared/logs/trajectories-{subject}-{digest}.log",
    priority: flow["trajectories"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["trajectories"].resources,
    params:
        settings=flow["trajectories"].settings,
    script:
        "../scripts/trajectories.py"


rule subject_trajectories:
    """The same faces under the subject's name, for your own rules."""
    input:
        trajectories=flow["subject_trajectories"].input("trajectories"),
        after=flow["subject_trajectories"].after,
    output:
        trajectories="<results>/<study>/trajectories/{subject}.npz",
    log:
        "<results>/<study>/logs/subject_trajectories-{subject}.log",
    priority: flow["subject_trajectories"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["subject_trajectories"].resources,
    script:
        "../scripts/subject_trajectories.py"


rule frames:
    """One subject's frame features, for the models of Lee et al."""
    input:
        recordings=flow["frames"].input("recordings"),
        after=flow["frames"].after,
    output:
        frames="<results>/_shared/frames/{subject}.{digest}.npy",
    log:
        "<results>/_shared/logs/frames-{subject}-{digest}.log",
    priority: flow["frames"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["frames"].resources,
    script:
        "../scripts/frames.py"
