from pathlib import Path

from paintrace.files.storage import write_text
from paintrace.pipeline.job import logged, settings_of
from paintrace.video.stage import track_clips
from paintrace.video.wanted import Wanted

with logged(snakemake):
    clips = settings_of(snakemake, list[tuple[str, Wanted, str]])
    track_clips([(video, wanted, Path(snakemake.params.results, landmarks)) for video, wanted, landmarks in clips])
    write_text(snakemake.output.tracked, "")
