from paintrace.pipeline.job import logged, settings_of
from paintrace.pipeline.landmarks import with_landmarks_under
from paintrace.recordings.read import ReadJob, read_subject

with logged(snakemake):
    job = with_landmarks_under(snakemake.params.results, settings_of(snakemake, ReadJob))
    read_subject(job, snakemake.output.recordings)
