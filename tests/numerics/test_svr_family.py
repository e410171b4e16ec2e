from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR

from paintrace.numerics import svr_family
from paintrace.numerics.svr import fit_svr, padded
from paintrace.numerics.svr_family import Family

CS = [0.05, 1, 100]


def nested_folds(subjects):
    return [np.flatnonzero(np.isin(subjects, pair)) for pair in combinations_with_replacement(np.unique(subjects), 2)]


def hidden(labels, rows):
    return np.where(np.isin(np.arange(len(labels)), rows), np.nan, labels)


def outputs_of(kernel, labels, held_out, epsilon=0.1):
    return list(Family([hidden(labels, rows) for rows in held_out], held_out).outputs(padded(kernel), CS, epsilon))


def cohort(seed, rows=40):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 12))
    return x, np.clip(5 + 2 * x[:, 0] + 2 * rng.normal(size=rows), 0, 10).round(), rng.permutation(rows) % 9


@pytest.mark.parametrize("epsilon", [0, 0.1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_paths_alone_match_libsvm(seed, epsilon, monkeypatch):
    monkeypatch.setattr(svr_family, "fit_svr", None)
    x, y, subjects = cohort(seed)
    kernel, held_out = rbf_kernel(x, gamma=10 ** (-2.5 + seed / 1.5)).astype(np.float32), nested_folds(subjects)
    for rows, outputs in list(zip(held_out, outputs_of(kernel, y, held_out, epsilon), strict=True))[::7]:
        seen = np.setdiff1d(np.arange(len(y)), rows)
        for C, found in zip(CS, outputs.T, strict=True):
            model = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-8).fit(kernel[np.ix_(seen, seen)], y[seen])
            np.testing.assert_allclose(found, model.predict(kernel[np.ix_(rows, seen)]), atol=1e-4)


@pytest.mark.parametrize("kind", ["copies", "indefinite", "constant", "one label"])
def test_any_kernel_gives_what_single_fits_give(kind):
    x, y, subjects = cohort(5)
    if kind == "copies":
        x[20:] = x[:20]
    kernel = rbf_kernel(x, gamma=0 if kind == "constant" else 0.05)
    if kind == "indefinite":
        kernel -= 0.3 * np.eye(len(y))
    if kind == "one label":
        y[:] = 4
    held_out = nested_folds(subjects)
    for rows, found in zip(held_out, outputs_of(kernel, y, held_out), strict=True):
        alone = fit_svr(padded(kernel), hidden(y, rows), CS, 0.1).outputs[:, rows].T
        np.testing.assert_allclose(found[:, 0], alone[:, 0], atol=1e-4)
        assert np.isfinite(found).all()
        if kind != "indefinite":  # which has several optima at a large C
            np.testing.assert_allclose(found, alone, atol=1e-4)


@pytest.mark.parametrize("subject", range(9))
def test_no_bit_of_a_fit_depends_on_a_subject_that_it_holds_out(subject):
    x, y, subjects = cohort(6)
    own, held_out = subjects == subject, nested_folds(subjects)
    other_x = np.where(own[:, None], x[own][0], x)  # copies, which also make the other fits' kernel singular
    before = outputs_of(rbf_kernel(x, gamma=0.05), y, held_out)
    after = outputs_of(rbf_kernel(other_x, gamma=0.05), np.where(own, 10 - y, y), held_out)
    for rows, one, other in zip(held_out, before, after, strict=True):
        if own[rows].any():
            np.testing.assert_array_equal(one[~own[rows]], other[~own[rows]])
        else:
            assert not np.array_equal(one, other)
