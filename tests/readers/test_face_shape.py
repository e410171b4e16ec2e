"""Every recording must be a face, and keeps its true proportions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from readers import written as w
from scipy.spatial.transform import Rotation

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording
from paintrace.recordings.readers.face_shape import are_faces

POINTS = w.moving_face(6, 70)
SCRAMBLES = {
    "noise": lambda p: np.random.default_rng(0).uniform(1, 500, p.shape),
    "interleaved under a header of blocks": lambda p: p.reshape(6, p.shape[2], -1).transpose(0, 2, 1),
    "blocks under an interleaved header": lambda p: p.transpose(0, 2, 1).reshape(p.shape),
    "sorted as text": lambda p: p[:, sorted(range(p.shape[1]), key=str)],
    "one column late": lambda p: np.roll(p.reshape(6, -1), 1, axis=1).reshape(p.shape),
    "one point late": lambda p: np.roll(p, 1, axis=1),
}


@pytest.mark.parametrize("scramble", SCRAMBLES)
@pytest.mark.parametrize("storage", ["wide", "mesh", "openface", "openpose", "pts"])
def test_scrambled_points_are_refused_in_every_format(tmp_path, storage, scramble):
    scrambled = SCRAMBLES[scramble]
    path = {
        "wide": lambda: w.write_wide(tmp_path / "a.csv", scrambled(POINTS)),
        "mesh": lambda: w.write_wide(tmp_path / "a.csv", scrambled(w.moving_face(6, 478, 3) / 640)),
        "openface": lambda: w.write_openface(tmp_path / "a.csv", scrambled(POINTS[:, :68])),
        "openpose": lambda: w.write_openpose(tmp_path, w.one_person(scrambled(POINTS))),
        "pts": lambda: w.write_pts(tmp_path / "pts", scrambled(POINTS)),
    }[storage]()
    with pytest.raises(InputError, match="form no face"):
        read_recording(path)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_turned_faces_are_faces(dimensions):
    rng = np.random.default_rng(0)
    for yaw, pitch, roll in rng.uniform([-60, -45, -180], [60, 45, 180], (200, 3)):
        turned = Rotation.from_euler("yxz", [yaw, pitch, roll], degrees=True).apply(w.face() + rng.normal(size=(68, 3)))
        assert are_faces(turned[None, :, :dimensions] * rng.uniform(1e-3, 10))


def test_scanned_faces_turned_by_45_degrees_are_faces(shared_data):
    model, rng = np.load(shared_data / "ict" / "faces.npz"), np.random.default_rng(0)
    faces = model["neutral"] + np.tensordot(rng.normal(size=(55, 100)), model["identities"], 1) + model["expressions"]
    for angles in ([45, 0, 0], [-45, 0, 0], [0, 45, 0], [0, -45, 0], [0, 0, 45]):
        turned = faces @ Rotation.from_euler("yxz", angles, degrees=True).as_matrix()
        assert all(are_faces(face[None, :, :2]) for face in turned)


@pytest.mark.parametrize("shift", [(-320, -240, 0), (0, -260, 0), (-330, 0, 0)], ids=["centred", "top", "left"])
def test_image_size_is_applied_wherever_the_face_lies(tmp_path, shift):
    mesh = w.moving_face(3, 478, 3) + shift
    np.save(tmp_path / "a.npy", mesh / [640, 480, 640])
    assert_allclose(read_recording(tmp_path / "a.npy", image_size=(640, 480)).points, mesh, atol=1e-3)
    if 0 in shift[:2]:
        with pytest.raises(InputError, match="image_size"):
            read_recording(tmp_path / "a.npy")


@pytest.mark.parametrize("size", [(640, 480), (1920, 1080), (480, 640), (720, 1280)])
@pytest.mark.parametrize("mode", [3, 4, 5, 6])
def test_every_keypoint_scale_gives_true_proportions(tmp_path, mode, size):
    unit = POINTS / (np.array(size) - 1 if mode < 5 else max(size) - 1)
    folder = w.write_openpose(tmp_path, w.one_person(unit if mode in (3, 5) else 2 * unit - 1))
    with pytest.raises(InputError, match=r"For 5 or 6.*\[1, 1\]"):
        read_recording(folder)
    assert_allclose(read_recording(folder, image_size=size).points, POINTS)
    assert_allclose(read_recording(folder, image_size=(1, 1)).points, unit)
