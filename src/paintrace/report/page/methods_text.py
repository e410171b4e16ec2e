"""The methods, as paragraphs that a paper can take, and the works that they cite."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from paintrace import __version__
from paintrace.evaluation.keys import DRAWS, PERMUTATIONS, TOO_FEW
from paintrace.evaluation.splits import EXTERNAL, Protocol
from paintrace.methods.catalogue import BUILT_IN
from paintrace.methods.controls.report import CONTROLS
from paintrace.report import references as works
from paintrace.report.contents import reporting_of
from paintrace.report.phrases import counted, listed, size_of
from paintrace.report.references import Reference
from paintrace.report.results import Results
from paintrace.report.tables.common import calibration_notes
from paintrace.report.tables.detection import calling_rule
from paintrace.report.tables.people import LISTED, SCORED, flow_sentence, flows, missing_covariates
from paintrace.report.wording import MEASURES, is_outside, layout_name, name_in_sentence, protocol_name
from paintrace.study.checks import is_outside_predictions

_DATASETS = {"unbc": "the UNBC-McMaster Shoulder Pain Expression Archive", "biovid": "the BioVid Heat Pain Database"}


class MethodsText(NamedTuple):
    paragraphs: list[str]
    references: list[Reference]


def methods_text(results: Results, protocols: list[Protocol]) -> MethodsText:
    """A paragraph each on the data, the methods, the validation and the measures."""
    parts = _data(results), _methods(results), _validation(results, protocols), _measures(results)
    paragraphs = [" ".join(sentences) for sentences in parts]
    known = [*works.STATISTICS, *works.DATASETS.values(), *works.TRACKERS.values()]
    known += [work for reporting in reporting_of(results.study).values() for work in reporting.references]
    cited = {work for work in known if any(work.citation in paragraph for paragraph in paragraphs)}
    return MethodsText(paragraphs, sorted(cited, key=lambda work: work.text.casefold()))


def _data(results: Results) -> Iterator[str]:
    study, kind = results.study, results.study.dataset.kind
    source = ""
    if results.roster.simulated:
        source = " All data were simulated."
    elif kind in _DATASETS:
        source = f" The data were from {_DATASETS[kind]} ({works.DATASETS[kind].citation})."
    values = f"{' or '.join(results.classes)}" if results.two_valued else f"rated from {results.scale}"
    yield f"We predicted “{results.label}” ({values}) from recordings of the face.{source}"
    own, *external = flows(results).values()
    yield flow_sentence(own)
    for steps in external:
        yield f"A further {size_of(**steps[SCORED])}, of {steps[LISTED]['recordings']:,} listed, were an external test."
    yield from _tracking(results)
    if results.roster.covariates:
        names = listed(f"“{name}”" for name in results.roster.covariates)
        yield f"We used {names} as {'a covariate' if len(results.roster.covariates) == 1 else 'covariates'}."
        yield from missing_covariates(results)
        if any(not member.columns[name] for member in results.roster.members for name in results.roster.covariates):
            yield (
                "Within each fold, a missing number was replaced by the training mean and flagged, and a missing "
                "category was a category of its own."
            )
    yield f"Analyses used paintrace {__version__}, with the seed {study.seed}."


def _tracking(results: Results) -> Iterator[str]:
    read = results.read("quality").dropna(subset="layout")
    trackers = [_tracker(name) for name in read["tracker"].dropna().unique()]
    if trackers and read["tracker"].isna().any():
        trackers.append("a tracker that its files do not name")
    if trackers:
        yield f"Faces were tracked with {listed(trackers)}."
    elif not results.roster.simulated:
        yield "Faces were tracked with [the files do not name their tracker: add it here]."
    rates = listed(f"{rate:g}" for rate in sorted(read["fps"].dropna().unique()))
    yield (
        f"We analysed {listed(dict.fromkeys(map(layout_name, read['layout'].unique())))}, at {rates} frames a second, "
        f"and filled tracking gaps of up to {results.study.dataset.reading.max_gap:g} s."
    )


def _tracker(name: str) -> str:
    first_word, _, rest = name.partition(" ")
    if first_word == "face_landmarker":
        name = f"MediaPipe's Face Landmarker model {rest}, as run by paintrace"
    work = works.TRACKERS.get(first_word.lower())
    return f"{name} ({work.citation})" if work else name


def _methods(results: Results) -> Iterator[str]:
    for method in results.study.methods:
        if method in BUILT_IN:
            entry = BUILT_IN[method]
            plain = f"The method “{entry.title}” was run with the settings that are listed under Provenance."
            yield entry.report.describe(results.study) if entry.report.describe else plain
        elif is_outside_predictions(method):
            yield (
                f"The predictions in {Path(method).name} were made elsewhere; what follows on training and tuning does "
                "not cover them."
            )
        else:
            yield f"The estimator {method} was tuned and fitted on the same folds."
    controls = results.controls(results.protocols[0])
    for uses_face, kind in ((False, "The controls without the face"), (True, "The simple uses of the face")):
        described = dict.fromkeys(
            CONTROLS[row["method"]].described for row in controls if row["uses_face"] == uses_face
        )
        yield f"{kind} were: {'; '.join(described)}."
    yield from calibration_notes(results)


def _validation(results: Results, protocols: list[Protocol]) -> Iterator[str]:
    yield (
        f"We tested with {listed(map(_protocol, protocols))}. No model was trained on a subject that it was tested on."
    )
    yield "Within each fold, whatever was tuned was chosen without the test subjects."
    if count := results.study.validation_subjects:
        yield (
            f"A method without inner folds of its own used up to {counted(count, 'subject')} who follow the test fold."
        )
    if results.primary is None:
        return
    paired, row = results.comparisons["without_face", results.primary], results.metrics[results.primary]
    yield (
        f"The primary comparison was the difference in {MEASURES[paired['measure']]} between {name_in_sentence(row)} "
        f"and the best control without the face, under {protocol_name(row['protocol'])}. We also compared it with the "
        "best simple use of the face. The best controls were picked on the test data, which favours them."
    )
    if results.roster.covariates and not all(is_outside(each["variant"]) for each in results.mains(row["protocol"])):
        yield (
            "What the face adds to the covariates was tested by adding a method's held-out prediction to a linear "
            "regression on them and the recording's length."
        )
    yield "All but the primary comparison were exploratory, and none was adjusted for multiplicity."
    if paired["verdict"] == TOO_FEW:
        yield "Too few subjects were tested for any conclusion."


def _protocol(protocol: Protocol) -> str:
    if protocol.name == "splits":
        return f"{counted(protocol.repeats, 'random split')} with a quarter of the subjects held out"
    if protocol.name == EXTERNAL:
        return "one pass over the external data"
    if protocol.name == "loso":
        return "leave-one-subject-out cross-validation"
    text = f"{protocol.name} cross-validation over {'shuffled' if protocol.shuffle else 'sorted'} subjects"
    return f"{text}, repeated {protocol.repeats} times" if protocol.repeats > 1 else text


def _measures(results: Results) -> Iterator[str]:
    yield (
        "Over all test recordings we computed the mean absolute error (MAE), the root mean squared error, the "
        f"intraclass correlation ICC(3,1) ({works.SHROUT.citation}), and the calibration slope and intercept of labels "
        f"on predictions ({works.VAN_CALSTER.citation})."
    )
    if not results.two_valued:
        yield (
            "Agreement was described by the bias, 95% limits of agreement that allow for repeated measures "
            f"({works.BLAND.citation}), the shares of predictions within 10% and 20% of the scale, and the mean "
            "of the subjects' MAEs."
        )
    yield (
        f"For {results.classes[1]} we computed sensitivity, specificity and the area under the ROC curve (AUC), over "
        "all pairs of recordings and over those whose models were trained on the same share of positives."
    )
    yield calling_rule(results, results.mains(results.protocols[0]))
    yield (
        f"The correlation of predictions and labels within subjects ({works.BAKDASH.citation}) was tested, one-sided, "
        f"with {PERMUTATIONS} permutations of the labels within subjects."
    )
    yield "The rise of each facial action was correlated with the label within and between subjects."
    yield (
        f"The 95% intervals are expanded percentile intervals ({works.HESTERBERG.citation}) from {DRAWS:,} resamplings "
        "of the subjects, with the same draws for both sides of a comparison. For measures whose percentiles are too "
        "narrow in small samples, they were widened to include a t interval, Wilson's interval for a share or an AUC "
        f"({works.WILSON.citation}), or the normal-theory interval of a limit of agreement or of a correlation between "
        "subjects. A gain counted as clear only if its interval excluded 0."
    )
