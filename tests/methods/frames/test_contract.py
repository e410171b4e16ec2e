"""What scikit-learn expects of `DeepFaceLIFT` and `MISVM`."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from paintrace import MISVM, DeepFaceLIFT

SMALL = {"layers": (16,), "epochs": 1, "frames_per_epoch": 1500, "batch_size": 50, "learning_rate": 0.02, "folds": 2}
SUBJECTS = np.arange(24) // 4
LABELS = np.arange(24) % 4 * 2.0
RECORDINGS = [np.random.default_rng(i).normal([label, 0], 0.3, (3 + i % 3, 2)) for i, label in enumerate(LABELS)]

OWN_WORDS = "It is refused by an InputError that speaks of recordings, not in scikit-learn's words for tables."
NO_SPARSE = "A sparse table is no list of recordings."
NOT_APPLICABLE = {
    "check_complex_data": OWN_WORDS,
    "check_dtype_object": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_1sample": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_requires_y_none": OWN_WORDS,
    "check_estimator_sparse_array": NO_SPARSE,
    "check_estimator_sparse_matrix": NO_SPARSE,
    "check_estimator_sparse_tag": NO_SPARSE,
    "check_supervised_y_2d": "A column of labels is taken without a warning.",
    "check_methods_subset_invariance": "It asks for 1e-7, which float32 does not keep.",
}


class OnRows:
    """scikit-learn's checks give tables. Each row becomes a recording of one frame."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags

    def fit(self, X, y):
        return super().fit(one_frame_each(X), y)


def one_frame_each(table):
    return np.asarray(table)[:, None]


class DeepFaceLIFTOnRows(OnRows, DeepFaceLIFT):
    def predict(self, X, personal=None):
        return super().predict(one_frame_each(X))


class MISVMOnRows(OnRows, MISVM):
    def instance_scores(self, X):
        return super().instance_scores(one_frame_each(X))


@pytest.mark.parametrize("estimator", [DeepFaceLIFTOnRows(**SMALL), MISVMOnRows()], ids=["DeepFaceLIFT", "MISVM"])
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator, expected_failed_checks=NOT_APPLICABLE, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) >= 35


@pytest.mark.parametrize("estimator", [DeepFaceLIFT(**SMALL), MISVM()], ids=["DeepFaceLIFT", "MISVM"])
def test_recordings_of_unequal_lengths_may_be_pickled_with_the_model_or_held_by_pandas(estimator):
    model = clone(estimator).fit(RECORDINGS, LABELS > 3)
    frames = pd.Series([pd.DataFrame(each) for each in RECORDINGS], index=np.arange(24)[::-1])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(frames), model.predict(RECORDINGS))
    assert not get_tags(model).input_tags.two_d_array


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_fit_under_cross_validation(routing):
    folds, expected = GroupKFold(2), []
    for seen, held_out in folds.split(LABELS, groups=SUBJECTS):
        model = DeepFaceLIFT(**SMALL).fit([RECORDINGS[i] for i in seen], LABELS[seen], SUBJECTS[seen])
        expected.append(model.score([RECORDINGS[i] for i in held_out], LABELS[held_out]))
    for_splitter = {} if routing else {"groups": SUBJECTS}
    with sklearn.config_context(enable_metadata_routing=routing):
        scores = cross_val_score(model, RECORDINGS, LABELS, cv=folds, params={"groups": SUBJECTS}, **for_splitter)
    assert scores.tolist() == expected
    assert cross_val_score(model, RECORDINGS, LABELS, cv=folds, groups=SUBJECTS).tolist() != expected


def test_personal_features_are_routed_to_fitting_and_scoring_in_a_search():
    search = GridSearchCV(DeepFaceLIFT(**SMALL), {"second_level": ["svr"]}, cv=GroupKFold(2), error_score="raise")
    with sklearn.config_context(enable_metadata_routing=True):
        search.fit([frames[:, 1:] for frames in RECORDINGS], LABELS, groups=SUBJECTS, personal=LABELS)
    assert search.best_score_ > 0.7  # the frames are noise


def test_the_score_of_several_outputs_is_that_of_the_main_label():
    labels = np.column_stack([LABELS, np.where(SUBJECTS == 0, np.nan, -LABELS)])
    model = DeepFaceLIFT(**SMALL).fit(RECORDINGS, labels, SUBJECTS)
    expected = r2_score(LABELS, model.predict(RECORDINGS), sample_weight=SUBJECTS)
    assert model.score(RECORDINGS, labels, sample_weight=SUBJECTS) == expected > 0.7


def test_misvm_claims_two_classes():
    assert not get_tags(MISVM()).classifier_tags.multi_class


def test_one_against_the_rest_gives_misvm_more_classes():
    bags = np.array([frames[:3] for frames in RECORDINGS])
    assert OneVsRestClassifier(MISVM(C=10)).fit(bags, LABELS.astype(int)).score(bags, LABELS) > 0.9
