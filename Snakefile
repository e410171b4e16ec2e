# paintrace: raw files → recordings → trajectories → kernel blocks → fits → predictions → report.
# `snakemake --cores N --configfile study.yaml` runs a study, and without a study file the demo runs.


from paintrace.pipeline.workflow import Flow

flow = Flow(workflow, config)


rule all:
    default_target: True
    input:
        flow.targets,
    localrule: True


include: "workflow/rules/recordings.smk"
include: "workflow/rules/trajectories.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/report.smk"


onsuccess:
    flow.finish()
