from paintrace.pipeline.job import logged, settings_of
from paintrace.trajectories.subject import TrajectoryJob, write_trajectories

with logged(snakemake):
    write_trajectories(settings_of(snakemake, TrajectoryJob), snakemake.input.recordings, snakemake.output.trajectories)
