"""What the controls are called, and what each uses."""

from typing import NamedTuple

from paintrace.report.references import PRKACHIN


class ControlWording(NamedTuple):
    title: str
    uses: str  # in a few words; {covariates} stands for their names
    described: str  # for the methods paragraph


CONTROLS = {
    "training_mean": ControlWording(
        "Training mean",
        "always answers the mean rating of other subjects",
        "the mean of the training labels",
    ),
    "training_median": ControlWording(
        "Training median",
        "always answers the median rating of other subjects",
        "the median of the training labels",
    ),
    "clip_length": ControlWording(
        "Clip length",
        "uses only how long the recording is",
        "a linear regression on the logarithm of the recording's length",
    ),
    "covariates": ControlWording(
        "Covariates alone",
        "uses only {covariates}",
        "a linear regression on the covariates",
    ),
    "covariates_and_length": ControlWording(
        "Covariates and clip length",
        "uses {covariates}, and how long the recording is",
        "a linear regression on the covariates and the logarithm of the recording's length",
    ),
    "summary_statistics": ControlWording(
        "Summary statistics",
        "uses each facial coordinate's mean, spread and speed",
        "a support vector regression on each aligned facial coordinate's mean, spread and speed",
    ),
    "pain_index": ControlWording(
        "Pain index",
        "uses how far a fixed sum of pain-related facial movements rises",
        "a linear regression on how far a pain index rises within the recording, the index being an untrained sum "
        f"of facial movements that is modelled on the PSPI ({PRKACHIN.citation})",
    ),
}
