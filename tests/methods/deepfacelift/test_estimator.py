import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GroupKFold, cross_val_score

from paintrace import DeepFaceLIFT, InputError

GROUPS = np.arange(60) // 3


def small(**parameters):
    sizes = {"layers": (32, 32, 16, 32), "epochs": 10, "frames_per_epoch": 1000, "batch_size": 50, "folds": 2}
    return DeepFaceLIFT(**{**sizes, "learning_rate": 0.005, **parameters})


def cohort(seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.uniform(0, 10, 60)
    return [rng.normal([label, 0, 0], 0.5, (rng.integers(5, 20), 3)) for label in labels], labels


@pytest.mark.parametrize("second_level", ["max", "gp", "svr"])
def test_each_second_level_predicts_unseen_patients(second_level):
    model = small(second_level=second_level)
    assert cross_val_score(model, *cohort(), groups=GROUPS, cv=GroupKFold(2), error_score="raise").min() > 0.7


def test_the_second_level_learns_from_patients_that_the_network_has_not_seen():
    # Faces tell patients apart and say nothing of pain, so only a network that saw a patient knows the label.
    rng = np.random.default_rng(0)
    faces, labels = rng.standard_normal((20, 30))[GROUPS], rng.uniform(0, 10, 20)[GROUPS]
    recordings = [rng.normal(face, 0.1, (5, 30)) for face in faces]

    def agreement(scores, groups):
        model = small(second_level_scores=scores).fit(recordings, labels, groups)
        return np.corrcoef(model.training_statistics_[:, 0], labels)[0, 1]

    assert agreement("in_sample", GROUPS) > 0.9
    assert agreement("held_out", None) > 0.6
    assert agreement("held_out", GROUPS) < 0.4


def test_extra_labels_and_personal_features_pass_through():
    (recordings, labels), (unseen, truth) = cohort(), cohort(seed=1)
    sex = GROUPS // 2 % 2
    model = small().fit(recordings, np.column_stack([labels + 10 * sex, -labels]), GROUPS, personal=sex)
    assert np.abs(model.predict(unseen, personal=sex) - truth - 10 * sex).mean() < 1.5
    extra = [scores[:, 1].mean() for scores in model.frame_scores(unseen, personal=sex)]
    assert np.corrcoef(extra, truth)[0, 1] < -0.9


def test_clones_repeat_the_fit_unless_reseeded():
    recordings, labels = cohort()
    model = small(epochs=np.int64(1))
    first, same, other = (
        copy.fit(recordings, labels).predict(recordings)
        for copy in (model, clone(model), clone(model).set_params(random_state=1))
    )
    np.testing.assert_array_equal(first, same)
    assert not np.allclose(first, other)


@pytest.mark.parametrize(
    ("parameters", "groups", "message"),
    [
        ({"dropout": 1}, None, "dropout"),
        ({"layers": ()}, None, "layers"),
        ({"second_level": "mean"}, None, "second_level"),
        ({"folds": 1}, None, "two folds"),
        ({}, [0] * 60, "two groups"),
        ({}, [0, 1], "each of 60 recordings"),
    ],
)
def test_misuse_is_explained(parameters, groups, message):
    with pytest.raises(InputError, match=message):
        small(**parameters).fit(*cohort(), groups)


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        small().predict(cohort()[0])
