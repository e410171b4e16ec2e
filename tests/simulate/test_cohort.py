import numpy as np
import pytest
from numpy.testing import assert_array_equal

from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.recordings.readers import face_shape
from paintrace.simulate import simulate_cohort


def values(recording):
    return recording.blendshape_values if recording.points is None else recording.points


@pytest.mark.parametrize(
    ("features", "landmarks", "shape"),
    [
        ("2d", 66, (66, 2)),
        ("2d", 70, (70, 2)),
        ("3d", 68, (68, 3)),
        ("mesh", 68, (1220, 3)),
        ("blendshapes", 68, (52,)),
    ],
)
def test_shapes_and_axes(features, landmarks, shape):
    cohort = simulate_cohort(subjects=2, sequences=3, frames=(20, 30), features=features, landmarks=landmarks)
    assert cohort.subjects == ["s01"] * 3 + ["s02"] * 3
    assert len(set(cohort.sequences)) == 6
    for recording in cohort.recordings:
        assert 20 <= len(recording) <= 30
        assert values(recording).shape == (len(recording), *shape)
        if recording.points is not None:
            face = recording.points[0, list(recording.layout.face)]
            assert face[0, 0] < face[16, 0] and face[27, 1] < face[8, 1]
            assert shape[1] == 2 or face[30, 2] < face[0, 2]


def test_the_seed_decides_everything():
    first, again, other = (simulate_cohort(subjects=2, sequences=4, frames=9, seed=seed) for seed in (1, 1, 2))
    assert first.labels == again.labels != other.labels
    assert_array_equal(first.recordings[-1].points, again.recordings[-1].points)
    assert not np.allclose(first.recordings[-1].points, other.recordings[-1].points)


def test_without_signal_other_labels_give_the_very_same_recordings():
    one, other = (
        simulate_cohort(subjects=3, sequences=4, frames=(10, 40), signal=0, subject_spread=spread) for spread in (0, 5)
    )
    assert one.labels != other.labels
    for first, second in zip(one.recordings, other.recordings, strict=True):
        assert_array_equal(first.points, second.points)


def test_pain_shows_in_the_span_and_nowhere_else():
    shown, hidden = (
        simulate_cohort(subjects=2, sequences=4, frames=60, features="blendshapes", signal=signal, reference=True)
        for signal in (1, 0)
    )
    assert shown.references == [True, False, False, False, False] * 2
    sneer = BLENDSHAPE_NAMES.index("noseSneerLeft")
    for clip, (first, last) in enumerate(shown.spans):
        sneers, plain = (values(cohort.recordings[clip])[:, sneer] for cohort in (shown, hidden))
        above_the_floor = [frame for frame in range(first, last) if sneers[frame] > 0]
        assert np.flatnonzero(sneers - plain).tolist() == (above_the_floor if shown.labels[clip] else [])
        assert not (shown.references[clip] and shown.labels[clip])


@pytest.mark.parametrize("features", ["2d", "3d", "mesh"])
def test_brow_lowering_follows_the_label_across_subjects(features):
    cohort = simulate_cohort(subjects=10, sequences=6, frames=60, features=features)
    lowering = []
    for recording in cohort.recordings:
        face = recording.points[:, list(recording.layout.face)]
        gap = np.linalg.norm(face[:, 21] - face[:, 31], axis=1) / np.linalg.norm(face[:, 0] - face[:, 16], axis=1)
        lowering.append(np.median(gap) - gap.min())
    assert np.corrcoef(lowering, cohort.labels)[0, 1] > 0.7


@pytest.mark.parametrize(
    "keys",
    [
        {"subjects": 0},
        {"frames": (9, 5)},
        {"features": "4d"},
        {"landmarks": 5},
        {"signal": -1},
        {"seed": -1},
        {"fps": 0},
    ],
)
def test_bad_settings(keys):
    with pytest.raises(InputError, match=f"`{next(iter(keys))}` is"):
        simulate_cohort(**{"subjects": 2, "sequences": 2, "frames": 9} | keys)


@pytest.mark.parametrize("features", ["2d", "3d", "mesh"])
def test_readers_take_every_simulated_frame_for_a_face_the_right_way_round(features):
    cohort = simulate_cohort(subjects=200, sequences=1, frames=4, features=features, signal=3)
    for frame in np.concatenate([recording.points for recording in cohort.recordings]):
        assert face_shape.are_faces(frame[None])
        assert (face_shape.axis_signs(frame) == 1).all()
