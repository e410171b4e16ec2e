"""The registry of formats. A source has the first one that matches it."""

from paintrace.recordings.readers.formats import (
    aam,
    lee,
    livelink,
    long_csv,
    npy,
    openface,
    openpose,
    pts,
    tracked,
    video,
    wide_csv,
)

FORMATS = (
    aam.FORMAT,
    pts.FORMAT,
    lee.FORMAT,
    openpose.FORMAT,
    openface.FORMAT,
    livelink.FORMAT,
    long_csv.FORMAT,
    wide_csv.FORMAT,
    npy.FORMAT,
    tracked.FORMAT,
    video.FORMAT,
)
