import numpy as np
import pytest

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


def literal_edges(frames, segments):
    """Remove the edge whose two segments are cheapest to merge, until few enough are left."""

    def cost(position):
        start, middle, end = edges[position - 1 : position + 2]
        a, b = frames[start:middle].astype(float), frames[middle:end].astype(float)
        return len(a) * len(b) / (len(a) + len(b)) * np.sum((a.mean(axis=0) - b.mean(axis=0)) ** 2)

    edges = list(range(len(frames) + 1))
    while len(edges) > segments + 1:
        del edges[min(range(1, len(edges) - 1), key=cost)]
    return edges


@pytest.mark.parametrize("kind", ["noise", "drift"])
@pytest.mark.parametrize("segments", [1, 2, 30, 59])
def test_segments_equal_a_literal_merge_of_neighbours(kind, segments):
    frames = clip(kind)[:60]
    np.testing.assert_array_equal(ward_segments(frames, segments), literal_edges(frames, segments))


@pytest.mark.parametrize("kind", ["held frames", "still"])
def test_repeated_frames_still_give_as_many_segments_as_were_asked_for(kind):
    edges = ward_segments(clip(kind), 30)
    assert len(set(edges)) == 31
    assert all(np.ptp(segment, axis=0).max() == 0 for segment in np.split(clip(kind), edges[1:-1]))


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
