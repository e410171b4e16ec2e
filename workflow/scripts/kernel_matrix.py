from paintrace.methods.gram.matrix import MatrixJob, write_kernel_matrix
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_kernel_matrix(
        settings_of(snakemake, MatrixJob), snakemake.input.cohort, snakemake.input.blocks, snakemake.output.kernel
    )
