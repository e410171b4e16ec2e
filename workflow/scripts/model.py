from paintrace.methods.recommended.final_model import ModelJob, write_model
from paintrace.pipeline.job import logged, settings_of, tell

with logged(snakemake):
    write_model(
        settings_of(snakemake, ModelJob),
        snakemake.input.cohort,
        snakemake.input.trajectories,
        snakemake.output.model,
    )
    tell(f"The model is ready: {snakemake.output.model}")
