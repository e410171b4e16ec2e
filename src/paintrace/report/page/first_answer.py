"""The report's first answers as plain text, for the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from paintrace.files.storage import PathLike
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.page.answer import answers
from paintrace.report.results import Results


class AnswerText(NamedTuple):
    brief: str  # the first question, with its verdict and any cautions
    whole: str  # a paragraph for each question


def first_answer_text(job: ReportJob, cohort: PathLike, files: Sequence[PathLike]) -> AnswerText:
    """`files` are metrics.csv and comparisons.csv, of the main method and the controls at least.

    A caution that rests on another result file is given only if that is among them.
    """
    results = Results(job, cohort, files)
    found = list(answers(results))
    mark = [f"{SIMULATED} data: these numbers say nothing about real people."] if results.roster.simulated else []
    verdicts = [[each.question, each.headline, *(f"Caution: {text}" for text in each.cautions)] for each in found]
    paragraphs = ["\n".join([*verdict, *each.details]) for verdict, each in zip(verdicts, found, strict=True)]
    return AnswerText("\n".join(mark + next(iter(verdicts), [])), "\n\n".join(mark + paragraphs))
