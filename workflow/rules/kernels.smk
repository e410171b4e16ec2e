rule kernel:
    """Log alignment kernels between two groups of subjects at one λ and sampling, for every region and σ."""
    input:
        rows=flow["kernel"].input("rows"),
        columns=flow["kernel"].input("columns"),
        after=flow["kernel"].after,
    output:
        block="<results>/_shared/kernels/lambda{smoothing}_sampling{sampling}/{rows}_{columns}.{digest}.npz",
    log:
        "<results>/_shared/logs/kernel-{smoothing}-{sampling}-{rows}-{columns}-{digest}.log",
    priority: flow["kernel"].priority
    conda:
        "../../envs/paintrace.yaml"
    threads: flow["kernel"].threads
    resources:
        **flow["kernel"].resources,
    params:
        settings=flow["kernel"].settings,
    script:
        "../scripts/kernel.py"


rule kernel_matrix:
    """One region's whole kernel at one setting of the grid, for your own rules."""
    input:
        cohort=flow["kernel_matrix"].input("cohort"),
        blocks=flow["kernel_matrix"].input("blocks"),
        after=flow["kernel_matrix"].after,
    output:
        kernel="<results>/<study>/kernels/{region}/lambda{smoothing}_sigma{sigma}_sampling{sampling}.npz",
    log:
        "<results>/<study>/logs/kernel_matrix-{region}-{smoothing}-{sigma}-{sampling}.log",
    priority: flow["kernel_matrix"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["kernel_matrix"].resources,
    params:
        settings=flow["kernel_matrix"].settings,
    script:
        "../scripts/kernel_matrix.py"
