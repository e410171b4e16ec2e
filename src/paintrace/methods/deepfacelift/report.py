"""What DeepFaceLIFT brings to the report."""

from typing import TYPE_CHECKING

from paintrace.methods.frames.report import LEE, SHARED_ITEMS, paper_table
from paintrace.report.items import Item, Reporting
from paintrace.report.phrases import counted, listed
from paintrace.report.references import Reference

if TYPE_CHECKING:
    from paintrace.report.results import Results
    from paintrace.study.settings import Study

LIU = Reference(
    "Liu, D. and Peng, F. and Shea, A. and Rudovic, O. and Picard, R.", 2017,
    "DeepFaceLIFT: Interpretable personalized models for automatic estimation of self-reported pain",
    "arXiv:1708.04670", "misc",
)  # fmt: skip


def describe(study: "Study") -> str:
    settings = study.deepfacelift
    scored = "subjects that it had not seen" if settings.second_level_scores == "held_out" else "its training subjects"
    text = (
        f"DeepFaceLIFT ({LIU.citation}; as in {LEE.citation}) scored frames with a neural network (hidden layers of "
        f"{listed(settings.layers)} units, {settings.dropout:.0%} dropout, {counted(settings.epochs, 'epoch')} of "
        f"{settings.frames_per_epoch:,} frames). A second level, trained on the network's scores for {scored}, turned "
        "statistics of a recording's frame scores into one estimate."
    )
    if settings.extra_labels:
        text += f" The network also learned to predict {listed(settings.extra_labels)}."
    if settings.personal:
        text += f" Its inputs included {listed(settings.personal)}."
    return text


def items(study: "Study") -> list[Item]:
    return [paper_table(1, "errors"), *SHARED_ITEMS]


def cautions(results: "Results") -> list[str]:
    if personal := results.study.deepfacelift.personal:
        return [f"DeepFaceLIFT also sees {listed(personal)}, so its gain may not come from the face."]
    return []


REPORTING = Reporting(
    describe=describe, references=(LIU, LEE), items=items, cautions="methods.deepfacelift.report.cautions"
)
