from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from paintrace import Recording, facial_actions, read_recording
from paintrace.recordings.from_arrays import recordings_of
from paintrace.recordings.layouts import IBUG68, POINT_LAYOUTS
from paintrace.simulate import simulate_cohort
from paintrace.simulate.face import blend, neutral_face, posed_face
from paintrace.trajectories.description import describe
from paintrace.trajectories.measures import TITLES

RAMP = np.r_[np.zeros(15), np.linspace(0, 1, 10), np.ones(25)]
OWN_MEASURES = {
    "browDown": "brow_lowering",
    "browOuterUp": "outer_brow_raising",
    "eyeBlink": "eye_closure",
    "eyeSquint": "lid_tightening",
    "cheekSquint": "lid_tightening",
    "noseSneer": "nose_wrinkling",
    "mouthUpperUp": "upper_lip_raising",
    "mouthSmile": "lip_corner_raising",
    "mouthStretch": "mouth_widening",
    "jawOpen": "mouth_opening",
}
WINCE = ("browDown", "cheekSquint", "eyeSquint", "noseSneer", "mouthUpperUp")


def recorded(values, fps=30):
    return recordings_of([values], fps)[0]


def change(values):
    actions = facial_actions(recorded(values))
    return actions.iloc[-1] - actions.iloc[0]


def filmed(faces, yaw=0.0, pitch=0.0):
    """Faces with y up, in the camera's axes."""
    angles = np.column_stack(np.broadcast_arrays(yaw, pitch, RAMP)[:2])
    return faces @ Rotation.from_euler("yx", angles, degrees=True).as_matrix().mT * [1, -1, -1]


@pytest.fixture(scope="module")
def clip():
    return simulate_cohort(subjects=1, sequences=3, frames=90, seed=7).recordings[2]


@pytest.mark.parametrize("shape", OWN_MEASURES)
def test_each_expression_moves_its_measure_in_every_layout(shape):
    weights = RAMP[:, None] * blend(**{shape: 1})
    face, forms = filmed(posed_face(neutral_face(), weights), yaw=15), [weights]
    for layout in POINT_LAYOUTS.values():
        points = np.zeros((len(RAMP), layout.size, 3))
        points[:, list(layout.standard.values())] = face[:, list(layout.standard)]
        forms += [points, points[..., :2]]
    for values in forms:
        moved = change(values)
        assert list(moved.index) == list(TITLES)
        assert 0.4 < moved[OWN_MEASURES[shape]] < 1.6


@pytest.mark.parametrize("dimensions", [2, 3])
def test_scanned_faces_at_any_angle(shared_data, dimensions):
    model, rng = dict(np.load(shared_data / "ict" / "faces.npz")), np.random.default_rng(5)

    def shifts(*names):
        chosen = [each.split("_")[0] in names for each in model["names"]]
        return RAMP[:, None, None] * model["expressions"][chosen].sum(axis=0)

    for _ in range(20):
        face = model["neutral"] + np.tensordot(rng.normal(size=100), model["identities"], 1) + shifts()
        yaw, side = rng.uniform(-25, 25), rng.choice([-1, 1])
        for shape, measure in OWN_MEASURES.items():
            assert change(filmed(face + shifts(shape), yaw)[..., :dimensions])[measure] > 0.3
        wince = change(filmed(face + shifts(*WINCE), yaw)[..., :dimensions])["pain_index"]
        for still in (filmed(face, yaw=20 * side * RAMP), filmed(face, yaw, pitch=10 * side * RAMP)):
            assert abs(change(still[..., :dimensions])["pain_index"]) < 0.1 * wince


def test_head_movement_is_in_degrees_a_second():
    face = filmed(neutral_face()[None, :68], yaw=np.linspace(-20, 20, len(RAMP)))
    for points in (face, face[..., :2]):
        assert facial_actions(recorded(points))["head_movement"].iloc[25] == pytest.approx(40 * 30 / 49, rel=0.2)


def test_size_place_roll_and_mirroring_change_nothing(clip):
    mirror, roll = [IBUG68.mirror[point] for point in range(68)], np.array([[0.28, 0.96], [-0.96, 0.28]])
    expected = describe(clip).statistics
    for points in (clip.points / 3 + 70, clip.points @ roll, clip.points[:, mirror] * [-1, 1], clip.points * [-1, 1]):
        np.testing.assert_allclose(describe(replace(clip, points=points)).statistics, expected, atol=1e-3)


def test_any_axes_will_do_in_3d():
    clip = simulate_cohort(subjects=1, sequences=1, frames=40, features="3d").recordings[0]
    for seed, handedness in enumerate([1, -1, 1, -1]):
        points = handedness * clip.points @ Rotation.random(random_state=seed).as_matrix() / 1000
        np.testing.assert_allclose(
            describe(replace(clip, points=points)).statistics, describe(clip).statistics, atol=1e-3
        )


def test_actions_follow_seconds_and_resist_jitter(clip):
    actions = facial_actions(clip).drop(columns="head_movement")
    jitter = np.random.default_rng(0).normal(0, 0.003 * np.ptp(clip.points[0, :, 0]), clip.points.shape)
    assert (facial_actions(recorded(clip.points[::2], 15)) - actions).abs().mean().max() < 0.05
    assert (facial_actions(recorded(clip.points + jitter)) - actions).abs().mean().max() < 0.06


def test_the_index_counts_closed_eyes_but_not_blinks():
    weights = np.zeros((120, 1))
    weights[20:26] = weights[60:100] = 1
    actions = facial_actions(recorded(weights * blend(eyeBlink=1)))
    assert actions["eye_closure"].iloc[23] > 0.7
    assert actions["pain_index"].iloc[23] < 0.05 < 0.45 < actions["pain_index"].iloc[80]


def test_points_that_are_no_face_still_give_numbers():
    for points in (np.zeros((9, 68, 2)), np.zeros((9, 68, 3)), np.random.default_rng(0).normal(size=(9, 68, 2))):
        assert np.isfinite(facial_actions(recorded(points))).all(axis=None)


def test_pspi_follows_its_formula_and_needs_no_points():
    units = {"AU04": 2, "AU06": 1, "AU07": 3, "AU09": 0.5, "AU10": 0.25, "AU45": 5 * (RAMP > 0.5)}
    values = np.column_stack(np.broadcast_arrays(*units.values())).astype(float)
    values[3:6, -1] = 5  # a blink
    recording = Recording(np.arange(50) / 30, 30, np.zeros(50, bool), action_unit_values=values)
    actions = facial_actions(replace(recording, action_unit_names=tuple(units), tracker="OpenFace"))
    assert actions["pspi"].iloc[[4, -1]].tolist() == [5.5, 6.5]
    np.testing.assert_allclose(actions["brow_lowering"], 0.4)
    assert actions["jaw_dropping"].isna().all()
    assert "pspi" not in facial_actions(replace(recording, action_unit_names=("AU01", *list(units)[1:])))


def test_measures_follow_openfaces_action_units(shared_data):
    paths = sorted((shared_data / "ravdess" / "clips").glob("*-01.csv.gz"))[::3]
    tables = [facial_actions(read_recording(path)) for path in paths]
    for measure, unit in [("mouth_opening", "AU25"), ("upper_lip_raising", "AU10"), ("lid_tightening", "AU06")]:
        both = np.vstack([table[[measure, unit]] for table in tables])
        assert np.corrcoef(both.T)[0, 1] > 0.7


def test_own_regions_leave_the_rest_of_the_face_out(clip):
    rises = dict(zip(TITLES, describe(clip, {"brows": ["17-26"], "lids": ["36-47"]}).rises, strict=True))
    assert np.isnan([rises["mouth_opening"], rises["nose_wrinkling"]]).all()
    assert np.isfinite([rises["brow_lowering"], rises["eye_closure"], rises["pain_index"]]).all()
