import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from paintrace.methods.misvm import dual
from paintrace.methods.misvm.dual import BagIndex, solve_dual
from paintrace.methods.misvm.instance_kernel import InstanceKernel, KernelRows


def solved(seed, kind, C, largest_bag=6):
    """Overlapping classes, solved with each positive bag's first instance as its witness."""
    rng = np.random.default_rng(seed)
    bags = BagIndex(np.cumsum([0, *rng.integers(1, largest_bag + 1, 14)]), np.arange(14) % 2 == 1)
    instances = (rng.standard_normal((len(bags.owners), 3)) + bags.positive[bags.owners, None]).astype("f4")
    witnesses = bags.starts[:-1][bags.positive]
    rows = KernelRows(InstanceKernel(kind, 0.3), instances)
    solution = solve_dual(rows, bags, witnesses, C, np.zeros(len(instances)))
    kernel = pairwise_kernels(instances.astype(float), metric=kind, filter_params=True, gamma=0.3)
    return bags, np.append(witnesses, np.flatnonzero(~bags.positive[bags.owners])), kernel, solution


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["rbf", "linear"])
@pytest.mark.parametrize("C", [0.01, 1, 30])
def test_the_objective_equals_a_general_solvers_and_the_primals(seed, kind, C):
    bags, used, kernel, solution = solved(seed, kind, C)
    signs = np.where(bags.positive[bags.owners[used]], 1, -1)
    quadratic = np.outer(signs, signs) * kernel[np.ix_(used, used)]
    in_bag = bags.owners[used] == np.arange(14)[:, None]

    def loss(alpha):
        return alpha @ quadratic @ alpha / 2 - alpha.sum(), quadratic @ alpha - 1

    general = minimize(
        loss,
        np.zeros(len(used)),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * len(used),
        constraints=[LinearConstraint(signs, 0, 0), LinearConstraint(in_bag, ub=C)],
        options={"ftol": 1e-10, "maxiter": 1000},
    )
    alpha = signs * solution.weights[used]
    assert np.count_nonzero(solution.weights) == np.count_nonzero(alpha)
    assert alpha.min() >= 0
    assert (in_bag @ alpha).max() <= C * (1 + 1e-9)
    assert signs @ alpha == pytest.approx(0, abs=1e-9)
    assert loss(alpha)[0] == pytest.approx(general.fun, rel=1e-4)
    scores = kernel @ solution.weights + solution.bias
    np.testing.assert_allclose(solution.scores, scores, atol=1e-4)
    slacks = (in_bag * np.maximum(1 - signs * scores[used], 0)).max(axis=1)
    assert alpha @ quadratic @ alpha / 2 + C * slacks.sum() == pytest.approx(-general.fun, rel=5e-3)


@pytest.mark.parametrize("values", [60, 300])
def test_a_cache_with_room_for_few_rows_changes_nothing(values, monkeypatch):
    expected = solved(0, "rbf", 30)[-1]
    monkeypatch.setattr(dual, "MOST_CACHED_VALUES", values)
    np.testing.assert_array_equal(solved(0, "rbf", 30)[-1].weights, expected.weights)


def test_bags_of_one_instance_give_a_plain_svm():
    bags, _, kernel, solution = solved(0, "rbf", 3, largest_bag=1)
    plain = SVC(kernel="precomputed", C=3, tol=1e-6).fit(kernel[:14, :14], bags.positive)
    np.testing.assert_allclose(solution.scores[:14], plain.decision_function(kernel[:14, :14]), atol=3e-3)
