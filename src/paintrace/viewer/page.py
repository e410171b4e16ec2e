"""Write the page. Each recording is written as soon as it is read, so that only one is in memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import msgspec
from jinja2.utils import htmlsafe_json_dumps
from msgspec.structs import replace

from paintrace.errors import InputError, raise_problems
from paintrace.files.progress import progress
from paintrace.files.storage import writing
from paintrace.recordings.layouts import REGIONS
from paintrace.recordings.sample import Sample
from paintrace.report.colours import COLOURS, RED, SKY
from paintrace.video.kinds import is_video
from paintrace.viewer.pictures import picture_stride
from paintrace.viewer.scene import PageSettings, scene_of

if TYPE_CHECKING:
    from paintrace.viewer.curves import CurveScorer

MOST_BYTES = 250_000_000  # half of the longest text that browsers take
PALETTE = {"regions": dict(zip(REGIONS, COLOURS, strict=False)), "kept": SKY, "warning": RED}


def write_page(
    path: Path, samples: Sequence[Sample], reading: dict[str, Any], scorer: "CurveScorer | None" = None
) -> None:
    """`reading` holds keywords of `read_recording`. The page holds faces, so it is its owner's alone."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} would not open as a page. End its name in .html.")
    if scorer:
        reading = reading | scorer.reading_as_scored
        timeless_fps = reading.pop("fps")  # as a reading key it would also resample files that have times
        samples = [replace(sample, fps=sample.fps or timeless_fps) for sample in samples]
    videos = [sample.sources[0] for sample in samples if is_video(sample.sources[0])]
    settings = PageSettings(reading, picture_stride(videos), scorer)
    templates = jinja2.Environment(loader=jinja2.PackageLoader("paintrace.viewer"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"sort_keys": False}  # the legend keeps the regions' order
    pieces = templates.get_template("page.html").generate(
        names=[sample.sequence for sample in samples],
        scenes=_scenes_as_json(samples, settings),
        palette=PALETTE,
        scorer=scorer,
    )
    with writing(path, private=True) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)  # a file's name may be no UTF-8


def _scenes_as_json(samples: Sequence[Sample], settings: PageSettings) -> Iterator[str]:
    problems, size = [], 0
    for sample in progress(samples, "reading"):
        try:
            scene = htmlsafe_json_dumps(msgspec.to_builtins(scene_of(sample, settings)), separators=(",", ":"))
        except InputError as error:
            problems.append(str(error))
            continue
        size += len(scene)
        if size > MOST_BYTES:
            raise InputError(
                f"With {sample.sequence} the page would be over {MOST_BYTES // 10**6} MB. "
                "View fewer or shorter recordings."
            )
        yield scene
    raise_problems(problems)
