"""What every simulator shares: its settings, its random streams and how patients' pain differs."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from paintrace.errors import InputError
from paintrace.simulate.acting import Performance, act
from paintrace.simulate.people import Actor, draw_person

MOST_SUBJECTS = 900
MOST_SEQUENCES = 1_000
MOST_FRAMES = 20_000
SUBJECT_SPREAD = 1.0  # pain differs as much between people as between one person's clips
_PEOPLE, _CLIPS, _LABELS, _LAYOUT = range(4)


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """The size of a simulated data set, where None means its usual one, and how to write it."""

    subjects: int | None = None
    sequences: int | None = None  # of each subject
    frames: int | None = None
    signal: float = 1.0
    seed: int = 0
    openpose: bool = False
    stage: bool = False

    def __post_init__(self) -> None:
        limits = {
            "subjects": (1, MOST_SUBJECTS),
            "sequences": (1, MOST_SEQUENCES),
            "frames": (2, MOST_FRAMES),
        }
        for name, (least, most) in limits.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise InputError(f"`{name}` is {value}. Give a number from {least} to {most:,}.")
        if not 0 <= self.signal < math.inf:
            raise InputError(f"`signal` is {self.signal}. Give 0 for none, 1 for the usual strength, or more.")
        if self.seed < 0:
            raise InputError(f"`seed` is {self.seed}. Give a whole number, 0 or more.")

    # Separate streams keep labels out of every other draw, and a person the same in cohorts of any size.
    def label_stream(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, _LABELS])

    def layout_stream(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, _LAYOUT])

    def person(self, subject: int) -> Actor:
        return _person(self.seed, subject)

    def film(
        self, subject: int, take: int, pain: float, frames: int, fps: float
    ) -> tuple[Performance, np.random.Generator]:
        """A subject's clip at a pain from 0 to 1, and the stream for its tracking noise."""
        rng = np.random.default_rng([self.seed, _CLIPS, subject, take])
        return act(self.person(subject), self.signal * pain, frames, fps, rng), rng


@lru_cache(maxsize=1)  # a person's clips are filmed one after another
def _person(seed: int, subject: int) -> Actor:
    return draw_person(np.random.default_rng([seed, _PEOPLE, subject]))


def latent_pain(subjects: np.ndarray, rng: np.random.Generator, spread: float = SUBJECT_SPREAD) -> np.ndarray:
    """For each clip, its subject's mean (which has the deviation `spread`) plus a unit normal draw."""
    return spread * rng.normal(size=subjects.max() + 1)[subjects] + rng.normal(size=len(subjects))


def ranks(values: np.ndarray) -> np.ndarray:
    return values.argsort().argsort()


def scores_by_rank(latent: np.ndarray, histogram: np.ndarray) -> np.ndarray:
    """Whole scores from 0 that rise with `latent` and have the histogram's proportions."""
    return np.searchsorted(histogram.cumsum() / histogram.sum(), (ranks(latent) + 0.5) / len(latent))
