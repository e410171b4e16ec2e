"""Every rule's script. `paintrace.pipeline.stages` names the function that does each stage."""

from paintrace.pipeline.stages import run_job

job = snakemake  # noqa: F821
run_job(job.params.job, [*job.input.items(), *job.output.items()], job.threads, job.log[0])
