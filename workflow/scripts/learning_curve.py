from paintrace.methods.recommended.learning_curve import CurveJob, write_learning_curve
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    write_learning_curve(
        settings_of(snakemake, CurveJob),
        snakemake.input.cohort,
        snakemake.input.trajectories,
        snakemake.output.learning_curve,
    )
