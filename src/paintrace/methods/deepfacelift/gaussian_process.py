"""Gaussian process regression with k(x, y) = signal · exp(−½ Σ((x_d − y_d) / length_d)²), plus noise."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigh, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

# An exact process costs rows³. Past this many rows, an evenly spaced subset sets the hyperparameters
# and serves as centres, whose weights are fitted to all rows (the subset of regressors).
MOST_CENTRES = 500
# For standardised inputs and labels.
LENGTH_BOUNDS = (0.1, 1e3)
VARIANCE_BOUNDS = (1e-4, 1e2)


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    lengths: np.ndarray  # (columns,)
    centres: np.ndarray  # (centres, columns)
    weights: np.ndarray  # (centres,)
    mean: float

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """(rows,): the posterior mean."""
        return self.mean + _correlations(inputs, self.centres, self.lengths) @ self.weights


def fit_gaussian_process(inputs: np.ndarray, labels: np.ndarray) -> GaussianProcess:
    """Maximise the marginal likelihood of (rows,) labels, given standardised (rows, columns) inputs."""
    mean = float(np.mean(labels))
    centred = np.asarray(labels, np.float64) - mean
    subset = np.linspace(0, len(inputs) - 1, min(len(inputs), MOST_CENTRES)).round().astype(int)
    centres, columns = inputs[subset], inputs.shape[1]
    spread = centred.std() if centred.std() > 0 else 1
    best = minimize(
        negative_log_likelihood,
        np.zeros(columns + 2),
        args=(centres, centred[subset] / spread),
        jac=True,
        method="L-BFGS-B",
        bounds=np.log([LENGTH_BOUNDS] * columns + [VARIANCE_BOUNDS] * 2),
    )
    lengths, (signal, noise) = np.split(np.exp(best.x), [columns])
    # Ridge regression on features whose products are the kernel: exact when every row is a centre.
    values, vectors = eigh(_correlations(centres, centres, lengths))
    kept = values > 1e-12 * values[-1]
    basis = vectors[:, kept] / np.sqrt(values[kept])
    features = _correlations(inputs, centres, lengths) @ basis
    ridge = features.T @ features + noise / signal * np.eye(kept.sum())
    return GaussianProcess(lengths, centres, basis @ np.linalg.solve(ridge, features.T @ centred), mean)


def negative_log_likelihood(logs: np.ndarray, inputs: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """½yᵀK⁻¹y + ½log|K|, and its gradient in `logs`: the logarithms of the lengths, signal and noise."""
    lengths, (signal, noise) = np.split(np.exp(logs), [inputs.shape[1]])
    kernel = signal * _correlations(inputs, inputs, lengths)
    factor, _ = cho_factor(kernel + noise * np.eye(len(inputs)), lower=True)
    weights = cho_solve((factor, True), labels)
    lower_inverse = np.tril(lapack.dpotri(factor, lower=True)[0])
    # Each derivative is ½ Σ (K⁻¹ − wwᵀ) ∘ ∂K.
    slopes = lower_inverse + np.tril(lower_inverse, -1).T - np.outer(weights, weights)
    weighted, scaled = slopes * kernel, inputs / lengths
    by_length = weighted.sum(axis=1) @ scaled**2 - np.sum(scaled * (weighted @ scaled), axis=0)
    value = labels @ weights / 2 + np.log(np.diag(factor)).sum()
    return value, np.append(by_length, [weighted.sum() / 2, noise * np.trace(slopes) / 2])


def _correlations(rows: np.ndarray, columns: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * cdist(rows / lengths, columns / lengths, "sqeuclidean"))
