from paintrace.evaluation.runner import FitJob, run_fits
from paintrace.methods.own.loading import use_python_path
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    use_python_path(snakemake.params.python_path)
    run_fits(
        settings_of(snakemake, FitJob),
        cohort=snakemake.input.cohort,
        fits=snakemake.output.fits,
        blocks=snakemake.input.blocks,
        trajectories=snakemake.input.trajectories,
        recordings=snakemake.input.recordings,
        frames=snakemake.input.frames,
    )
