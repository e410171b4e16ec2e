# paintrace: videos → raw files → recordings → trajectories → kernel blocks → fits → predictions → report.
# `snakemake --cores N --configfile study.yaml` runs a study, and without a study file the demo runs.
#
# `flow` holds the study's plan: `flow["kernel"]` gives the rule `kernel` each job's inputs, settings and resources.
# A {digest} stands for all that a file depends on. docs/architecture.md explains both.


from paintrace.pipeline.flow import Flow

flow = Flow(workflow, config)


pathvars:
    study=flow.plan.name,


# On a cluster these are limits within one allocation, and not over all of them.
resource_scopes:
    gpu="local",
    turns="local",


rule all:
    default_target: True
    input:
        flow.targets,
        "<results>/<study>/work/finished" if flow.is_due else [],
    localrule: True


include: "workflow/rules/common.smk"
include: "workflow/rules/run.smk"
include: "workflow/rules/recordings.smk"
include: "workflow/rules/trajectories.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/report.smk"


onsuccess:
    flow.finish()
