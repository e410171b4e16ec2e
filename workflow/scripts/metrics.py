from paintrace.evaluation.metrics import write_metrics
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_metrics(
        settings_of(snakemake, int),
        snakemake.input.cohort,
        snakemake.input.predictions,
        snakemake.input.variants,
        **snakemake.output,
    )
