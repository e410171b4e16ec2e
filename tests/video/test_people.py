"""With a second person in view, only the patient's points come out."""

import numpy as np
import pytest
from video.filming import errors, pictures_and_points, resized, write_video

from paintrace import read_recording
from paintrace.recordings.people import SEVERAL_FACES
from paintrace.video.tracker import Tracker

FRAMES = 45


@pytest.fixture
def scene(clips, speaker):
    """The patient on the left, and a smaller clinician on the right."""
    clinician = resized(pictures_and_points(clips / "lrwp9a.mpg")[0][:FRAMES], 280, 224)
    return np.concatenate([speaker[0][:FRAMES], np.pad(clinician, [(0, 0), (32, 32), (0, 0), (0, 0)])], axis=2)


def frames_with_the_patient(path, expected):
    points = Tracker().track(path).points
    found = np.flatnonzero(np.isfinite(points[:, 0, 0]))
    assert errors(points[found], expected[found]).max() < 0.015
    return found.tolist()


@pytest.mark.parametrize("patient_first", [True, False])
def test_the_smaller_face_never_stands_in_for_a_hidden_one(scene, speaker, tmp_path, patient_first):
    scene[10:35, :, :360] = 60
    expected = speaker[1].copy()
    if not patient_first:
        scene = np.roll(scene, 280, axis=2)
        expected[..., 0] += 280
    path = write_video(tmp_path / "a.mp4", scene)
    assert frames_with_the_patient(path, expected) == [*range(10), *range(35, FRAMES)]


def test_the_notes_say_who_was_followed_and_what_failed(scene, tmp_path):
    scene[3:5, :, :360] = 60
    recording = read_recording(write_video(tmp_path / "a.mp4", scene[:8]))
    assert np.flatnonzero(recording.filled).tolist() == [3, 4]
    assert SEVERAL_FACES in recording.notes
    assert any("face not found: 2" in note for note in recording.notes)


def test_somebody_who_enters_while_the_patient_is_hidden(scene, speaker, tmp_path):
    scene[:7, :, 360:] = 60
    scene[5:30, :, :360] = 60
    path = write_video(tmp_path / "a.mp4", scene[:34])
    assert frames_with_the_patient(path, speaker[1]) == [*range(5), *range(30, 34)]


def test_a_patient_who_is_missed_in_the_first_frame(scene, speaker, tmp_path):
    scene[0, :, :360] = 60
    assert frames_with_the_patient(write_video(tmp_path / "a.mp4", scene[:30]), speaker[1])[-25:] == [*range(5, 30)]


def test_a_larger_face_that_passes_by(clips, speaker, tmp_path):
    visitor = resized(pictures_and_points(clips / "lrwp9a.mpg")[0][:30], 540, 432)[:, 110:398, 90:450]
    visitor[:10] = visitor[20:] = 60
    path = write_video(tmp_path / "a.mp4", np.concatenate([speaker[0][:30], visitor], axis=2))
    assert frames_with_the_patient(path, speaker[1]) == [*range(30)]


def test_a_lone_patient_who_comes_back_elsewhere(speaker, tmp_path):
    pictures = np.pad(speaker[0][:24], [(0, 0), (0, 0), (0, 300), (0, 0)], constant_values=60)
    pictures[4:8] = 60
    pictures[8:] = np.roll(pictures[8:], 300, axis=2)
    expected = speaker[1].copy()
    expected[8:, :, 0] += 300
    path = write_video(tmp_path / "a.mp4", pictures)
    assert frames_with_the_patient(path, expected) == [*range(4), *range(8, 24)]
    assert Tracker().track(path).header.notes == []


def test_a_clinician_who_steps_into_the_hidden_patients_place(scene, speaker, tmp_path):
    scene[5:, :, :360] = 60
    for frame in range(8, 24):
        scene[frame] = np.roll(scene[frame], -min(30 * (frame - 7), 340), axis=1)
    assert frames_with_the_patient(write_video(tmp_path / "a.mp4", scene[:24]), speaker[1]) == [*range(5)]
