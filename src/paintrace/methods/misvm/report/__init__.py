"""What MI-SVM brings to the report."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paintrace.methods.frames.report import LEE, SECTION, SHARED_ITEMS
from paintrace.report.items import Item, Reporting
from paintrace.report.phrases import setting
from paintrace.report.references import Reference

if TYPE_CHECKING:
    from paintrace.study.settings import Study

ANDREWS = Reference(
    "Andrews, S. and Tsochantaridis, I. and Hofmann, T.", 2003,
    "Support vector machines for multiple-instance learning",
    "Advances in Neural Information Processing Systems", "inproceedings", pages="577–584",
)  # fmt: skip
_KERNELS = {"rbf": "Gaussian", "linear": "linear"}
_SAMPLINGS = {"cluster": "one from each run of similar frames", "random": "drawn at random", "uniform": "evenly spaced"}


def describe(study: "Study") -> str:
    settings = study.misvm
    cost = setting("C", map("{:g}".format, settings.C))
    text = (
        f"MI-SVM ({ANDREWS.citation}; as in {LEE.citation}) classified each recording as a bag of {settings.bag_size} "
        f"frames, {_SAMPLINGS[settings.sampling[0]]}, with a {_KERNELS[settings.kernel]} kernel and {cost}."
    )
    if settings.second_start:
        text += " Unlike the published algorithm, it was also started from each positive bag's outermost frame."
    return text


def items(study: "Study") -> Iterator[Item]:
    yield from SHARED_ITEMS
    if study.misvm.bag_sizes:
        yield Item("figure", "lee_bag_size", SECTION, "methods.misvm.report.figures.bag_sizes", "metrics")


REPORTING = Reporting(describe=describe, references=(ANDREWS, LEE), items=items)
