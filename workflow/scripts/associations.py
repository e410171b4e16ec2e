from paintrace.evaluation.associations import write_associations
from paintrace.pipeline.job import logged, settings_of

with logged(snakemake):
    features, seed = settings_of(snakemake, tuple[str, int])
    write_associations(
        features,
        seed,
        snakemake.input.cohort,
        snakemake.input.trajectories,
        snakemake.output.associations,
    )
