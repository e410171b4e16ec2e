from paintrace.methods.own.loading import use_python_path
from paintrace.pipeline.first_answer import FirstAnswerJob, write_first_answer
from paintrace.pipeline.job import logged, settings_of, tell

with logged(snakemake):
    use_python_path(snakemake.params.python_path)
    job = settings_of(snakemake, FirstAnswerJob)
    tell(write_first_answer(job, snakemake.input.cohort, snakemake.input.fits, **snakemake.output))
