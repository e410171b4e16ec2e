import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import find_peaks

from paintrace.recordings.layouts import ARKIT1220, BLENDSHAPE_NAMES, BLENDSHAPES
from paintrace.simulate.design import Simulation
from paintrace.simulate.face import blend, blendshape_shifts, mirrored, neutral_face, posed_face
from paintrace.simulate.mesh import mesh_through


def test_neutral_face_is_symmetric_and_in_arkit_axes():
    face = neutral_face()
    assert_allclose(mirrored(face), face, atol=1e-12)
    assert face[36, 0] < 0 < face[45, 0]
    assert face[8, 1] < face[57, 1] < face[51, 1] < face[30, 1] < face[36, 1] < face[19, 1]
    assert face[:, 2].argmax() == 30
    assert 0.13 < np.ptp(face[:, 0]) < 0.15


def test_blendshapes_mirror_their_partners_and_all_but_the_tongue_move_something():
    shifts = blendshape_shifts()
    for index, partner in BLENDSHAPES.mirror.items():
        assert_allclose(mirrored(shifts[index]), shifts[partner], atol=1e-12)
    assert [name for name, shift in zip(BLENDSHAPE_NAMES, shifts, strict=True) if not shift.any()] == ["tongueOut"]


def test_a_left_wink_closes_the_left_eye_only():
    (face,) = posed_face(neutral_face(), blend(eyeBlinkLeft=1, eyeSquintLeft=1)[None])
    assert face[43, 1] == face[47, 1]
    assert face[37, 1] - face[41, 1] > 0.008


def test_pain_lowers_brows_narrows_eyes_and_raises_nose_and_lip():
    person = Simulation().person(0)
    rest, pain = posed_face(person.shape, np.array([person.resting, person.resting + person.pain_face]))
    rise = (pain - rest)[:, 1]
    assert (rise[[21, 22, 37, 44]] < -0.002).all()
    assert (rise[[41, 46, 31, 35, 50, 52]] > 0.001).all()


def test_mesh_carries_the_landmarks_at_arkit_indices():
    points = posed_face(Simulation().person(1).shape, blend(jawOpen=1)[None])
    mesh = mesh_through(points)
    assert mesh.shape == (1, 1220, 3)
    assert_allclose(mesh[:, list(ARKIT1220.face)], points[:, :68], atol=1e-7)


def test_faces_differ_about_as_much_as_scanned_ones(shared_data):
    scans = np.load(shared_data / "ict" / "faces.npz")
    weights = np.random.default_rng(0).normal(size=(300, len(scans["identities"])))
    scanned = (scans["neutral"] + np.tensordot(weights, scans["identities"], axes=1)) / 100
    simulated = np.array([Simulation().person(subject).shape for subject in range(300)])
    # The widths of the eyes, jaw, nose and mouth, then the heights of the face, lips, brow and eye.
    for one, other in [(36, 45), (0, 16), (31, 35), (48, 54), (27, 8), (51, 57), (19, 37), (37, 41)]:
        ours, theirs = (np.linalg.norm(faces[:, one] - faces[:, other], axis=1).std() for faces in (simulated, scanned))
        assert 2 / 3 < ours / theirs < 3 / 2


def test_heads_are_turned_and_people_talk_without_pain():
    clips = [Simulation().film(subject, 1, 0, 240, 30)[0] for subject in range(100)]
    yaws = np.degrees([np.arcsin(clip.rotations[0, 0, 2]) for clip in clips])
    assert yaws.std() == pytest.approx(12, abs=2)
    syllables = []
    for clip in clips:
        gap = clip.points[:, 62, 1] - clip.points[:, 66, 1]
        syllables.append(len(find_peaks(gap, prominence=0.002)[0]))
    assert 0.3 < np.mean(np.array(syllables) >= 4) < 0.8
