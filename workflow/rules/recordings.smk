rule read:
    """One subject's raw files. Problems are noted, and reported together by `check`."""
    output:
        **flow.outputs("read"),
    log:
        flow.log("read"),
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("read")
    resources:
        **flow.resources("read"),
    params:
        job=flow.param("read"),
    script:
        "../scripts/run_stage.py"


rule read_encrypted:
    """As `read`, on this machine, because cluster nodes have no gpg key."""
    output:
        **flow.outputs("read_encrypted"),
    log:
        flow.log("read_encrypted"),
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("read_encrypted")
    resources:
        **flow.resources("read_encrypted"),
    params:
        job=flow.param("read_encrypted"),
    script:
        "../scripts/run_stage.py"


rule check:
    """Stop here, before any heavy work, if any recording has a problem."""
    input:
        unpack(flow.inputs("check")),
    output:
        **flow.outputs("check"),
    log:
        flow.log("check"),
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("check")
    resources:
        **flow.resources("check"),
    params:
        job=flow.param("check"),
    script:
        "../scripts/run_stage.py"


rule quality:
    """What was used, filled or left out of each recording, and why."""
    input:
        unpack(flow.inputs("quality")),
    output:
        **flow.outputs("quality"),
    log:
        flow.log("quality"),
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    threads: flow.threads("quality")
    resources:
        **flow.resources("quality"),
    params:
        job=flow.param("quality"),
    script:
        "../scripts/run_stage.py"
