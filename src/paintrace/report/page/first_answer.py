"""The report's first answers as plain text, for the terminal."""

from collections.abc import Sequence

from paintrace.files.storage import PathLike
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.page.answer import answers
from paintrace.report.results import Results


def first_answer_text(job: ReportJob, cohort: PathLike, files: Sequence[PathLike]) -> str:
    """A paragraph for each answer.

    Parameters
    ----------
    job : ReportJob
    cohort : path
    files : sequence of path
        metrics.csv and comparisons.csv, of the main method and the controls at least. A caution that rests on another
        result file is given only if that is among them.
    """
    results = Results(job, cohort, files)
    paragraphs = [
        "\n".join(
            [answer.question, answer.headline, *(f"Caution: {text}" for text in answer.cautions), *answer.details]
        )
        for answer in answers(results)
    ]
    if results.roster.simulated:
        paragraphs.insert(0, f"{SIMULATED} data: these numbers say nothing about real people.")
    return "\n\n".join(paragraphs)
