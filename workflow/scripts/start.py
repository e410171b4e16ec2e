from pathlib import Path

from paintrace.pipeline.job import logged, tell
from paintrace.pipeline.starting import load_start, start_run

with logged(snakemake):
    if notice := start_run(load_start(snakemake.input.start), Path(snakemake.params.results)):
        tell(notice)
