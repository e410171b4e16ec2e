import numpy as np
from numpy.testing import assert_allclose
from readers import written as w

from paintrace.recordings.readers import read_recording

SUBJECT = w.moving_face(20, 70)
BYSTANDER = SUBJECT * 0.6 + [500, 0]


def read_crowd(folder, frames):
    return read_recording(w.write_openpose(folder, [list(map(w.with_confidence, faces)) for faces in frames]))


def test_two_people_who_swap_places_in_the_list(tmp_path):
    frames = [[BYSTANDER[n], SUBJECT[n]][:: 1 if n % 3 == 0 else -1] for n in range(20)]
    assert_allclose(read_crowd(tmp_path, frames).points, SUBJECT)


def test_a_bystander_who_comes_closer_does_not_take_over(tmp_path):
    centre = BYSTANDER.mean(axis=(0, 1))
    frames = [[centre + (BYSTANDER[n] - centre) * 1.08**n, SUBJECT[n]] for n in range(20)]
    assert_allclose(read_crowd(tmp_path, frames).points, SUBJECT)


def test_a_bystander_does_not_stand_in_for_a_lost_subject(tmp_path):
    frames = [[BYSTANDER[n]] if n in (0, 8, 9) else [BYSTANDER[n], SUBJECT[n]] for n in range(20)]
    recording = read_crowd(tmp_path, frames)
    assert_allclose(recording.points, SUBJECT[1:])
    assert np.flatnonzero(recording.filled).tolist() == [7, 8]


def test_a_large_unsure_face_is_not_chosen(tmp_path):
    frames = [[w.with_confidence(face * 3, 0.05), w.with_confidence(face)] for face in SUBJECT]
    assert_allclose(read_recording(w.write_openpose(tmp_path, frames)).points, SUBJECT)


def test_a_face_id_that_changes(tmp_path):
    alone = w.write_openface(tmp_path / "alone.csv", SUBJECT, face_id=np.repeat([1, 4], 10))
    pairs = np.stack([BYSTANDER, SUBJECT], axis=1).reshape(40, 70, 2)
    ids = np.r_[[1, 2] * 10, [2, 3] * 10]
    crowd = w.write_openface(tmp_path / "crowd.csv", pairs, face_id=ids, frame=np.arange(40) // 2 + 1)
    for path in (alone, crowd):
        assert_allclose(read_recording(path).points, SUBJECT[:, :68], atol=1e-4)
