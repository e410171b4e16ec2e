import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.preprocessing import StandardScaler

from paintrace.errors import InputError
from paintrace.methods.frames.features import frame_features
from paintrace.methods.misvm import instance_kernel, model
from paintrace.methods.misvm.bags import bag_frames
from paintrace.methods.misvm.model import fit_misvm, score_instances
from paintrace.methods.misvm.settings import MISVMSettings
from paintrace.simulate import simulate_cohort

ONE_C = MISVMSettings(C=[10])


def planted(count=40, size=8, features=4, shift=5, seed=0):
    """Noise, in which instance 2 of every other bag is shifted."""
    bags, positive = (
        np.random.default_rng(seed).standard_normal((count, size, features)),
        np.arange(count) % 2,
    )
    bags[positive == 1, 2, :2] += shift
    return bags, positive


def score_bags(models, bags):
    """Two (C values, bags) arrays: each bag's score, and the position of the instance that gave it."""
    scores = score_instances(models, bags)
    return tuple(np.column_stack([pick(each, axis=1) for each in scores]) for pick in (np.max, np.argmax))


def objective(models, bags, positive, C):
    vectors = models.vectors.astype(float)
    kernel = pairwise_kernels(vectors, metric=models.kernel.kind, filter_params=True, gamma=models.kernel.gamma)
    slacks = np.maximum(1 - (2 * positive - 1) * score_bags(models, bags)[0][0], 0)
    return models.weights[0] @ kernel @ models.weights[0] / 2 + C * slacks.sum()


def literal_scores(bags, positive, C):
    """Andrews et al.'s loop around a general solver of the primal, with one slack per bag."""
    bags = StandardScaler().fit_transform(np.concatenate(bags)).reshape(bags.shape)
    count, size, features = bags.shape
    points = np.concatenate([*bags, bags.mean(axis=1)])
    values, vectors = np.linalg.eigh(rbf_kernel(points, gamma=1 / features))
    embedded = np.column_stack([vectors * np.sqrt(values.clip(0)), np.ones(len(points))])
    owners = np.append(np.arange(count).repeat(size), np.arange(count))
    negatives, positives = np.flatnonzero(positive.repeat(size) == 0), np.flatnonzero(positive)
    is_weight, is_slack = (
        np.arange(len(points) + 1 + count) < len(points),
        np.arange(-len(points) - 1, count) >= 0,
    )
    picks, previous = count * size + positives, None
    while not np.array_equal(picks, previous):
        margins = np.hstack(
            [np.vstack([embedded[picks], -embedded[negatives]]), np.eye(count)[owners[[*picks, *negatives]]]]
        )
        best = minimize(
            lambda x: (x**2 @ is_weight / 2 + C * x @ is_slack, x * is_weight + C * is_slack),
            np.zeros(len(is_weight)),
            jac=True,
            method="SLSQP",
            bounds=[(0 if slack else None, None) for slack in is_slack],
            constraints=LinearConstraint(margins, lb=1),
            options={"ftol": 1e-10},
        )
        scores = (embedded @ best.x[~is_slack])[: count * size].reshape(count, size)
        picks, previous = positives * size + scores[positives].argmax(axis=1), picks
    return scores


@pytest.mark.parametrize("seed", range(3))
def test_every_c_equals_the_literal_algorithm(seed):
    # With classes of equal size, a small C leaves the bias free to lie anywhere in a range.
    bags, positive = planted(13, 4, 3, shift=1.5, seed=seed)
    scores = np.array(score_instances(fit_misvm(bags, positive, MISVMSettings(C=[0.5, 5], second_start=False)), bags))
    for column, C in enumerate([0.5, 5]):
        np.testing.assert_allclose(scores[:, column], literal_scores(bags, positive, C), atol=0.01)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_unseen_bags_are_ranked_by_their_planted_instance(kernel):
    unseen, truth = planted(300, seed=1)
    models = fit_misvm(*planted(), MISVMSettings(kernel=kernel))
    scores, best = score_bags(models, unseen)
    assert scores.shape == best.shape == (3, 300)
    assert min(roc_auc_score(truth, row) for row in scores) > 0.97
    assert np.mean(best[:, truth == 1] == 2) > 0.97
    np.testing.assert_allclose(score_bags(models, unseen[-1:])[0], scores[:, -1:], atol=1e-4)


def test_scores_do_not_depend_on_how_bags_are_joined_and_cut(monkeypatch):
    bags, positive = planted()
    models, ragged = fit_misvm(bags, positive, ONE_C), [bag[: 1 + number % 8] for number, bag in enumerate(bags)]
    expected = [score_instances(models, [bag])[0] for bag in ragged]
    monkeypatch.setattr(model, "INSTANCES_SCORED_AT_ONCE", 5)
    for scores, alone in zip(score_instances(models, ragged), expected, strict=True):
        np.testing.assert_allclose(scores, alone, atol=1e-4)


def test_the_second_start_escapes_a_poor_local_optimum():
    bags, positive = planted()
    one, two = (fit_misvm(bags, positive, MISVMSettings(C=[10], second_start=on)) for on in (False, True))
    assert objective(two, bags, positive, 10) < objective(one, bags, positive, 10) / 5


@pytest.mark.parametrize("features", ["2d", "blendshapes"])
def test_the_chosen_frame_falls_in_the_pain_expression_of_unseen_patients(features):
    cohort = simulate_cohort(subjects=16, sequences=10, frames=150, features=features)
    recordings, positive = [frame_features(clip) for clip in cohort.recordings], np.array(cohort.labels) > 4
    chosen = np.array([bag_frames(frames, 30, "uniform") for frames in recordings])
    bags = [frames[indices] for frames, indices in zip(recordings, chosen, strict=True)]
    first, last = np.array(cohort.spans).T[:, :, None]
    tested = np.flatnonzero(positive & (np.arange(160) >= 100))
    inside = ((first <= chosen) & (chosen < last))[tested]
    _, best = score_bags(fit_misvm(bags[:100], positive[:100], MISVMSettings()), [bags[i] for i in tested])
    assert inside[np.arange(len(tested)), best].mean(axis=1).min() > 2 * inside.mean()


def test_a_linear_kernel_converges_at_a_large_c_on_overlapping_classes():
    bags, positive = planted(120, 30, 20, shift=2)
    models = fit_misvm(bags, positive, MISVMSettings(kernel="linear", C=[100]))
    assert objective(models, bags, positive, 100) < 100 * 120  # what w = 0 costs
    assert len(models.vectors) < 120 + 21  # at most one a bag, and one more for each feature and the bias


def test_units_offsets_and_constant_features_change_nothing():
    bags, positive = planted()
    expected = score_bags(fit_misvm(bags, positive, ONE_C), bags)[0]
    awkward = np.dstack([bags * [1e-12, 1e12, 1, 1] + [0, 0, 1e9, 0], np.full((40, 8), 0.1)])
    models = fit_misvm(awkward, positive, MISVMSettings(C=[10], gamma=1 / 4))
    np.testing.assert_allclose(score_bags(models, awkward)[0], expected, atol=0.01)


def test_bags_of_identical_frames_act_as_single_frames():
    bags, positive = planted()
    single = bags[:, 2:3]
    scores = [score_bags(fit_misvm(b, positive, ONE_C), single)[0] for b in (single, single.repeat(30, axis=1))]
    np.testing.assert_allclose(*scores, atol=0.01)


def test_bags_may_differ_in_length():
    bags, positive = planted()
    ragged = [bag[2 : 3 + number % 5] for number, bag in enumerate(bags)]
    scores, best = score_bags(fit_misvm(ragged, positive, ONE_C), ragged)
    np.testing.assert_array_equal(scores[0] > 0, positive)
    assert not best[0, positive == 1].any()


def test_means_amid_the_negative_instances_do_not_stall_the_search():
    bags = [np.array([[-1.0], [1]]), np.array([[-0.5]] * 9 + [[4]])] * 3
    scores, best = score_bags(fit_misvm(bags, [0, 1] * 3, MISVMSettings(kernel="linear", C=[10])), bags[:2])
    np.testing.assert_allclose(scores, [[-1, 1]], atol=0.01)
    assert best[0, 1] == 9


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(
    ("bags", "positive", "message"),
    [
        (planted(4)[0], [1, 1, 1, 1], "of one class"),
        (planted(4)[0], [0, 1, 2, 3], "true or false"),
        (np.ones((4, 30, 5)), [0, 1, 0, 1], "frames are identical"),
        (planted(2)[0].repeat(2, axis=0), [0, 1, 0, 1], "nothing that sets the positive bags apart"),
        (np.full((2, 3, 4), np.nan), [0, 1], "NaN"),
    ],
)
def test_what_cannot_be_learnt_is_explained(bags, positive, message, kernel):
    with pytest.raises(InputError, match=message):
        fit_misvm(bags, positive, MISVMSettings(kernel=kernel))


def test_a_gamma_that_would_give_one_score_to_all_is_explained():
    models = fit_misvm(*planted(), MISVMSettings(gamma=1e5))
    with pytest.raises(InputError, match="smaller gamma"):
        score_bags(models, planted(seed=1)[0])


def test_the_kernel_keeps_within_its_memory_limit(monkeypatch):
    bags, positive = planted(size=100)
    expected = score_bags(fit_misvm(bags, positive, ONE_C), bags)[0]
    row_bytes = 4 * (40 * 100 + 20)
    monkeypatch.setattr(instance_kernel, "MOST_KERNEL_BYTES", 3000 * row_bytes)
    np.testing.assert_allclose(score_bags(fit_misvm(bags, positive, ONE_C), bags)[0], expected, atol=0.01)
    monkeypatch.setattr(instance_kernel, "MOST_KERNEL_BYTES", 30 * row_bytes)
    with pytest.raises(InputError, match="smaller bag size"):
        fit_misvm(bags, positive, ONE_C)
