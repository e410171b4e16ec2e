from paintrace.evaluation.outside import write_folds
from paintrace.evaluation.splits import Protocol
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_folds(settings_of(snakemake, list[Protocol]), snakemake.input.cohort, snakemake.output.folds)
