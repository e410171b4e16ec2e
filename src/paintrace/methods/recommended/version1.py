"""Score with a version 1 file, which paintrace 0.1 wrote.

It holds training recordings as *prototypes*. Each region has two *components*, which are kernel ridge regressions: one
on the alignment kernel of its aligned trajectory, and one on its summaries. The clip's length may be one more.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError
from paintrace.files.storage import PathLike, open_arrays
from paintrace.kernel.apart import log_gak_apart
from paintrace.kernel.similarity import distances_from_logs
from paintrace.methods.frames.distances import squared_distances
from paintrace.methods.recommended.about import About, checked_arrays
from paintrace.methods.recommended.inputs import CLIP_LENGTH
from paintrace.methods.recommended.model import Model, Score
from paintrace.recordings.recording import Recording
from paintrace.study.data import Calibration
from paintrace.trajectories.aligned import aligned, resampled
from paintrace.trajectories.calibration import baseline, calibrated
from paintrace.trajectories.faces import centred
from paintrace.trajectories.subject import subject_faces_of

STILL = 1e-6  # keeps the logarithm of a motionless coordinate finite
NOVELTY_MARGIN = 1.5
RIDGES = 3  # penalties that each component has weights for
WINDOW = 10.0  # seconds; the file does not say how long its recordings were


class Trajectories(Struct):
    length: int  # frames that every recording is resampled to
    calibration: Calibration


class KernelAbout(About):
    spec: Trajectories
    use_length: bool
    half_width: float


class KernelModel(Model):
    about: KernelAbout

    def __init__(self, about: KernelAbout, arrays: dict[str, np.ndarray]) -> None:
        self.about, self.arrays, self.regions = about, arrays, list(about.used_layout.regions.values())
        self.calibration, self.intercept = about.spec.calibration, float(arrays["fusion_intercept"])
        self.parts = [*about.used_layout.regions, CLIP_LENGTH] if about.use_length else [*about.used_layout.regions]
        self.window, self.longest = WINDOW, np.inf

    def require_known_rate(self, recording: Recording, confirmed: bool) -> None:
        """It counts in frames, and does not say whether its files had times."""
        if not np.isclose(recording.fps, self.about.fps, rtol=0.01):
            raise InputError(
                f"has another frame rate than this version 1 model. Read it with `fps={self.about.fps:g}`."
            )

    def doubts_about(self, recording: Recording) -> tuple[str, ...]:
        return ()

    def scores(
        self, recordings: Sequence[Mapping[str, Recording]], references: Collection[str], parallel_map: Callable
    ) -> dict[str, Score]:
        windows = {name: window for recording in recordings for name, window in recording.items()}
        person = subject_faces_of(windows, self.about.regions)
        resting = baseline(person.summaries, self.calibration, references)[0]
        logs = {name: np.concatenate([each[:1], np.log(each[1:] + STILL)]) for name, each in person.summaries.items()}
        scores = {}
        for name, summary in calibrated(logs, self.calibration, references).items():
            if name not in references:
                clip = resampled(aligned(person.faces[name], person.layout), self.about.spec.length) - resting
                vectors = [summary[:, members].reshape(1, -1) for members in self.regions]
                if self.about.use_length:
                    vectors.append(np.log([[len(windows[name])]]))
                scores[name] = self._fused(np.vstack(list(self._distances(clip, vectors, parallel_map))))
        return scores

    def _distances(self, clip: np.ndarray, vectors: list[np.ndarray], parallel_map: Callable) -> Iterator[np.ndarray]:
        """(1, prototypes), for each component."""
        arrays = self.arrays
        for i, members in enumerate(self.regions):
            sequence = centred(clip[:, members]).reshape(1, len(clip), -1)
            logs, own = log_gak_apart(sequence, arrays[f"prototypes_{i}"], arrays["sigmas"][i], parallel_map)
            yield np.maximum(distances_from_logs(logs, own, arrays["self_logs"][i]), 0)
        for i, vector in enumerate(vectors):
            yield squared_distances(
                (vector - arrays[f"means_{i}"]) / arrays[f"spreads_{i}"], arrays[f"basis_vectors_{i}"]
            )

    def _fused(self, distances: np.ndarray) -> Score:
        arrays, regions = self.arrays, len(self.regions)
        distances /= arrays["scales"][:, None]
        weights = arrays["weights"][np.arange(len(distances)), :, arrays["fusion_ridges"].astype(int)]
        terms = ((np.exp(-distances) * weights).sum(axis=1) - arrays["fusion_centres"]) * arrays["fusion_weights"]
        contributions = np.append(terms[:regions] + terms[regions : 2 * regions], terms[2 * regions :])
        unfamiliar = (distances.min(axis=1) > NOVELTY_MARGIN * arrays["fusion_farthest"] + 1e-3).any()
        return Score(self.intercept + float(terms.sum()), self.about.half_width, contributions, bool(unfamiliar))


def load_version_1(path: PathLike) -> KernelModel:
    with open_arrays(path, KernelAbout) as (about, stored):
        widths = [len(members) * about.dimensions for members in about.used_layout.regions.values()]
        sizes = [3 * width for width in widths] + ([1] if about.use_length else [])
        components, prototypes = len(widths) + len(sizes), stored["weights"].shape[1]
        shapes: dict[str, tuple[int, ...]] = {
            "sigmas": (len(widths),),
            "self_logs": (len(widths), prototypes),
            "scales": (components,),
            "weights": (components, prototypes, RIDGES),
            "fusion_intercept": (),
            **{f"fusion_{name}": (components,) for name in ("ridges", "weights", "centres", "farthest")},
            **{f"prototypes_{i}": (prototypes, about.spec.length, width) for i, width in enumerate(widths)},
        }
        for i, size in enumerate(sizes):
            shapes |= {f"means_{i}": (size,), f"spreads_{i}": (size,), f"basis_vectors_{i}": (prototypes, size)}
        arrays = checked_arrays(stored, shapes, positive=("sigmas", "scales", "spreads"))
    if not (np.isin(arrays["fusion_ridges"], range(RIDGES)).all() and prototypes and about.half_width >= 0):
        raise ValueError("its fusion is impossible")
    return KernelModel(about, arrays)
