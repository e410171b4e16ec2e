rule trajectories:
    """One subject's faces at unit size, and their summary statistics."""
    input:
        unpack(flow.inputs("trajectories")),
    output:
        **flow.outputs("trajectories"),
    log:
        flow.log("trajectories"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("trajectories")
    resources:
        **flow.resources("trajectories"),
    params:
        job=flow.param("trajectories"),
    script:
        "../scripts/run_stage.py"


rule frames:
    """One subject's frame features, for the models of Lee et al."""
    input:
        unpack(flow.inputs("frames")),
    output:
        **flow.outputs("frames"),
    log:
        flow.log("frames"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("frames")
    resources:
        **flow.resources("frames"),
    params:
        job=flow.param("frames"),
    script:
        "../scripts/run_stage.py"
