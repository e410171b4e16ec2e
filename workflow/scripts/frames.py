from paintrace.methods.frames.subject import write_frames
from paintrace.pipeline.job import logged

with logged(snakemake):
    write_frames(snakemake.input.recordings, snakemake.output.frames)
