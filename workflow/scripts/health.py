from paintrace.methods.base import Encoded
from paintrace.methods.gram.health import write_health
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_health(
        settings_of(snakemake, list[Encoded]), snakemake.input.cohort, snakemake.input.blocks, snakemake.output.health
    )
