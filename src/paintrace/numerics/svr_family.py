"""Many SVRs on one kernel whose training sets differ by a few rows, as under leave-one-subject-out.

Like fits are the leaves of a tree. Each node is fitted on the rows that *all* of its leaves train on, starting from its
parent. A fit thus only ever starts from a subset of its own rows, so no bit of it depends on a row that it holds out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from paintrace.numerics.svr import biases_if_optimal, fit_svr
from paintrace.numerics.svr_path import Tree, follow_paths

# Beyond these, fitting each from nothing is quicker.
MOST_ROWS, MOST_ADDED_A_FIT = 1000, 25


class _Checked(NamedTuple):
    outputs: np.ndarray  # (fits, rows, Cs)
    is_optimal: np.ndarray  # (fits,), by the test that `fit_svr` stops on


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
    shared = _added(nodes, ~is_held_out)
    if shared[1:].sum() > MOST_ADDED_A_FIT * len(labels) or len(labels) == 1:
        return None
    added = np.where(_added(nodes, ~np.isnan(labels)), [labels[fits[0]] for _, fits in nodes], np.nan)
    leaves = [fits[0] if len(fits) == 1 else -1 for _, fits in nodes]
    return Tree(np.array([depth for depth, _ in nodes]), added, np.array(leaves))


class Family:
    """For each fit: its labels, which are NaN for the rows that it does not train on, and the rows that it predicts."""

    def __init__(self, labels: Sequence[np.ndarray], held_out: Sequence[np.ndarray]) -> None:
        self._labels, self._held_out, self._tree = labels, held_out, _tree(labels, held_out)

    def outputs(self, kernel: np.ndarray, Cs: Sequence[float], epsilon: float) -> Iterator[np.ndarray]:
        """For each fit, (held-out rows, Cs). The arguments are those of `fit_svr`."""
        along_paths = None if self._tree is None else self._along_paths(self._tree, kernel, Cs, epsilon)
        for fit, (labels, rows) in enumerate(zip(self._labels, self._held_out, strict=True)):
            if along_paths is not None and along_paths.is_optimal[fit]:
                yield along_paths.outputs[fit, rows]
            else:
                yield fit_svr(kernel, labels, Cs, epsilon).outputs[:, rows].T

    def _along_paths(self, tree: Tree, kernel: np.ndarray, Cs: Sequence[float], epsilon: float) -> _Checked:
        square, labels = kernel[:, : len(kernel)].astype(float), np.array(self._labels, float)
        outputs = np.empty((*labels.shape, len(Cs)))
        weights = np.empty(labels.shape)
        bounded = np.ones(len(labels), bool)  # a fit with no weight at one C is also the fit for any greater
        for c, C in enumerate(Cs):
            if bounded.any():
                weights[bounded] = follow_paths(square, tree, C, epsilon)[bounded]
                unbiased = weights @ square
                biases = biases_if_optimal(labels, weights, unbiased, float(C), float(epsilon))
                bounded = np.any(np.abs(weights) == C, axis=1)
            outputs[:, :, c] = unbiased + biases[:, None]
        return _Checked(outputs, np.isfinite(outputs[:, 0]).all(axis=1))
