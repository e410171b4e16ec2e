"""The main method's predictions and the report's first answer, made before the other methods have finished."""

import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from paintrace.evaluation.predictions import COLUMNS, PredictionJob, write_predictions
from paintrace.files.storage import PathLike, write_text
from paintrace.report.contents import ReportJob


class FirstAnswerJob(Struct, frozen=True):
    predicting: PredictionJob
    reporting: ReportJob


def write_first_answer(
    job: FirstAnswerJob, cohort: PathLike, fits: Sequence[PathLike], predictions: PathLike, answer: PathLike
) -> str:
    """Gives what to tell the user."""
    from paintrace.evaluation.metrics import write_metrics
    from paintrace.report.page.first_answer import first_answer_text

    with tempfile.TemporaryDirectory(prefix="paintrace-") as scratch:
        tables: dict[str, PathLike] = {name: Path(scratch, f"{name}.csv") for name in COLUMNS}
        tables["predictions"] = predictions
        write_predictions(job.predicting, cohort, fits, **tables)
        scores = {name: Path(scratch, f"{name}.csv") for name in ("metrics", "strata", "comparisons")}
        write_metrics(job.reporting.study.seed, cohort, predictions, tables["variants"], **scores)
        text = first_answer_text(job.reporting, cohort, list(scores.values()))
    write_text(answer, text.whole + "\n")
    return f"The main method is ready: see {answer} and {predictions}\n{textwrap.indent(text.brief, '  ')}"
