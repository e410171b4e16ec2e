from paintrace.evaluation.predictions import PredictionJob, write_predictions
from paintrace.methods.own.loading import use_python_path
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    use_python_path(snakemake.params.python_path)
    write_predictions(
        settings_of(snakemake, PredictionJob), snakemake.input.cohort, snakemake.input.fits, **snakemake.output
    )
