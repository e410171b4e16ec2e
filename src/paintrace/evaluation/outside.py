"""Our folds, for other programs, and the predictions that they make on those folds."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from paintrace.datasets.sheets import read_sheet
from paintrace.errors import raise_problems
from paintrace.evaluation.cohort import Roster, load_roster, to_model_scale, to_study_scale
from paintrace.evaluation.keys import Row
from paintrace.evaluation.runner import Design, experiment_of
from paintrace.evaluation.splits import Protocol
from paintrace.files.csv_files import from_text, write_marked
from paintrace.files.storage import PathLike

OUTSIDE = "outside"  # the variant's name


def write_folds(job: list[Protocol], cohort: PathLike, folds: PathLike) -> None:
    roster = load_roster(cohort)
    write_marked(folds, ("protocol", "fold", "subject", "role"), _fold_rows(roster, job), roster.simulated)


def _fold_rows(roster: Roster, protocols: Sequence[Protocol]) -> Iterator[Row]:
    for protocol in protocols:
        experiment = experiment_of(roster, Design(protocol, None, False))
        for number, split in enumerate(experiment.splits, start=1):
            named = split.inner[0].scored if protocol.validation_subjects else ()
            for subject in dict.fromkeys(experiment.cohort.subjects.tolist()):
                role = "test" if subject in split.test else "validation" if subject in named else "train"
                yield {"protocol": protocol.name, "fold": number, "subject": subject, "role": role}


def outside_name(path: str) -> str:
    return Path(path).name


def _test_rows(roster: Roster, protocols: Sequence[Protocol]) -> dict[tuple[str, str], dict[int, Row]]:
    """By protocol and sequence, and then by fold."""
    rows: dict[tuple[str, str], dict[int, Row]] = {}
    for protocol in protocols:
        cohort, labels, splits = experiment = experiment_of(roster, Design(protocol, None, False))
        for number, split in enumerate(splits, start=1):
            for i in experiment.rows_of(split.test).nonzero()[0]:
                sequence = str(cohort.sequences[i])
                row: Row = {"protocol": protocol.name, "fold": number, "sequence": sequence}
                row |= {"subject": str(cohort.subjects[i]), "label": float(labels[i])}
                rows.setdefault((protocol.name, sequence), {})[number] = row
    return rows


def outside_predictions(path: str, roster: Roster, protocols: Sequence[Protocol]) -> list[Row]:
    """Exactly one prediction for each test recording of each fold, under every protocol that the file names."""
    sheet = read_sheet(path, ["sequence", "prediction"])
    names = [protocol.name for protocol in protocols]
    wanted = _test_rows(roster, protocols)
    given: dict[tuple[str, str, int], float] = {}
    for line in sheet.rows:
        name = line.text("protocol", required=len(names) > 1).lower() or names[0]
        sequence = from_text(line.text("sequence", required=True))
        value = line.number("prediction", required=True)
        folds = wanted.get((name, sequence), {})
        fold = line.number("fold", required=len(folds) > 1)
        number = next(iter(folds), 0) if fold is None else int(fold)
        if name not in names:
            line.complain(f"the study has no protocol `{name}`. Use {', '.join(names)}.")
        elif number not in folds:
            line.complain(
                f"{sequence!r} is no test recording of {f'fold {number} of ' if number else ''}`{name}`. See folds.csv."
            )
        elif (name, sequence, number) in given:
            line.complain(f"{sequence!r} is repeated. Give one prediction for each test recording.")
        given[name, sequence, number] = value or 0.0
    covered = {name for name, _, _ in given} or set(names)
    rows = {(n, s, f): row for (n, s), folds in wanted.items() if n in covered for f, row in folds.items()}
    missing = [
        f"{path}: the prediction for {s!r} (`{n}`, fold {f}) is missing. Add it."
        for n, s, f in rows
        if (n, s, f) not in given
    ]
    raise_problems([problem for line in sheet.rows for problem in line.problems] + missing)
    named = {"method": outside_name(path), "variant": OUTSIDE}
    clipped = {
        key: float(to_study_scale(to_model_scale(value, roster.scale), roster.scale)) for key, value in given.items()
    }
    return [named | row | {"prediction": clipped[key]} for key, row in rows.items()]
