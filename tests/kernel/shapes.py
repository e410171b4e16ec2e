"""Sequences for the kernel's tests, and what they are held to."""

import literal
import numpy as np

from paintrace import log_gak


def assert_matches_literal(xs, ys, sigmas):
    expected = literal.log_gak(xs, ys or xs, sigmas)
    allowed = literal.tolerance(expected, xs, ys or xs, sigmas)
    assert np.max(np.abs(log_gak(xs, ys, sigmas=sigmas) - expected) / allowed) < 1
    # Precision follows the least σ, so each must also hold alone.
    alone = np.concatenate([log_gak(xs, ys, sigmas=[sigma]) for sigma in sigmas])
    assert np.max(np.abs(alone - expected) / allowed) < 1


def faces(lengths, d, seed=0, rows=17, motion=0.003, noise=0.0005):
    """Unit-size shapes that differ by person and drift along a few modes, as faces do."""
    rng = np.random.default_rng(seed)
    shape = rng.normal(size=(rows, d))
    shape /= np.linalg.norm(shape)
    modes = rng.normal(size=(4, rows, d))
    sequences = []
    for n in lengths:
        drift = np.sin(np.arange(n)[:, None] * rng.uniform(0.02, 0.2, 4) + rng.uniform(0, 6, 4))
        own = shape + 0.008 * rng.normal(size=shape.shape)
        sequences.append(own + motion * np.tensordot(drift, modes, 1) + noise * rng.normal(size=(n, rows, d)))
    return [s[..., 0] for s in sequences] if d == 1 else sequences
