"""DeepFaceLIFT's fit, which the workflow's method and the estimator share. They differ only in who makes the folds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from paintrace.methods.deepfacelift.first_level import FirstLevel, TrainingSet, score_frames, train_first_level
from paintrace.methods.deepfacelift.second_level import score_statistics
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings


@dataclass(frozen=True, eq=False)
class NetworkFit:
    first_level: FirstLevel
    # (training recordings, 5), if the settings have the second level learn from the network's own training frames.
    in_sample_statistics: np.ndarray | None

    def scores(
        self, recordings: Iterable[ArrayLike], personal: ArrayLike | None
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Each recording's (frames, outputs) scores, and the (recordings, 5) statistics of the main output."""
        frame_scores = score_frames(self.first_level, recordings, personal)
        return frame_scores, score_statistics(frame_scores)


def fit_network(training: TrainingSet, settings: DeepFaceLIFTSettings, seed: int) -> NetworkFit:
    """Train the first level. With `held_out` scores, the caller gathers the statistics from fits on other folds."""
    first_level = train_first_level(training, settings, seed)
    if settings.second_level_scores == "held_out":
        return NetworkFit(first_level, None)
    return NetworkFit(first_level, score_statistics(score_frames(first_level, training.recordings, training.personal)))
