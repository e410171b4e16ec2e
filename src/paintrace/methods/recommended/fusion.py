"""Learned fusion: non-negative weights and an intercept, fitted to outputs on held-out subjects."""

from typing import NamedTuple

import numpy as np

PULLS = (10.0, 1.0, 0.1)  # towards equal weights: few subjects cannot tell the regions apart
FOLDS = 10
NOVELTY_MARGIN = 1.5


class Fusion(NamedTuple):
    ridges: np.ndarray  # (components,): each one's place in RIDGES
    weights: np.ndarray  # (components,)
    centres: np.ndarray  # (components,): mean outputs
    intercept: float
    farthest: np.ndarray  # (components,): how far from the basis a recording of a new person usually stays

    def contributions(self, outputs: np.ndarray) -> np.ndarray:
        """(rows, components), which add to the prediction less the intercept."""
        return (_chosen(outputs, self.ridges) - self.centres) * self.weights

    def predict(self, outputs: np.ndarray) -> np.ndarray:
        return self.contributions(outputs).sum(axis=1) + self.intercept

    def is_unfamiliar(self, outputs: np.ndarray) -> np.ndarray:
        return (outputs[:, :, -1] > NOVELTY_MARGIN * self.farthest + 1e-3).any(axis=1)


def _chosen(outputs: np.ndarray, ridges: np.ndarray) -> np.ndarray:
    return outputs[:, np.arange(len(ridges)), ridges]


def _fit(outputs: np.ndarray, labels: np.ndarray, pull: float) -> Fusion:
    from scipy.optimize import nnls

    ridges = np.var(outputs[:, :, :-1] - labels[:, None, None], axis=0).argmin(axis=1)
    chosen, count = _chosen(outputs, ridges), len(ridges)
    centred = chosen - chosen.mean(axis=0)
    penalty = np.sqrt(pull * np.sum(centred**2) / count) * (np.eye(count) - 1 / count)
    weights = np.zeros(count)
    if np.abs(centred).max() > 1e-6:  # else the outputs differ by rounding alone
        weights = nnls(np.vstack([centred, penalty]), np.r_[labels - labels.mean(), np.zeros(count)])[0]
    return Fusion(ridges, weights, chosen.mean(axis=0), float(labels.mean()), outputs[:, :, -1].max(axis=0))


def fit_fusion(outputs: np.ndarray, labels: np.ndarray, subjects: np.ndarray) -> tuple[Fusion, np.ndarray]:
    """Also gives each row's prediction from weights that its subject had no part in, to size intervals by."""
    folds = np.unique(subjects, return_inverse=True)[1] % FOLDS
    held_out = np.empty((len(PULLS), len(labels)))
    for fold in np.unique(folds):
        out = folds == fold
        rest = ~out if folds.any() else out  # a lone validation subject has nobody else
        for p, pull in enumerate(PULLS):
            held_out[p, out] = _fit(outputs[rest], labels[rest], pull).predict(outputs[out])
    best = int(np.argmin(((held_out - labels) ** 2).sum(axis=1)))
    return _fit(outputs, labels, PULLS[best]), held_out[best]


def by_region(contributions: np.ndarray, regions: int) -> np.ndarray:
    """Add each region's two components. The clip length's, if there is one, stays last."""
    return np.hstack(
        [
            contributions[:, :regions] + contributions[:, regions : 2 * regions],
            contributions[:, 2 * regions :],
        ]
    )
