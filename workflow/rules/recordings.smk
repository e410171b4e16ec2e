rule track:
    """The face in some of one subject's videos. Each clip's points go to _shared/landmarks/ as soon as it is done."""
    input:
        after=flow["track"].after,
    output:
        tracked="<results>/_shared/tracked/{subject}.{digest}",
    log:
        "<results>/_shared/logs/track-{subject}-{digest}.log",
    wildcard_constraints:
        digest=flow["track"].digests(),
    priority: flow["track"].priority
    conda:
        "../../envs/video.yaml"
    resources:
        **flow["track"].resources,
    params:
        settings=flow["track"].settings,
        results=flow.results,
    script:
        "../scripts/track.py"


rule read:
    """One subject's raw files. Problems are noted, and reported together by `check`."""
    input:
        after=flow["read"].after,
    output:
        recordings="<results>/_shared/recordings/{subject}.{digest}.npz",
    log:
        "<results>/_shared/logs/read-{subject}-{digest}.log",
    priority: flow["read"].priority
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["read"].resources,
    params:
        settings=flow["read"].settings,
        results=flow.results,
    script:
        "../scripts/read.py"


rule read_encrypted:
    """As `read`, on this machine, because cluster nodes have no gpg key."""
    input:
        after=flow["read_encrypted"].after,
    output:
        recordings="<results>/_shared/decrypted/{subject}.{digest}.npz",
    log:
        "<results>/_shared/logs/read_encrypted-{subject}-{digest}.log",
    priority: flow["read_encrypted"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["read_encrypted"].resources,
    params:
        settings=flow["read_encrypted"].settings,
        results=flow.results,
    script:
        "../scripts/read_encrypted.py"


rule check:
    """Stop here, before any heavy work, if any recording has a problem."""
    input:
        recordings=flow["check"].input("recordings"),
        after=flow["check"].after,
    output:
        checked="<results>/_shared/checked/{digest}",
    log:
        "<results>/_shared/logs/check-{digest}.log",
    wildcard_constraints:
        digest=flow["check"].digests(),
    priority: flow["check"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["check"].resources,
    params:
        settings=flow["check"].settings,
    script:
        "../scripts/check.py"


rule quality:
    """What was used, filled or left out of each recording, and why."""
    input:
        recordings=flow["quality"].input("recordings"),
        after=flow["quality"].after,
    output:
        quality="<results>/<study>/quality.csv",
    log:
        "<results>/<study>/logs/quality.log",
    priority: flow["quality"].priority
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    resources:
        **flow["quality"].resources,
    params:
        settings=flow["quality"].settings,
    script:
        "../scripts/quality.py"
