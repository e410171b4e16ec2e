"""The answers that the page leads with, in plain words."""

from collections.abc import Iterator
from typing import NamedTuple

from paintrace.evaluation.predictions import WITH_COVARIATES
from paintrace.report.results import Results, Row
from paintrace.report.wording import CALIBRATIONS, MEASURES, counted, listed, method_name, number, protocol_name

_AGAINST_CONTROL = {
    "better": "{} beats the strongest control.",
    "worse": "{} does worse than the strongest control.",
    "no clear difference": "{} does not clearly beat the strongest control.",
    "too few subjects": "{} cannot be judged on so few subjects.",
}
_NOTHING = "The face adds nothing to the covariates that this study can detect."
_AGAINST_COVARIATES = {
    "better": "The face adds to what the covariates tell.",
    "worse": _NOTHING,
    "no clear difference": _NOTHING,
    "too few subjects": "There are too few subjects to say what the face is worth beside the covariates.",
}


class Answer(NamedTuple):
    headline: str
    details: list[str]
    is_win: bool = False


def answers(results: Results) -> Iterator[Answer]:
    key, protocol = results.declared, protocol_name(results.protocols[0])
    if key is None or (paired := results.compared("strongest_control", key)) is None:
        reason = f"The first of the study's methods has no predictions under {protocol}."
        yield Answer("No comparison was declared.", [reason if results.study.methods else "Only the controls ran."])
        return
    name, rival = method_name(*key[:2]), (paired["against_method"], paired["against_variant"], key[2])
    rival_name = method_name(*rival[:2]).lower()
    details = [
        _figures(results, paired, "the method", f"the strongest control ({rival_name})"),
        f"The study declares this comparison in advance: its first method under its first protocol, {protocol}, on "
        f"{counted(results.metrics[key]['recordings'], 'recording')} of "
        f"{counted(results.metrics[key]['subjects'], 'subject')}. All others on this page are exploratory.",
    ]
    ours, theirs = (results.metrics[each]["calibration"] for each in (key, rival))
    details.append(CALIBRATIONS.get(ours, "Whether these predictions were calibrated to the person is unknown."))
    if theirs not in (ours, "none"):
        details.append(f"The control, unlike the method, is calibrated. {CALIBRATIONS[theirs]}")
    headline = _AGAINST_CONTROL[paired["verdict"]].format(f"The main method ({name})")
    yield Answer(headline, details, paired["verdict"] == "better")

    if added := results.compared("face_adds", (key[0], key[1] + WITH_COVARIATES, key[2])):
        alone = f"the covariates alone ({listed(results.roll.covariates)})"
        details = [_figures(results, added, "the face with the covariates", alone)]
        if key[0] == "gram_gak" and added["verdict"] == "better":
            details.append("The Gram kernel also reads the length of a clip, which may be part of this gain.")
        yield Answer(_AGAINST_COVARIATES[added["verdict"]], details, added["verdict"] == "better")


def _figures(results: Results, paired: Row, ours: str, theirs: str) -> str:
    is_error = paired["measure"] == "mae"
    style = f".{results.digits if is_error else 3}f"
    value, against = (number(paired[name], style) for name in ("value", "against_value"))
    gain, low, high = (number(paired[name], style) for name in ("gain", "gain_low", "gain_high"))
    measure = "mean absolute error (MAE)" if is_error else MEASURES[paired["measure"]]
    text = f"The {measure} is {value} for {ours}, and {against} for {theirs}. The gain is {gain}"
    if paired["verdict"] == "too few subjects":
        return f"{text}, and too few subjects were tested for an interval to be trusted."
    return f"{text}, with a paired 95% interval over subjects from {low} to {high}. Above 0 favours {ours}."
