from paintrace.evaluation.cohort import Roster
from paintrace.evaluation.selection import write_cohort
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_cohort(settings_of(snakemake, Roster), snakemake.input.recordings, snakemake.output.cohort)
