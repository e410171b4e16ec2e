import numpy as np
import pytest
from scipy.sparse import eye
from sklearn.cluster import AgglomerativeClustering

from paintrace.errors import InputError
from paintrace.methods.misvm.bags import bag_frames, ward_segments

SAMPLINGS = ["cluster", "random", "uniform"]


def clip(kind):
    noise = np.random.default_rng(0).standard_normal((150, 9), np.float32)
    return {
        "noise": noise,
        "drift": 1000 + noise.cumsum(axis=0),
        "held frames": noise[:15].repeat(10, axis=0),
        "still": np.ones_like(noise),
    }[kind]


@pytest.mark.parametrize("kind", ["noise", "drift", "held frames", "still"])
@pytest.mark.parametrize("segments", [1, 2, 30, 149])
def test_segments_equal_scikit_learns_ward_clusters(kind, segments):
    chain = eye(150, k=1) + eye(150, k=-1)
    clusters = AgglomerativeClustering(segments, connectivity=chain).fit_predict(clip(kind))
    expected = [0, *(np.flatnonzero(np.diff(clusters)) + 1), 150]
    np.testing.assert_array_equal(ward_segments(clip(kind), segments), expected)


def test_centres_stand_for_their_segments():
    frames = np.repeat([0.0, 5, 0], [21, 3, 6])[:, None]
    assert bag_frames(frames, 3, "cluster").tolist() == [10, 22, 27]
    assert bag_frames(frames, 3, "uniform").tolist() == [5, 15, 25]
    assert frames.sum() == 15


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize("length", [1, 29, 30, 31, 150])
def test_bags_hold_distinct_frames_in_order_and_short_clips_give_all(sampling, length):
    chosen = bag_frames(clip("drift")[:length], 30, sampling)
    assert len(chosen) == min(length, 30)
    assert (np.diff([-1, *chosen, length]) > 0).all()


def test_random_bags_follow_the_seed():
    first, same, other = (bag_frames(clip("noise"), 30, "random", seed).tolist() for seed in (1, 1, [1, 2]))
    assert first == same != other


@pytest.mark.parametrize(
    ("frames", "size", "sampling", "message"),
    [
        (np.eye(5), 0, "uniform", "at least one frame"),
        (np.eye(5), 2, "evenly", "must be one of"),
        (np.full((5, 2), np.nan), 2, "cluster", "NaN or infinite"),
    ],
)
def test_unusable_input_is_explained(frames, size, sampling, message):
    with pytest.raises(InputError, match=message):
        bag_frames(frames, size, sampling)
