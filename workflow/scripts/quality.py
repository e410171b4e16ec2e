from paintrace.evaluation.cohort import Roster
from paintrace.evaluation.quality import write_quality
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_quality(settings_of(snakemake, Roster), snakemake.input.recordings, snakemake.output.quality)
