"""What the recommended model brings to the report: its intervals' coverage, its parts, and its learning curve."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paintrace.report.items import ERRORS, MORE_SUBJECTS, Item, Reporting
from paintrace.report.references import Reference

if TYPE_CHECKING:
    from paintrace.study.settings import Study

HERE = "methods.recommended.report"
LEI = Reference(
    "Lei, J. and G'Sell, M. and Rinaldo, A. and Tibshirani, R. J. and Wasserman, L.", 2018,
    "Distribution-free predictive inference for regression",
    "Journal of the American Statistical Association", volume="113", number="523", pages="1094–1111",
    doi="10.1080/01621459.2017.1307116",
)  # fmt: skip


def describe(study: "Study") -> str:
    settings = study.recommended
    length = "The model also saw" if settings.use_length else "The model did not see"
    return (
        "For the recommended model, any landmarks were turned to the front and named facial actions were measured in "
        "each frame. Blocks of statistics of each recording (the rise of a pain index; each action at that index's "
        "peak; the actions' means, spreads and speeds; the landmarks' means and speeds; the ranges of the landmarks "
        "and of the head; and the tracker's action units, where all training recordings had them) each fed a linear "
        "ridge regression with a random offset for each subject. Their outputs on held-out training subjects were "
        f"fused with non-negative weights, and the fused errors sized {settings.coverage:.0%} conformal prediction "
        f"intervals ({LEI.citation}). {length} the recording's length. For a learning curve, it was trained again on "
        "20% to 80% of the subjects, and tested on the others."
    )


def items(study: "Study") -> Iterator[Item]:
    yield Item("table", "coverage", ERRORS, f"{HERE}.tables.coverage", "intervals")
    yield Item("figure", "coverage", ERRORS, f"{HERE}.figures.coverage_by_subject", "intervals")
    curve = "learning_curve metrics"
    yield Item("table", "learning_curve", MORE_SUBJECTS, f"{HERE}.tables.learning_curve", curve)
    yield Item("figure", "learning_curve", MORE_SUBJECTS, f"{HERE}.figures.learning_curve", curve)


REPORTING = Reporting(
    describe=describe,
    references=(LEI,),
    items=items,
    weighting=f"{HERE}.tables.weighting",
    cautions=f"{HERE}.tables.cautions",
)
