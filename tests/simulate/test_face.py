import numpy as np
from numpy.testing import assert_allclose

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
