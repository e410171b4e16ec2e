"""The report stage: fill the page's template, and write the references."""

import base64
import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import msgspec
import yaml
from PIL import Image

from paintrace import __version__
from paintrace.files.storage import PathLike, write_text
from paintrace.report.contents import SIMULATED, ReportJob, items_of
from paintrace.report.items import SECTIONS, Item
from paintrace.report.page.answer import answers
from paintrace.report.page.methods_text import methods_text
from paintrace.report.results import Results
from paintrace.report.tables.table import Table

PACKAGES = ("snakemake", "numpy", "scipy", "scikit-learn", "numba", "pandas", "matplotlib")
MOST_CHECKSUMS = 200


class EmbeddedFigure(NamedTuple):
    """A figure's PNG, as the page holds it."""

    title: str
    caption: str
    data: str  # in base 64


def write_report(
    job: ReportJob,
    cohort: PathLike,
    files: Sequence[PathLike],
    png: Sequence[PathLike],
    page: PathLike,
    references: PathLike,
) -> None:
    """Write report.html from the result files and the figures, and the works that it cites as BibTeX."""
    results = Results(job, cohort, files)
    methods = methods_text(results, job.protocols)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text = templates.get_template("report.html.jinja").render(
        study=job.study,
        mark=SIMULATED if results.roster.simulated else "",
        answers=list(answers(results)),
        sections=_sections(results, {Path(path).stem: Path(path) for path in png}),
        methods=methods,
        **_provenance(job, results),
    )
    write_text(page, text, private=job.study.show_faces)
    write_text(references, "\n".join(work.bibtex for work in methods.references))


def _sections(results: Results, figures: dict[str, Path]) -> dict[str, list[tuple[Item, Table | EmbeddedFigure]]]:
    """Those that hold anything, by their headings."""
    sections: dict[str, list[tuple[Item, Table | EmbeddedFigure]]] = {heading: [] for heading in SECTIONS}
    for item in items_of(results.study, results.two_valued):
        shown = sections.setdefault(item.section, [])
        if item.kind == "figure" and item.name in figures:
            shown.append((item, _picture(figures[item.name])))
        elif item.kind == "table":
            table = item.make(results)
            if table.rows:
                shown.append((item, table))
    return {heading: shown for heading, shown in sections.items() if shown}


def _picture(path: Path) -> EmbeddedFigure:
    with Image.open(path, formats=["PNG"]) as image:
        title, caption = image.info["Title"], image.info["Description"]
    return EmbeddedFigure(
        title.removeprefix(f"{SIMULATED} data. "), caption, base64.b64encode(path.read_bytes()).decode()
    )


def _provenance(job: ReportJob, results: Results) -> dict[str, Any]:
    read = results.read("quality").dropna(subset="sha256")[["sequence", "sha256"]].drop_duplicates()
    together = "".join(f"{checksum}\n" for checksum in sorted(set(read["sha256"])))
    return {
        "versions": {"paintrace": __version__, "Python": platform.python_version()}
        | {name: version(name) for name in PACKAGES},
        "config": yaml.safe_dump(
            msgspec.json.decode(msgspec.json.encode(job.study)),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
        "label_checksums": list(job.checksums.items()),
        "recording_checksums": read.head(MOST_CHECKSUMS).to_numpy().tolist(),
        "checksum_count": len(read),
        "joint_checksum": hashlib.sha256(together.encode()).hexdigest(),
    }
