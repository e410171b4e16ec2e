"""What became of one sample when it was read. It is stored, so it holds no path: the data may be moved."""

import re
from collections.abc import Sequence

from msgspec import Struct

from paintrace.recordings.pose import FaceView

_SOURCE = re.compile(r"<source (\d+)>")


class Outcome(Struct, kw_only=True):
    """Once it is stored, ``<source 1>`` stands for the path of the sample's first source in all of its texts."""

    sequence: str
    subject: str
    source: str
    problem: str = ""
    missing: str = ""  # why a sound recording lacks these features
    form: str = ""  # layout and dimensions, as in "ibug68 2D"
    layout: str = ""
    tracker: str = ""
    confidences: bool = False
    action_unit_names: tuple[str, ...] = ()
    fps: float = 0.0
    timed: bool = True  # False if the source's rate was assumed
    span: tuple[float, float] = (0.0, 0.0)  # the times of the first and last frame
    stretches: list[int] = []  # the lengths of its unbroken stretches
    filled: int = 0
    left_out: int = 0
    notes: tuple[str, ...] = ()
    forecast: bool = False  # from a video's header: the face has not been looked for yet
    view: FaceView | None = None
    trace: bytes = b""  # of the frames: see copies.py

    @property
    def frames(self) -> int:
        return sum(self.stretches)


Outcomes = dict[str, list[Outcome]]  # by features


def without_paths(text: str, sources: Sequence[str]) -> str:
    """A message in which each source's path has become its number.

    Examples
    --------
    >>> without_paths("/data/a.csv.clip.json: is not a trim.", ["/data/a.csv", "/data/a.csv.clip.json"])
    '<source 2>: is not a trim.'
    """
    for source in sorted(sources, key=len, reverse=True):
        text = text.replace(source, f"<source {sources.index(source) + 1}>")
    return text


def with_paths(text: str, sources: Sequence[str]) -> str:
    """The reverse of `without_paths`, with the paths that the sources have now."""
    paths = {str(number): source for number, source in enumerate(sources, 1)}
    return _SOURCE.sub(lambda found: paths.get(found[1], found[0]), text)


def unattributed(text: str) -> str:
    """A message without the sources that it starts with, for a table that names the recording anyway."""
    return re.sub(rf"^({_SOURCE.pattern}[,:] )+", "", text)
