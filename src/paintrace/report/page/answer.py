"""The answers that the page leads with, in plain words."""

from collections.abc import Iterator
from typing import NamedTuple

from paintrace.evaluation.keys import BETTER, LEAST_SUBJECTS, TOO_FEW, UNCLEAR, WITH_COVARIATES, WORSE, Key, Row, key_of
from paintrace.evaluation.splits import EXTERNAL
from paintrace.report.page.cautions import SIGNIFICANT, about_design, about_method
from paintrace.report.phrases import listed, number, size_of
from paintrace.report.results import Results, is_missing, quoted
from paintrace.report.tables.comparison import rough_count
from paintrace.report.wording import MEASURES, RIVALS, method_name, name_in_sentence, protocol_name

_HEADLINES = {
    BETTER: "Yes: {ours} beats {theirs}.",
    UNCLEAR: "Not shown: {ours} does not clearly beat {theirs}.",
    WORSE: "Not with this method: {ours} does worse than {theirs}.",
    TOO_FEW: "Too few subjects to say whether {ours} beats {theirs}.",
}
_VERBS = {BETTER: "beats", UNCLEAR: "does not clearly beat", WORSE: "does worse than"}


class Answer(NamedTuple):
    question: str
    headline: str
    details: list[str]
    cautions: list[str]
    is_win: bool = False


def answers(results: Results) -> Iterator[Answer]:
    """Does the face beat what is known without it; does the main method beat simple uses of it; and what follows."""
    key, question = results.primary, f"Does the face predict {results.label} better than what is known without it?"
    if key is None:
        yield _without_main_method(results, question)
        return
    row = results.metrics[key]
    first = _answer(results, question, "without_face", key)
    tested = (
        f"Tested on {size_of(row['recordings'], row['subjects'])} ({protocol_name(key[2])}). This is the primary "
        "comparison, because the study lists this method and protocol first; all others are exploratory."
    )
    if not first.is_win and row["within_p"] < SIGNIFICANT and row["subjects"] >= LEAST_SUBJECTS:
        within = quoted(row, "within_r", ".2f")
        first.details.append(f"Exploratory: the main method does follow changes within a person, with r = {within}.")
    cautions = [*about_method(results, row), *about_design(results, row, first.is_win)]
    yield first._replace(details=[*first.details, tested], cautions=cautions)
    yield _answer(results, "Does the main method beat simple uses of the same faces?", "simple_face", key)
    yield from _beside_covariates(results, key)
    external = key[0], key[1], EXTERNAL
    if key != external and external in results.metrics:
        yield _on_external_data(results, external)


def _without_main_method(results: Results, question: str) -> Answer:
    protocol = results.protocols[0]
    reason = "Only the controls ran."
    if results.study.methods:
        reason = f"The first of the study's methods has no predictions under {protocol_name(protocol)}."
    others = _others(results, "without_face", protocol)
    details = [_exploratory(results, paired, "has") for paired in others]
    return Answer(question, "No method leads this study, so there is no primary comparison.", [reason, *details], [])


def _beside_covariates(results: Results, primary: Key) -> Iterator[Answer]:
    """By the first method that can tell. Outside predictions cannot, as they have no validation outputs."""
    for method, variant, protocol in [primary, *map(key_of, results.mains(primary[2]))]:
        key = method, variant + WITH_COVARIATES, protocol
        if ("face_adds", key) in results.comparisons:
            covariates = listed(f"“{name}”" for name in results.roster.covariates)
            ours = f"the method “{method_name(method)}”, with the covariates,"
            yield _answer(results, f"Does the face add to {covariates}?", "face_adds", key, ours)
            return


def _on_external_data(results: Results, key: Key) -> Answer:
    row = results.metrics[key]
    ours = f"on the external data, the main method ({method_name(*key[:2])})"
    answer = _answer(results, "Does the face predict it in the external data?", "without_face", key, ours)
    values, *others = answer.details
    simple = _outcome(results, results.comparisons["simple_face", key])
    tested = f"Tested on {size_of(row['recordings'], row['subjects'])}."
    return answer._replace(details=[f"{values} {simple}", *others, tested])


def _answer(results: Results, question: str, kind: str, key: Key, ours: str = "") -> Answer:
    """`kind` is a `question` of comparisons.csv, and `ours` what the headline calls the key."""
    paired = results.comparisons[kind, key]
    ours = ours or f"the main method ({method_name(*key[:2])})"
    headline = _HEADLINES[paired["verdict"]].format(ours=ours, theirs=f"the {RIVALS[kind]}")
    details = [f"{_values(results, paired)} {_gain(results, paired)}", *_better_others(results, paired)]
    is_win = paired["verdict"] == BETTER
    cautions = about_method(results, results.metrics[key]) if is_win else []
    return Answer(question, headline, details, cautions, is_win)


def _values(results: Results, paired: Row) -> str:
    style, rival = results.style_of(paired["measure"]), results.rival(paired)
    ours, theirs = number(paired["value"], style), number(paired["against_value"], style)
    who = "With the covariates, it" if paired["variant"].endswith(WITH_COVARIATES) else "It"
    control = f"{name_in_sentence(rival)}, which {results.uses(rival)}"
    if paired["measure"] == "mae":
        return f"{who} is off by {ours} points on average (scale {results.scale}), against {theirs} for {control}."
    negative, positive = results.classes
    return (
        f"{who} ranks a recording with {positive} higher than one with {negative} in {paired['value']:.0%} of pairs "
        f"({MEASURES[paired['measure']]} {ours}; chance is 0.5), against {theirs} for {control}."
    )


def _gain(results: Results, paired: Row) -> str:
    if paired["verdict"] == TOO_FEW:
        return "With so few subjects, no interval can be trusted."
    unit = "In points" if paired["measure"] == "mae" else f"In {MEASURES[paired['measure']]}"
    text = f"{unit}, its gain is {quoted(paired, 'gain', results.style_of(paired['measure']))}."
    if not is_missing(paired["subjects_needed"]):
        side = "better" if paired["gain"] > 0 else "worse"
        text += (
            f" By extrapolation, if that gain is the true one, it would take {rough_count(paired['subjects_needed'])} "
            f"subjects to show that it is {side}."
        )
    return text


def _others(results: Results, kind: str, protocol: str) -> list[Row]:
    """Every comparison of this kind, for the methods and the simple uses of the face."""
    return [paired for (asked, key), paired in results.comparisons.items() if asked == kind and key[2] == protocol]


def _better_others(results: Results, paired: Row) -> Iterator[str]:
    """The other that did visibly best by the same measure; then, unless one of the two won, any other that did win."""
    others = [other for other in _others(results, paired["question"], paired["protocol"]) if other is not paired]
    style = results.style_of(paired["measure"])
    ahead = [other for other in others if other["measure"] == paired["measure"] and other["gain"] > paired["gain"]]
    ahead = [other for other in ahead if format(other["value"], style) != format(paired["value"], style)]
    named = [paired]
    if ahead:
        named.append(max(ahead, key=lambda other: other["gain"]))
        yield _exploratory(results, named[-1], "did better, with")
    winners = [other for other in others if other["verdict"] == BETTER]
    if winners and not any(each["verdict"] == BETTER for each in named):
        yield _exploratory(results, winners[0], "has")


def _exploratory(results: Results, paired: Row, verb: str) -> str:
    """A comparison that is not the main method's, with whatever undermines it."""
    row = results.metrics[key_of(paired)]
    name = name_in_sentence(row)
    if row["role"] == "control":
        name += ", a simple use of the face,"
    elif row["variant"].endswith(WITH_COVARIATES):
        name += ", with the covariates,"
    value = f"{MEASURES[paired['measure']]} {number(paired['value'], results.style_of(paired['measure']))}"
    return " ".join([f"Exploratory: {name} {verb} {value}.", _outcome(results, paired), *about_method(results, row)])


def _outcome(results: Results, paired: Row) -> str:
    rival = f"the {RIVALS[paired['question']]}"
    if paired["verdict"] == TOO_FEW:
        return f"There are too few subjects to hold it against {rival}."
    gain = quoted(paired, "gain", results.style_of(paired["measure"]))
    return f"It {_VERBS[paired['verdict']]} {rival}: the gain is {gain}."
