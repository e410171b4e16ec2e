"""Many SVRs on one kernel whose training sets differ by a few rows, as under leave-one-subject-out.

Like fits are the leaves of a tree. Each node is fitted on the rows that *all* of its leaves train on, starting from its
parent. A fit thus only ever starts from a subset of its own rows, so no bit of it depends on a row that it holds out.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from paintrace.numerics.svr import biases_if_optimal, fit_svr
from paintrace.numerics.svr_path import Paths, Tree

# Beyond these, fitting each from nothing is quicker.
MOST_ROWS, MOST_ADDED_A_FIT = 600, 30


def _corners(held_out: np.ndarray) -> np.ndarray:
    """(fits, 2): the first and the last subject that each holds out. Rows that are always held out together are one."""
    of_subjects = np.unique(held_out, axis=1)
    last = of_subjects.shape[1] - 1 - of_subjects[:, ::-1].argmax(axis=1)
    return np.column_stack([of_subjects.argmax(axis=1), last])


def _nodes(corners: np.ndarray, fits: np.ndarray, depth: int = 1) -> Iterator[tuple[int, np.ndarray]]:
    """Each node's depth and fits. Halving along the longer side keeps like fits together."""
    yield depth, fits
    if len(fits) > 1:
        places = corners[fits, np.ptp(corners[fits], axis=0).argmax()]
        if places.min() == places.max():
            places = np.arange(len(fits))
        lower = places <= (places.min() + places.max()) // 2
        yield from _nodes(corners, fits[lower], depth + 1)
        yield from _nodes(corners, fits[~lower], depth + 1)


def _added(nodes: list[tuple[int, np.ndarray]], trained: np.ndarray) -> np.ndarray:
    """(nodes, rows): which rows all of a node's fits train on, and not all of its parent's."""
    by_depth, added = {0: np.zeros(trained.shape[1], bool)}, []
    for depth, fits in nodes:
        by_depth[depth] = trained[fits].all(axis=0)
        added.append(by_depth[depth] & ~by_depth[depth - 1])
    return np.array(added)


def _tree(labels: Sequence[np.ndarray], held_out: Sequence[np.ndarray]) -> Tree | None:
    """None if it would not pay. That and the tree's shape follow from `held_out` alone, and from no label."""
    size = len(labels[0])
    if size > MOST_ROWS:
        return None
    is_held_out = np.zeros((len(labels), size), bool)
    for fit, rows in enumerate(held_out):
        is_held_out[fit, rows] = True
    nodes = list(_nodes(_corners(is_held_out), np.arange(len(labels))))
    if _added(nodes, ~is_held_out).sum() > MOST_ADDED_A_FIT * len(labels):
        return None
    added = np.where(_added(nodes, ~np.isnan(labels)), [labels[fits[0]] for _, fits in nodes], np.nan)
    leaves = [fits[0] if len(fits) == 1 else -1 for _, fits in nodes]
    return Tree(np.array([depth for depth, _ in nodes]), added, np.array(leaves))


class Family:
    """For each fit: its labels, which are NaN for the rows that it does not train on, and the rows that it predicts."""

    def __init__(self, labels: Sequence[np.ndarray], held_out: Sequence[np.ndarray]) -> None:
        tree = _tree(labels, held_out)
        self._labels, self._held_out = labels, held_out
        self._paths = None if tree is None else Paths(tree)

    def outputs(self, kernel: np.ndarray, Cs: Sequence[float], epsilon: float) -> Iterator[np.ndarray]:
        """For each fit, (held-out rows, Cs). The arguments are those of `fit_svr`."""
        along_paths = {} if self._paths is None else self._along(self._paths, kernel, Cs, float(epsilon))
        for fit, (labels, rows) in enumerate(zip(self._labels, self._held_out, strict=True)):
            if fit in along_paths:
                yield along_paths[fit][rows]
            else:
                yield fit_svr(kernel, labels, Cs, epsilon).outputs[:, rows].T

    def _along(self, paths: Paths, kernel: np.ndarray, Cs: Sequence[float], epsilon: float) -> dict[int, np.ndarray]:
        """The (rows, Cs) outputs of each fit that passes the test that `fit_svr` stops on."""
        square, labels = kernel[:, : len(kernel)].astype(float), np.array(self._labels, float)
        weights, outputs = np.empty(labels.shape), np.empty((*labels.shape, len(Cs)))
        bounded = np.ones(len(labels), bool)  # a fit with no weight at one C is also the fit for any greater
        for c, C in enumerate(map(float, Cs)):
            if bounded.any():
                weights[bounded] = paths.weights(square, C, epsilon)[bounded]
            unbiased = weights @ square
            outputs[:, :, c] = unbiased + biases_if_optimal(labels, weights, unbiased, C, epsilon)[:, None]
            bounded = np.any(np.abs(weights) == C, axis=1)
        return {fit: outputs[fit] for fit in np.flatnonzero(np.isfinite(outputs).all(axis=(1, 2))).tolist()}
