rule kernel:
    """Log alignment kernels between two groups of subjects, for every region and σ."""
    input:
        unpack(flow.inputs("kernel")),
    output:
        **flow.outputs("kernel"),
    log:
        flow.log("kernel"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("kernel")
    resources:
        **flow.resources("kernel"),
    params:
        job=flow.param("kernel"),
    script:
        "../scripts/run_stage.py"
