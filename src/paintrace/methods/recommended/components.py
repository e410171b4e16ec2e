"""The components that are fused: for each region, a ridge regression on its GAK and one on its summaries.

Every scale is estimated here, from the training rows alone.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paintrace.recordings.layouts import Layout
from paintrace.trajectories.calibration import mean_and_spread

CLIP_LENGTH = "clip_length"  # the name of the component that is no region
LADDER = (0.02, 0.08, 0.32, 1.28)  # of σ
LENGTH = 32  # frames that every recording is resampled to
RIDGES = (0.03, 0.3, 3.0)
SCALE_SAMPLE = 256  # training recordings that scales are estimated from


class Rows(NamedTuple):
    """Some recordings, as the components see them."""

    alignment: Callable[[int, float], np.ndarray]  # (region, σ) -> Δ, shaped (rows, columns)
    vectors: list[np.ndarray]  # each (rows, features): every region's summaries, then perhaps the log length


def vectors_of(summaries: np.ndarray, layout: Layout, lengths: np.ndarray | None) -> list[np.ndarray]:
    vectors = [summaries[:, :, members].reshape(len(summaries), -1) for members in layout.regions.values()]
    return vectors if lengths is None else [*vectors, np.log(lengths)[:, None]]


@dataclass
class Components:
    """The regions' GAK components come first, then one for each of `Rows.vectors`."""

    basis: np.ndarray  # the columns of Δ that the model compares with
    sigmas: np.ndarray  # (regions,)
    means: list[np.ndarray]
    spreads: list[np.ndarray]
    basis_vectors: list[np.ndarray]  # standardised
    scales: np.ndarray  # (components,): the median distance
    weights: np.ndarray  # (components, basis, RIDGES)

    def distances(self, rows: Rows, which: np.ndarray) -> Iterator[np.ndarray]:
        """For each component, from the chosen rows to the basis."""
        for region, sigma in enumerate(self.sigmas):
            yield np.maximum(rows.alignment(region, sigma)[which].take(self.basis, axis=1), 0, dtype=float)
        for values, mean, spread, basis in zip(rows.vectors, self.means, self.spreads, self.basis_vectors, strict=True):
            yield _squared_distances((values[which] - mean) / spread, basis)

    def outputs(self, rows: Rows, which: np.ndarray) -> np.ndarray:
        """(rows, components, RIDGES + 1): departures from the mean label, then the distance to the nearest."""
        outputs = np.empty((len(which), len(self.scales), len(RIDGES) + 1))
        for c, distances in enumerate(self.distances(rows, which)):
            outputs[:, c, :-1] = np.exp(distances / -self.scales[c]) @ self.weights[c]
            outputs[:, c, -1] = distances.min(axis=1) / self.scales[c]
        return outputs


def _squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.maximum((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T, 0)


def _typical(distances: np.ndarray) -> float:
    """The median over distinct pairs; 1 if the recordings do not differ."""
    median = np.median(distances[np.triu_indices(len(distances), 1)]) if len(distances) > 1 else 0
    return float(median) if median > 1e-9 else 1.0


def _spread_out(items: np.ndarray) -> np.ndarray:
    return items[:: -(-len(items) // SCALE_SAMPLE)]


def choose_sigma(among_training: Sequence[np.ndarray]) -> float:
    """The rung whose median Δ is nearest 1: below it only the best alignment counts, above it Δ is rounding."""
    medians = np.array([max(np.median(distances), 1e-12) for distances in among_training])
    return LADDER[int(np.argmin(np.abs(np.log(medians))))]


def _medoids(distances: np.ndarray, count: int) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(distances) <= count:
        return np.arange(len(distances))
    tree = linkage(np.sqrt(np.maximum(distances[np.triu_indices(len(distances), 1)], 0)), "ward")
    clusters = fcluster(tree, count, "maxclust")
    members = [np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters)]
    # Exactly symmetric, so that of a pair the first is picked, and not the one that rounding favours.
    symmetric = (distances + distances.T) * (1 - np.eye(len(distances)))
    return np.sort([each[symmetric[np.ix_(each, each)].sum(axis=0).argmin()] for each in members])


def _ridge(kernel: np.ndarray, among_basis: np.ndarray | None, targets: np.ndarray) -> np.ndarray:
    """(basis, RIDGES) weights. With a basis of prototypes, this is ridge regression on Nyström features."""
    if among_basis is None:
        return np.column_stack([np.linalg.solve(kernel + ridge * np.eye(len(kernel)), targets) for ridge in RIDGES])
    values, axes = np.linalg.eigh(among_basis)
    whiten = axes[:, values > 1e-4] / np.sqrt(values[values > 1e-4])  # the kernel may be indefinite
    return whiten @ _ridge(whiten.T @ (kernel.T @ kernel) @ whiten, None, whiten.T @ (kernel.T @ targets))


class Candidates(NamedTuple):
    """The recordings that are the columns of Δ: everyone, or a pool."""

    rows: np.ndarray  # each column's row
    among: list[list[np.ndarray]]  # Δ between them, by region and rung
    prototypes: int | None


def fit_components(rows: Rows, candidates: Candidates, labels: np.ndarray) -> Components:
    """Rows whose label is NaN are held out, and take no part."""
    seen = np.flatnonzero(~np.isnan(labels))
    basis = np.flatnonzero(~np.isnan(labels[candidates.rows]))
    sample = _spread_out(basis)
    sigmas = np.array([choose_sigma([rung[np.ix_(sample, sample)] for rung in region]) for region in candidates.among])
    if candidates.prototypes:
        among = [
            region[LADDER.index(sigma)][np.ix_(basis, basis)]
            for region, sigma in zip(candidates.among, sigmas, strict=True)
        ]
        basis = basis[_medoids(np.mean([each / _typical(each) for each in among], axis=0), candidates.prototypes)]
    means, spreads = zip(*(mean_and_spread(values[seen]) for values in rows.vectors), strict=True)
    vectors = [(v[candidates.rows[basis]] - m) / s for v, m, s in zip(rows.vectors, means, spreads, strict=True)]
    count = len(sigmas) + len(vectors)
    model = Components(
        basis,
        sigmas,
        list(means),
        list(spreads),
        vectors,
        np.ones(count),
        np.empty((count, len(basis), len(RIDGES))),
    )
    basis_rows, sample = np.searchsorted(seen, candidates.rows[basis]), _spread_out(np.arange(len(basis)))
    for c, distances in enumerate(model.distances(rows, seen)):
        model.scales[c] = _typical(distances[np.ix_(basis_rows[sample], sample)])
        kernel = np.exp(distances / -model.scales[c])
        among_basis = kernel[basis_rows] if candidates.prototypes else None
        model.weights[c] = _ridge(kernel, among_basis, labels[seen] - labels[seen].mean())
    return model
