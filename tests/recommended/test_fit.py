import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from paintrace.methods.recommended.fit import by_part, fit_table
from paintrace.methods.recommended.inputs import StatisticBlock
from paintrace.methods.recommended.ridge import SHARED_ERROR, Grouping, fit_ridge
from paintrace.trajectories.description import SHAPE, UNITS, Statistic

COLUMNS = [Statistic(SHAPE, "eyes")] * 3 + [Statistic(SHAPE, "mouth")] * 2 + [Statistic(UNITS, "action_units")] * 2


def example(rows=80, seed=0):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(rows, len(COLUMNS)))
    return table, 5 + table[:, 0] + table[:, 5] + rng.normal(0, 0.3, rows), np.arange(rows) // 4


@pytest.mark.parametrize("summed_by", [None, np.array([1, -2, 0.5])])
def test_a_block_equals_generalised_least_squares_with_refits(summed_by):
    table, labels, _ = example(36)
    table, subjects = table * np.arange(1, 8), np.random.default_rng(0).integers(0, 8, 36)
    grouping = Grouping(subjects)
    ours = fit_ridge(table, StatisticBlock("", np.array([0, 2, 5]), summed_by), labels, grouping)
    inputs = table[:, [0, 2, 5]] if summed_by is None else table[:, [0, 2, 5]] @ summed_by[:, None]
    penalty = np.diag([grouping.redundancy * inputs.shape[1]] * inputs.shape[1] + [0])
    inputs = np.column_stack([inputs / inputs.std(axis=0), np.ones(36)])

    def fitted(rows):
        precision = np.linalg.inv(np.eye(rows.sum()) + SHARED_ERROR * np.equal.outer(subjects[rows], subjects[rows]))
        weighted = inputs[rows].T @ precision
        return np.linalg.solve(weighted @ inputs[rows] + penalty, weighted @ labels[rows])

    np.testing.assert_allclose(table @ ours.coefficients, inputs[:, :-1] @ fitted(subjects >= 0)[:-1])
    for row, subject in enumerate(subjects):
        assert ours.held_out[row] == pytest.approx(inputs[row] @ fitted(subjects != subject))


def test_with_one_recording_each_a_block_equals_scikit_learns_ridge():
    table, labels, _ = example(10)
    table /= table.std(axis=0)
    ours = fit_ridge(table, StatisticBlock("", np.arange(7)), labels, Grouping(np.arange(10)))
    theirs = Ridge(7 * (1 + SHARED_ERROR))
    np.testing.assert_allclose(ours.coefficients, theirs.fit(table, labels).coef_, atol=1e-7)
    np.testing.assert_allclose(ours.held_out, cross_val_predict(theirs, table, labels, cv=LeaveOneOut()))


def test_each_part_gets_its_own_terms():
    table, labels, subjects = example()
    terms = fit_table(table, COLUMNS, labels, subjects, 0.9).terms(table)
    parts = by_part(terms, COLUMNS, ["eyes", "mouth", "action_units"])
    np.testing.assert_allclose(parts.sum(axis=1), terms.sum(axis=1))
    np.testing.assert_allclose(parts.std(axis=0), [1, 0, 1], atol=0.2)


def test_a_row_without_action_units_is_scored_as_if_training_had_none():
    table, labels, subjects = example()
    fit, lacking = fit_table(table, COLUMNS, labels, subjects, 0.9), table.copy()
    lacking[:, -1] = np.nan
    without = fit_table(table[:, :5], COLUMNS[:5], labels, subjects, 0.9)
    np.testing.assert_allclose(fit.terms(lacking).sum(axis=1), without.terms(table[:, :5]).sum(axis=1))
    assert fit.half_widths[0] < fit.half_widths[1] == pytest.approx(without.half_widths[0])


def test_one_wild_training_row_hardly_changes_the_fit():
    (table, labels, subjects), new = example(), example(seed=1)[0]
    clean = fit_table(table, COLUMNS, labels, subjects, 0.9).terms(new).sum(axis=1)
    table[0] = 1e4
    assert np.abs(fit_table(table, COLUMNS, labels, subjects, 0.9).terms(new).sum(axis=1) - clean).mean() < 0.4


@pytest.mark.parametrize("rows", [1, 2, 4, 9])
@pytest.mark.parametrize("constant", ["nothing", "labels", "table"])
def test_tiny_or_constant_training_gives_finite_scores(rows, constant):
    table, labels, subjects = example(rows)
    if constant == "labels":
        labels[:] = 3
    if constant == "table":
        table[:] = 1
    fit = fit_table(table, COLUMNS, labels, subjects, 0.9)
    terms = fit.terms(example(seed=1)[0])
    assert np.isfinite(terms).all()
    assert constant == "nothing" or not terms.any()
    assert rows == 9 or fit.half_widths[0] == 10
