import numpy as np

from paintrace.methods.frames.features import frame_features
from paintrace.recordings.recording import Recording


def features_of(**content):
    return frame_features(Recording(times=np.arange(4) / 30, fps=30, filled=np.zeros(4, bool), **content))


def random(*shape):
    return np.random.default_rng(0).random(shape)


def test_2d_points_are_scaled_to_each_frames_box_and_followed_by_confidences():
    points, confidences = 500 * random(4, 70, 2), random(4, 70)
    features = features_of(points=points, confidences=confidences)
    assert (features.shape, features.dtype) == ((4, 210), np.float32)
    for frame, row in zip(points, features, strict=True):
        for axis in (0, 1):
            expected = np.interp(frame[:, axis], [frame[:, axis].min(), frame[:, axis].max()], [0, 1])
            np.testing.assert_allclose(row[axis:140:2], expected, atol=1e-6)
    np.testing.assert_allclose(features[:, 140:], confidences, atol=1e-6)
    assert features_of(points=points).shape == (4, 140)


def test_a_box_without_extent_gives_zeros():
    np.testing.assert_array_equal(features_of(points=np.ones((4, 68, 2))), 0)


def test_3d_points_lose_the_heads_position():
    points = random(4, 68, 3)
    moved = features_of(points=points + 600 * random(4, 1, 3))
    np.testing.assert_allclose(moved.reshape(4, 68, 3), points - points.mean(1, keepdims=True), atol=1e-6)


def test_meshes_and_blendshapes_are_used_as_they_are():
    mesh, shapes = random(4, 1220, 3).astype(np.float32), random(4, 52).astype(np.float32)
    np.testing.assert_array_equal(features_of(points=mesh), mesh.reshape(4, 3660))
    np.testing.assert_array_equal(features_of(blendshape_values=shapes), shapes)


def test_action_units_serve_if_there_is_nothing_else():
    values = np.array([[1.0, 2.0], [3.0, 4.0]])
    recording = Recording(
        np.arange(2) / 30, 30, np.zeros(2, bool), action_unit_values=values, action_unit_names=("AU04", "AU06")
    )
    features = frame_features(recording)
    np.testing.assert_allclose(features[:, features.any(axis=0)], values / 5, rtol=1e-6)  # shares of the full scale
