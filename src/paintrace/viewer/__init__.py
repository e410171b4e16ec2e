"""One offline page that plays recordings and saves their trims."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from paintrace.errors import InputError, raise_problems
from paintrace.files.progress import progress
from paintrace.files.storage import write_text
from paintrace.recordings.sample import Sample
from paintrace.viewer.scene import scene_of

MOST_CHARACTERS = 250_000_000  # half of the longest text that browsers take


def write_page(path: Path, samples: Sequence[Sample], **reading: Any) -> None:
    """`reading` holds keywords of `read_recording`. The page holds faces, so it is its owner's alone."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} would not open as a page. End its name in .html.")
    scenes, problems = [], []
    for sample in progress(samples, "reading"):
        try:
            scenes.append(scene_of(sample, **reading))
        except InputError as error:
            problems.append(str(error))
        if sum(len(scene["points"]) + len(scene["blendshapes"]) for scene in scenes) > MOST_CHARACTERS:
            raise InputError(f"The page would be over {MOST_CHARACTERS // 10**6} MB. View fewer recordings at once.")
    raise_problems(problems)
    templates = jinja2.Environment(loader=jinja2.PackageLoader("paintrace.viewer"), autoescape=True)
    write_text(path, templates.get_template("page.html").render(scenes=scenes), private=True)
