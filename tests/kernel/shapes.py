"""Sequences for the kernel's tests."""

import numpy as np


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
