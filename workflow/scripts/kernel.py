from paintrace.kernel.blocks import BlockJob, write_block
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_block(
        settings_of(snakemake, BlockJob),
        rows=snakemake.input.rows,
        columns=snakemake.input.columns,
        block=snakemake.output.block,
        threads=snakemake.threads,
    )
