from pathlib import Path

from paintrace.pipeline.job import logged
from paintrace.pipeline.tidying import tidy

with logged(snakemake):
    tidy(Path(snakemake.params.results), snakemake.params.study)
