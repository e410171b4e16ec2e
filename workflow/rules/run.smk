rule start:
    """Move outdated results to previous/, and save the plan. Every job that has to run waits for this."""
    input:
        start=flow.start_file,
    output:
        started=touch(f"<results>/_shared/started/{flow.token}"),
        overdue=touch(flow.overdue_file),
    log:
        "<results>/<study>/logs/start.log",
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    params:
        results=flow.results,
    script:
        "../scripts/start.py"


rule finish:
    """Delete previous/, and the files between the stages that no study uses any more."""
    input:
        results=ancient(flow.targets),
        started=f"<results>/_shared/started/{flow.token}",
    output:
        finished=touch("<results>/<study>/work/finished"),
    log:
        "<results>/<study>/logs/finish.log",
    retries: 0
    localrule: True
    conda:
        "../../envs/paintrace.yaml"
    params:
        results=flow.results,
        study=flow.plan.name,
    script:
        "../scripts/finish.py"
