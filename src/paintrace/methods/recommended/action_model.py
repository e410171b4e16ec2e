"""The current model, whose file has version 2: how it is trained, and how it scores."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from paintrace.errors import InputError
from paintrace.files.storage import PathLike, save_arrays
from paintrace.methods.recommended.about import About, is_other_tracker
from paintrace.methods.recommended.familiarity import Familiarity, fit_familiarity
from paintrace.methods.recommended.fit import Fit, by_part, fit_table, parts_of
from paintrace.methods.recommended.held import with_held_grimaces
from paintrace.methods.recommended.inputs import Described, Inputs
from paintrace.methods.recommended.model import Model, Score
from paintrace.methods.recommended.reasons import reasons_for, usual_rises
from paintrace.recordings.recording import Recording
from paintrace.trajectories.calibration import baseline_names
from paintrace.trajectories.description import Description, describe

VERSION = 2
FAR_LONGER = 2  # times the length that 9 in 10 training recordings stay within
FAR_SHORTER = 0.25  # times their median length
SPOILT_BASELINE = 0.25  # the share of unfamiliar recordings that makes a baseline unfamiliar


class ActionAbout(About):
    inputs: Inputs
    trackers: list[str]  # "" for one that the files do not name
    timed: bool  # False if the training recordings' frame rate was assumed
    window: float
    longest: float


class ActionModel(Model):
    """Ridge regressions on blocks of facial actions. It holds no training face, only statistics over all of them."""

    about: ActionAbout

    def __init__(self, about: ActionAbout, fit: Fit, familiarity: Familiarity, rises: np.ndarray) -> None:
        self.about, self.fit, self.familiarity, self.rises = about, fit, familiarity, rises
        self.columns = about.inputs.columns(about.used_layout)
        self.parts = parts_of(self.columns, list(about.used_layout.regions), fit)
        self.calibration, self.intercept = about.inputs.calibration, float(fit.intercept)
        self.window, self.longest = about.window, about.longest

    def save(self, path: PathLike) -> None:
        """Write a model.npz, which `load_model` and `paintrace predict` open."""
        arrays = asdict(self.fit) | asdict(self.familiarity) | {"rises": self.rises}
        save_arrays(path, self.about, {name: np.asarray(value, float) for name, value in arrays.items()})

    def require_known_rate(self, recording: Recording, confirmed: bool) -> None:
        if self.about.timed and not recording.timed:
            raise InputError("has no times, and its score depends on its frame rate. Give that with `--fps`.")
        if recording.timed and not self.about.timed and not confirmed:
            raise InputError(
                f"has times, but the model's training files had none and were assumed to have {self.about.fps:g} "
                "frames a second. Set `dataset.reading.fps` to their true rate and train again, or confirm the "
                f"assumption with `--fps {self.about.fps:g}`."
            )

    def doubts_about(self, recording: Recording) -> tuple[str, ...]:
        if not is_other_tracker(self.about, self.about.trackers, recording):
            return ()
        ours = " and ".join(filter(None, self.about.trackers)) or self.about.layout
        return (
            f"It comes from another tracker ({recording.tracker or recording.layout.name}) than the model's ({ours}).",
        )

    def scores(
        self, recordings: Sequence[Mapping[str, Recording]], references: Collection[str], parallel_map: Callable
    ) -> dict[str, Score]:
        person: dict[str, Description] = {}
        for windows in recordings:
            described = parallel_map(partial(describe, regions=self.about.regions), windows.values())
            person |= with_held_grimaces(dict(zip(windows, described, strict=True)))
        doubts = {name: self.familiarity.doubts(description) for name, description in person.items()}
        in_baseline = [bool(doubts[name]) for name in baseline_names(person, self.calibration, references)]
        if in_baseline and np.mean(in_baseline) >= SPOILT_BASELINE:
            doubts = {
                name: (*own, "Its person's baseline holds unfamiliar recordings.") for name, own in doubts.items()
            }
        return {
            name: self._score(row[None], person[name], doubts[name])
            for name, row in self.about.inputs.rows(person, references).items()
            if name not in references
        }

    def _score(self, row: np.ndarray, description: Description, doubts: tuple[str, ...]) -> Score:
        terms, line = self.fit.terms(row), self.fit.lines_for(row).item()
        notes = [*doubts, *self._notes_on_length(description.seconds)]
        if line > 0:
            notes.append("It lacks action units that training had, so it was scored without any.")
        return Score(
            prediction=self.intercept + float(terms.sum()),
            half_width=float(self.fit.half_widths[line]),
            contributions=by_part(terms, self.columns, self.parts)[0],
            unfamiliar=bool(doubts),
            reasons=reasons_for(description, self.rises),
            notes=tuple(notes),
        )

    def _notes_on_length(self, seconds: float) -> list[str]:
        lengths = f"It holds {seconds:.1f} s of the face, and a typical training recording {self.window:.1f} s"
        if seconds > self.longest:
            return [f"{lengths}, so a shorter spell of pain is averaged away."]
        if seconds < FAR_SHORTER * self.window:
            return [f"{lengths}, so it may miss a wince and score too low."]
        return []


class Labelled(NamedTuple):
    """The recordings to learn from."""

    sequences: Sequence[str]
    subjects: np.ndarray
    labels: np.ndarray  # from 0 to 10


def train_model(
    about: About, inputs: Inputs, by_subject: Sequence[Described], references: Collection[str], labelled: Labelled
) -> ActionModel:
    """`by_subject` may hold further recordings, which count towards their baselines alone."""
    by_name = {name: description for person in by_subject for name, description in person.items()}
    descriptions = [by_name[name] for name in labelled.sequences]
    seconds = [description.seconds for description in descriptions]
    header = ActionAbout(
        **structs.asdict(about),
        inputs=inputs,
        trackers=sorted({str(description.tracker) for description in descriptions}),
        timed=all(description.timed for description in descriptions),
        window=float(np.median(seconds)),
        longest=float(FAR_LONGER * np.quantile(seconds, 0.9)),
    )
    table = inputs.table(by_subject, references, labelled.sequences)
    fit = fit_table(table, inputs.columns(about.used_layout), labelled.labels, labelled.subjects, about.coverage)
    return ActionModel(header, fit, fit_familiarity(descriptions, labelled.subjects), usual_rises(descriptions))
