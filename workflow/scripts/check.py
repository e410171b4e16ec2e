from paintrace.pipeline.job import logged, settings_of
from paintrace.recordings.check import Demands, check_recordings

with logged(snakemake):
    check_recordings(settings_of(snakemake, Demands), snakemake.input.recordings, snakemake.output.checked)
