"""The figure stages: each figure as PNG and PDF."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from paintrace.files.storage import PathLike, writing
from paintrace.report.colours import RED
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.figures.fonts import font_style
from paintrace.report.figures.style import STYLE
from paintrace.report.results import Results

MARK_HEIGHT = 0.14  # inches


def write_figures(
    job: ReportJob,
    cohort: PathLike,
    png: Sequence[PathLike],
    pdf: Sequence[PathLike],
    files: Sequence[PathLike] = (),
    trajectories: Sequence[PathLike] = (),
) -> None:
    """Draw the job's figures. `png` and `pdf` each have a path for every one of its items."""
    results = Results(job, cohort, files, trajectories)
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # an added font may have no bold
    with matplotlib.style.context(["default", STYLE, font_style(_names(results))]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # what no installed font has shows as boxes
        for item, png_path, pdf_path in zip(job.items, png, pdf, strict=True):
            figure, title, caption = item.make(results)
            private = job.study.show_faces and "trajectories" in item.needs
            if results.roster.simulated:
                title = f"{SIMULATED} data. {title}"
            _lay_out(figure, results.roster.simulated)
            with writing(png_path, private) as file:
                figure.savefig(file, format="png", metadata={"Title": title, "Description": caption})
            with writing(pdf_path, private) as file:
                figure.savefig(file, format="pdf", metadata={"Title": title, "Subject": caption, "CreationDate": None})


def _names(results: Results) -> str:
    """All the text in figures that a user chose."""
    study, subjects = results.study, results.members["subject"].unique()
    methods = [Path(method).name for method in study.methods]
    return "".join([results.label, *subjects, *methods, *(study.regions or ())])


def _lay_out(figure: Figure, simulated: bool) -> None:
    """Once, for both formats."""
    engine = figure.get_layout_engine()
    if isinstance(engine, ConstrainedLayoutEngine):
        if simulated:
            engine.set(rect=(0, 0, 1, 1 - MARK_HEIGHT / figure.get_figheight()))
        engine.execute(figure)
        figure.set_layout_engine(None)
    if simulated:
        figure.text(0.995, 0.995, SIMULATED, color=RED, fontweight="bold", fontsize=8, ha="right", va="top")
