"""The figure stages: each figure as PNG and PDF."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from paintrace.files.storage import PathLike, writing
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.figures.fonts import font_style
from paintrace.report.figures.style import RED, STYLE
from paintrace.report.results import Results


def write_figures(
    job: ReportJob,
    cohort: PathLike,
    png: Sequence[PathLike],
    pdf: Sequence[PathLike],
    files: Sequence[PathLike] = (),
    trajectories: Sequence[PathLike] = (),
) -> None:
    results = Results(job, cohort, files, trajectories)
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # an added font may have no bold
    with matplotlib.style.context(["default", STYLE, font_style(_names(results))]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # what no installed font has shows as boxes
        for item, png_path, pdf_path in zip(job.items, png, pdf, strict=True):
            figure, private = item.make(results), job.study.show_faces and "trajectories" in item.needs
            about = {
                "Title": f"{SIMULATED} data. " * results.roster.simulated + " ".join(figure.get_suptitle().split())
            }
            _lay_out(figure, results.roster.simulated)
            with writing(png_path, private) as file:
                figure.savefig(file, format="png", metadata=about)
            with writing(pdf_path, private) as file:
                figure.savefig(file, format="pdf", metadata=about | {"CreationDate": None})


def _names(results: Results) -> str:
    """All the text in figures that a user chose."""
    study, subjects = results.study, results.members["subject"].unique()
    methods = [Path(method).name for method in study.methods]
    return "".join([results.roster.label_name, *subjects, *methods, *(study.regions or ())])


def _lay_out(figure: Figure, simulated: bool) -> None:
    """Once, for both formats."""
    if simulated:
        figure.text(0.995, 0.995, SIMULATED, color=RED, fontweight="bold", fontsize=8, ha="right", va="top")
    engine = figure.get_layout_engine()
    assert engine is not None
    engine.execute(figure)
    figure.set_layout_engine(None)
