"""The tracking stage: each clip becomes a landmark file. A clip's problem is stored in it, not raised."""

from collections.abc import Sequence
from pathlib import Path

from paintrace.errors import InputError
from paintrace.files.progress import progress
from paintrace.files.storage import save_arrays
from paintrace.video.face_model import TRACKER
from paintrace.video.landmark_file import LandmarkHeader
from paintrace.video.tracker import Tracker
from paintrace.video.wanted import Wanted


def track_clips(clips: Sequence[tuple[str | Path, Wanted, str | Path]]) -> None:
    """Track each clip whose landmark file is not there yet, and save it as soon as it is done.

    Parameters
    ----------
    clips : sequence of (path, Wanted, path)
        A video or a folder of images, the frames wanted of it, and the landmark file to write.

    Raises
    ------
    SetupError, OSError
        For faults of the machine, which are not stored since they may be gone by the next run.
    """
    waiting = [(video, wanted, output) for video, wanted, output in clips if not Path(output).exists()]
    tracker = Tracker()
    for video, wanted, output in progress(waiting, "Tracking videos"):
        try:
            tracker.track(video, wanted).save(output)
        except InputError as error:
            save_arrays(output, LandmarkHeader(tracker=TRACKER, wanted=wanted, problem=str(error)), {})
