"""The registry of formats. A source has the first one that matches it."""

from paintrace.recordings.readers.formats import (
    aam,
    lee,
    libreface,
    livelink,
    long_csv,
    npy,
    openface,
    openface_frames,
    openpose,
    pts,
    pyfeat,
    tracked,
    video,
    wide_csv,
)

FORMATS = (
    aam.FORMAT,
    pts.FORMAT,
    lee.FORMAT,
    openpose.FORMAT,
    openface_frames.FORMAT,
    livelink.TAKE_FORMAT,
    pyfeat.FORMAT,
    openface.FORMAT,
    libreface.FORMAT,
    livelink.FORMAT,
    long_csv.FORMAT,
    wide_csv.FORMAT,
    npy.FORMAT,
    tracked.FORMAT,
    video.FORMAT,
)
