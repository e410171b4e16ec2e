from paintrace.pipeline.job import logged
from paintrace.trajectories.named_file import write_subject_file

with logged(snakemake):
    write_subject_file(snakemake.input.trajectories, snakemake.output.trajectories)
