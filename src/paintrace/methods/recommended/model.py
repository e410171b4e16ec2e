"""What every trained model can do, whatever the version of its file."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from paintrace.errors import InputError, some_of
from paintrace.evaluation.cohort import to_study_scale
from paintrace.methods.recommended.about import About, in_form_of
from paintrace.methods.recommended.reasons import Reason
from paintrace.methods.recommended.windows import Window, require_enough_frames, whole, windows_of
from paintrace.recordings.recording import Recording
from paintrace.study.data import Calibration


class Score(NamedTuple):
    """From 0 to 10, as all that a model computes."""

    prediction: float  # unclipped
    half_width: float
    contributions: np.ndarray  # of `Model.parts`
    unfamiliar: bool
    reasons: Sequence[Reason] = ()
    notes: tuple[str, ...] = ()


class ScoredWindow(NamedTuple):
    start: float
    end: float
    score: Score


class Model(ABC):
    """A trained recommended model, as `load_model` gives it.

    Attributes
    ----------
    about : About
        The file's header: the layout, label, scale and reading settings.
    calibration : {"none", "subject", "reference"}
        The baseline that each person is measured from.
    intercept : float
        What the contributions are added to, from 0 to 10.
    parts : list of str
        The regions, and any other parts, that a score is split into.
    window : float
        The training recordings' typical length in seconds.
    longest : float
        A recording of more seconds is scored in windows of that typical length.
    """

    about: About
    calibration: Calibration
    intercept: float
    parts: list[str]
    window: float
    longest: float

    @abstractmethod
    def scores(
        self, recordings: Sequence[Mapping[str, Recording]], references: Collection[str], parallel_map: Callable
    ) -> dict[str, Score]:
        """Of one person's windows but the references. Each recording comes as its windows by name, from `cut`."""

    @abstractmethod
    def require_known_rate(self, recording: Recording, confirmed: bool) -> None:
        """Refuse a recording whose frame rate would be a guess, unless the user has `confirmed` it."""

    @abstractmethod
    def doubts_about(self, recording: Recording) -> tuple[str, ...]:
        """Why no score of this recording, as it was read, can be trusted."""

    def cut(self, recording: Recording, window: float | None, rate_confirmed: bool) -> list[Window]:
        """The recording in the model's form, whole or in windows. An error's message lacks its subject."""
        require_enough_frames(recording)
        recording = in_form_of(self.about, recording)
        self.require_known_rate(recording, rate_confirmed)
        if window is None and len(recording) / recording.fps <= self.longest:
            return [whole(recording)]
        return windows_of(recording, self.window if window is None else window)

    def score_windows(
        self, person: Mapping[str, list[Window]], references: Collection[str], parallel_map: Callable = map
    ) -> dict[str, list[ScoredWindow]]:
        """For each of one person's recordings but the references. An error's message lacks its subject."""
        keys = {name: [f"{name} {number}" for number in range(len(windows))] for name, windows in person.items()}
        recordings = [
            {key: each.recording for key, each in zip(keys[name], person[name], strict=True)} for name in keys
        ]
        marked = {key for name in person if name in references for key in keys[name]}
        if self.calibration == "reference" and not marked:
            raise InputError("has no reference recording. Mark one with `yes` in the `reference` column.")
        if self.calibration == "subject" and sum(map(len, recordings)) == 1:
            raise InputError(
                "has one recording, which `subject` calibration would compare with itself. Add more, or compare its "
                "parts with each other through a shorter `--window`."
            )
        scores = self.scores(recordings, marked, parallel_map)
        return {
            name: [
                ScoredWindow(each.start, each.end, scores[key]) for key, each in zip(keys[name], windows, strict=True)
            ]
            for name, windows in person.items()
            if name not in references
        }

    def predict(
        self,
        recordings: Iterable[Recording],
        groups: ArrayLike | None = None,
        references: ArrayLike | None = None,
    ) -> np.ndarray:
        """Score recordings. `score_samples` also gives intervals, reasons and each window's score.

        Parameters
        ----------
        recordings : list of Recording
            One that is far longer than those in training gets the score of its highest window.
        groups : array-like, shape (n_recordings,), optional
            Each recording's subject. A calibrated model needs them.
        references : array-like of bool, shape (n_recordings,), optional
            Which recordings are references.

        Returns
        -------
        predictions : ndarray, shape (n_recordings,)
            On the study's scale, and NaN for references.

        Warns
        -----
        UserWarning
            If a recording is unlike those in training.
        """
        given = _by_name(recordings)
        if groups is None and self.calibration != "none":
            raise InputError(f"This model uses `{self.calibration}` calibration, so it needs `groups`: the subjects.")
        subjects, marked = subjects_of(groups, len(given)), _marked(references, list(given))
        by_subject: dict[Hashable, dict[str, list[Window]]] = {}
        for (name, recording), subject in zip(given.items(), subjects, strict=True):
            with blamed(name):
                as_assumed = bool(np.isclose(recording.fps, self.about.fps, rtol=0.01))
                by_subject.setdefault(subject, {})[name] = self.cut(recording, None, as_assumed)
        highest = {}
        for subject, person in by_subject.items():
            with blamed(f"Subject {subject}"):
                for name, windows in self.score_windows(person, marked).items():
                    highest[name] = max((each.score for each in windows), key=lambda score: score.prediction)
        if doubtful := [name for name, score in highest.items() if score.unfamiliar or self.doubts_about(given[name])]:
            warnings.warn(f"Unlike anything in training, so do not trust the score: {some_of(doubtful)}", stacklevel=2)
        predictions = [highest[name].prediction if name in highest else np.nan for name in given]
        return to_study_scale(np.array(predictions), self.about.scale)


def _by_name(recordings: Iterable[Recording]) -> dict[str, Recording]:
    if isinstance(recordings, Recording):
        raise InputError("`predict` takes a list of recordings. Put this one in a list.")
    named = {f"recordings[{number}]": recording for number, recording in enumerate(recordings)}
    if not all(isinstance(recording, Recording) for recording in named.values()):
        raise InputError("`predict` takes a list of Recordings. Get each from `read_recording`.")
    return named


def subjects_of(groups: ArrayLike | None, count: int) -> np.ndarray:
    """Without `groups`, each of `count` recordings is another person's."""
    if groups is None:
        return np.arange(count)
    import pandas as pd

    subjects = np.asarray(groups, object)
    if subjects.shape != (count,) or pd.isna(subjects).any():
        raise InputError(f"`groups` needs an entry for each of the {count} recordings, and none may be missing.")
    return np.array(subjects.tolist())


def _marked(references: ArrayLike | None, names: list[str]) -> set[str]:
    if references is None:
        return set()
    marks = np.asarray(references)
    if marks.shape != (len(names),) or not np.isin(marks, (False, True)).all():
        raise InputError(f"`references` needs an entry for each of the {len(names)} recordings: True or False.")
    return {name for name, mark in zip(names, marks, strict=True) if mark}


@contextmanager
def blamed(subject: str) -> Iterator[None]:
    """Put what an error is about before its message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject} {error}") from None
