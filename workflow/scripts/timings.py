from paintrace.methods.gram.timings import write_timings
from paintrace.pipeline.job import logged

with logged(snakemake):
    write_timings(snakemake.input.cohort, snakemake.input.trajectories, snakemake.output.timings, snakemake.threads)
