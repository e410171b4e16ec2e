"""The answers that the page leads with, in plain words."""

from collections.abc import Iterator
from typing import NamedTuple

from paintrace.evaluation.keys import WITH_COVARIATES, Key, Row, key_of
from paintrace.evaluation.splits import EXTERNAL
from paintrace.report.results import Results
from paintrace.report.wording import CALIBRATIONS, MEASURES, listed, method_name, number, protocol_name, size_of

_AGAINST_CONTROL = {
    "better": "{} beats the strongest control.",
    "worse": "{} does worse than the strongest control.",
    "no clear difference": "{} does not clearly beat the strongest control.",
    "too few subjects": "{} cannot be judged on so few subjects.",
}
_OUTSIDE = "These predictions were made elsewhere: their calibration and their use of the folds are unchecked."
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
    if key is None:
        reason = f"The first of the study's methods has no predictions under {protocol}."
        yield Answer("No comparison was declared.", [reason if results.study.methods else "Only the controls ran."])
        return
    declared = (
        f"The study declares this comparison in advance: its first method under its first protocol, {protocol}. "
        "All others on this page are exploratory."
    )
    yield from _against_control(results, key, f"The main method ({method_name(*key[:2])})", declared)
    yield from _against_covariates(results, key)
    if key[2] != EXTERNAL:
        yield from _against_control(results, (*key[:2], EXTERNAL), "On the external data, the main method")


def _against_control(results: Results, key: Key, subject: str, *remarks: str) -> Iterator[Answer]:
    if paired := results.compared("strongest_control", key):
        row, rival = results.metrics[key], results.metrics[paired["against_method"], paired["against_variant"], key[2]]
        control = f"the strongest control ({method_name(rival['method'], rival['variant']).lower()})"
        size = f"Tested on {size_of(row['recordings'], row['subjects'])}."
        details = [_figures(results, paired, "the method", control), " ".join([size, *remarks])]
        details.append(CALIBRATIONS.get(row["calibration"], _OUTSIDE))
        if rival["calibration"] not in (row["calibration"], "none"):
            details.append(f"The control is calibrated. {CALIBRATIONS[rival['calibration']]}")
        yield Answer(_AGAINST_CONTROL[paired["verdict"]].format(subject), details, paired["verdict"] == "better")


def _against_covariates(results: Results, declared: Key) -> Iterator[Answer]:
    """By the first method that can tell. Outside predictions cannot, as they have no validation outputs."""
    for method, variant, protocol in [declared, *map(key_of, results.mains(declared[2]))]:
        if added := results.compared("face_adds", (method, variant + WITH_COVARIATES, protocol)):
            alone = f"the covariates ({listed(results.roster.covariates)})"
            alone += " alone" if added["against_method"] == "covariates" else " with the clip's length"
            source = f"The face enters through one method: {method_name(method)}. Clip length is not credited to it."
            details = [_figures(results, added, "the face with the covariates", alone), source]
            yield Answer(_AGAINST_COVARIATES[added["verdict"]], details, added["verdict"] == "better")
            return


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
