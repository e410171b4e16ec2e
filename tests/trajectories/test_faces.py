import numpy as np
import pytest

from paintrace import Recording
from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, IBUG68, POINT_LAYOUTS
from paintrace.simulate import simulate_cohort
from paintrace.trajectories.aligned import aligned, resampled, summary
from paintrace.trajectories.faces import Face, face_of, gram_frames, mirrored
from paintrace.trajectories.regions import used_points


def clip(features="2d", **keys):
    return simulate_cohort(subjects=1, sequences=1, frames=20, features=features, **keys).recordings[0]


def with_points(points, times=None):
    return Recording(np.arange(len(points)) / 30 if times is None else times, 30, np.zeros(len(points), bool), points)


@pytest.mark.parametrize("layout", POINT_LAYOUTS.values(), ids=lambda layout: layout.name)
def test_mirroring_turns_a_left_wink_into_a_right_wink(layout):
    standard = clip("3d", landmarks=70, signal=0).points[:1].copy()
    standard[0, [43, 44]] = standard[0, [47, 46]]  # the left lid falls
    points = np.zeros((1, layout.size, 3))
    points[:, list(layout.standard.values())] = standard[:, list(layout.standard)]
    indices, used = used_points(layout)
    face = face_of(with_points(points), indices)
    image = mirrored(face, used)

    def openings(face):
        at = face.points[0, [used.standard[n] for n in (37, 41, 44, 46)]]
        assert at[0, 0] < at[2, 0]  # the right eye stays on the image's left
        return [np.linalg.norm(at[0] - at[1]) > 1e-4, np.linalg.norm(at[2] - at[3]) > 1e-4]

    assert (openings(face), openings(image)) == ([True, False], [False, True])
    np.testing.assert_array_equal(mirrored(image, used).points, face.points)


def test_mirroring_blendshapes():
    values = np.array([[name in ("eyeBlinkLeft", "jawLeft", "jawOpen") for name in BLENDSHAPE_NAMES]], float)
    image = mirrored(Face(values[..., None], np.zeros(1)), BLENDSHAPES)
    assert {BLENDSHAPE_NAMES[i] for i in np.flatnonzero(image.points)} == {"eyeBlinkRight", "jawRight", "jawOpen"}


@pytest.mark.parametrize("features", ["2d", "3d"])
def test_position_size_and_tilt_do_not_matter(features):
    points = clip(features).points
    turn = np.eye(points.shape[2])
    turn[:2, :2] = [[0.8, 0.6], [-0.6, 0.8]]
    faces = [face_of(with_points(each), range(68)) for each in (points, 7 * points @ turn + 100)]
    np.testing.assert_allclose(faces[0].points @ turn, faces[1].points, atol=1e-6)
    np.testing.assert_allclose(*(aligned(face, IBUG68) for face in faces), atol=1e-6)


def test_a_tracking_gap_is_no_movement():
    points = np.repeat(clip().points[[0, 10]], 10, axis=0)
    face = face_of(with_points(points, np.r_[0:10, 50:60] / 30), range(68))
    for step, frames in ((1, 18), (2, 8), (4, 3)):
        trajectory = gram_frames(face, range(17), step)
        assert len(trajectory) == frames
        assert not trajectory[:, 17:].any()
    np.testing.assert_allclose(summary(aligned(face, IBUG68), face.stretches)[2], 0, atol=1e-12)


@pytest.mark.parametrize("frames", [5, 32, 77])
def test_resampling_takes_the_mean_of_each_span(frames):
    points = np.random.default_rng(0).normal(size=(frames, 3, 2))
    np.testing.assert_allclose(
        resampled(points, 32), np.repeat(points, 32, axis=0).reshape(32, frames, 3, 2).mean(axis=1)
    )
