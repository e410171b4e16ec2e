import tracemalloc

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.neural_network import MLPRegressor

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.first_level import score_frames, train_first_level, training_set
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings

SMALL = DeepFaceLIFTSettings(
    layers=[32, 32, 10, 32], dropout=0, epochs=30, frames_per_epoch=1000, batch_size=50, learning_rate=0.003
)
BRIEF = replace(SMALL, epochs=2, frames_per_epoch=130, dropout=0.5)


def cohort(count, seed=0):
    """Recordings of unequal length, and the point that each one's frames scatter around."""
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((count, 4))
    return [rng.normal(centre, 0.05, (rng.integers(1, 9), 4)).astype(np.float32) for centre in centres], centres


def mean_scores(model, recordings, personal=None):
    return np.array([scores.mean(axis=0) for scores in score_frames(model, recordings, personal)])


def test_without_dropout_it_fits_as_well_as_scikit_learn():
    frames = np.random.default_rng(0).standard_normal((2000, 6), np.float32)
    labels = np.sin(2 * frames[:, 0]) + frames[:, 1] * frames[:, 2] / 2
    training, ours, theirs = training_set(frames[:1000, None], labels[:1000]), [], []
    for seed in range(3):
        ours.append(score_frames(train_first_level(training, SMALL, seed), [frames[1000:]])[0][:, 0])
        other = MLPRegressor(hidden_layer_sizes=SMALL.layers, alpha=0, batch_size=50, learning_rate_init=0.003)
        other.set_params(random_state=np.random.RandomState(seed))
        for _ in range(SMALL.epochs):
            other.partial_fit(frames[:1000], labels[:1000])
        theirs.append(other.predict(frames[1000:]))
    our_error, their_error = (np.mean((np.array(scores) - labels[1000:]) ** 2) for scores in (ours, theirs))
    assert our_error < 1.15 * their_error < 0.2 * labels.var()


def test_extra_outputs_are_learnt_in_their_own_units_despite_gaps():
    (recordings, centres), (unseen, truth) = cohort(300), cohort(50, seed=1)
    labels = centres[:, :2] * [1, 1000] + [0, 5000]
    labels[::2, 1] = np.nan
    scores = mean_scores(train_first_level(training_set(recordings, labels), SMALL, 0), unseen)
    assert (np.abs((scores - [0, 5000]) / [1, 1000] - truth[:, :2]).mean(axis=0) < 0.1).all()


def test_personal_features_reach_the_network():
    (recordings, centres), (unseen, truth) = cohort(300), cohort(50, seed=1)
    ages = np.random.default_rng(2).uniform(20, 80, 300)
    model = train_first_level(training_set(recordings, centres[:, 0] + ages / 10, ages), SMALL, 0)
    assert np.abs(mean_scores(model, unseen, ages[:50])[:, 0] - truth[:, 0] - ages[:50] / 10).mean() < 0.2
    with pytest.raises(InputError, match="trained with 1 personal features, not 0"):
        score_frames(model, unseen)


def test_the_result_depends_only_on_the_training_recordings_and_the_seed():
    recordings, centres = cohort(20)
    alone = training_set(recordings[5:], centres[5:, 0])
    among_others = training_set(recordings, centres[:, 0]).subset(np.arange(20) >= 5)
    first, same, reseeded = (
        train_first_level(training, BRIEF, seed).network.parameters
        for training, seed in [(alone, 1), (among_others, 1), (alone, 2)]
    )
    assert first.dtype == np.float32
    np.testing.assert_array_equal(first, same)
    assert not np.allclose(first, reseeded)


def test_memory_maps_are_not_copied(tmp_path):
    np.save(tmp_path / "frames.npy", np.random.default_rng(0).standard_normal((40_000, 64), np.float32))
    mapped = np.load(tmp_path / "frames.npy", mmap_mode="r")

    def fit_and_score():
        model = train_first_level(training_set(np.split(mapped, 2), [0, 1]), BRIEF, 0)
        return model, score_frames(model, [mapped])[0]

    fit_and_score()  # compiling allocates too
    tracemalloc.start()
    model, scores = fit_and_score()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mapped.nbytes / 4
    np.testing.assert_allclose(scores[-3:], score_frames(model, [mapped[-3:]])[0], atol=1e-6)


def test_equal_labels_are_predicted_exactly():
    recordings, _ = cohort(5)
    model = train_first_level(training_set(recordings, [3] * 5), BRIEF, 0)
    np.testing.assert_array_equal(mean_scores(model, recordings), 3)


def test_a_network_that_died_is_reported():
    recordings, centres = cohort(50)
    with pytest.warns(UserWarning, match="one score"):
        train_first_level(training_set(recordings, centres[:, 0]), replace(SMALL, learning_rate=1), 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"recordings": []}, "no recordings"),
        ({"recordings": [np.eye(2), np.empty((0, 2))]}, "at least one frame"),
        ({"recordings": [np.eye(2), np.eye(3)]}, "3 features, not 2"),
        ({"recordings": [np.ones((2, 2))] * 2}, "frames are identical"),
        ({"labels": [1]}, "a row for each of 2"),
        ({"labels": [1, np.nan]}, "needs a main label"),
        ({"labels": [[1, np.nan], [2, np.nan]]}, "extra label is missing"),
        ({"personal": [40, np.nan]}, "personal feature is missing"),
        ({"personal": ["f", "m"]}, "array of numbers"),
    ],
)
def test_unusable_input_is_explained(change, message):
    with pytest.raises(InputError, match=message):
        train_first_level(training_set(**{"recordings": [np.eye(2)] * 2, "labels": [0, 1], **change}), BRIEF, 0)
