"""Windows, reasons, flags, trackers and frame rates."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from paintrace import InputError, RecommendedRegressor
from paintrace.methods.recommended.windows import windows_of
from paintrace.recommended.predict import score_samples
from paintrace.recordings.from_arrays import recordings_of
from paintrace.recordings.sample import Sample
from paintrace.simulate import simulate_cohort
from paintrace.simulate.face import blend, neutral_face, posed_face

FRAMES = 60


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(subjects=16, sequences=4, frames=FRAMES, seed=21)


@pytest.fixture(scope="module")
def model(cohort):
    return trained(cohort, cohort.recordings)


def trained(cohort, recordings, **parameters):
    return RecommendedRegressor(**parameters).fit(recordings, cohort.labels, cohort.subjects).model_


def scored(model, folder, points, fps=30, **options):
    np.save(folder / "new.npy", points)
    return pd.DataFrame(score_samples(model, [Sample("new", "", (str(folder / "new.npy"),), fps=fps)], **options))


def acted(strengths, frames_wide=10, **shapes):
    """A clip for each strength, one after another, whose expression peaks 1.2 s in."""
    bump = np.exp(-(((np.arange(FRAMES) - 36) / frames_wide) ** 2))
    weights = np.outer(strengths, bump).reshape(-1, 1) * blend(**shapes)
    points = posed_face(neutral_face(), weights)[:, :68, :2] * [2000, -2000] + 500
    return points + np.random.default_rng(0).normal(0, 0.3, points.shape)


def wincing(strengths, frames_wide=10):
    return acted(strengths, frames_wide, browDown=1, cheekSquint=0.8, eyeSquint=0.8, noseSneer=0.6, mouthUpperUp=0.5)


def is_flagged(model, recording):
    return model.scores([{"": recording}], (), map)[""].unfamiliar


def test_a_long_recording_is_scored_in_windows_by_default(model, tmp_path):
    points = wincing([0, 0, 1, 1, 0, 0])
    rows = scored(model, tmp_path, points)
    assert (rows["start"].tolist(), rows["end"].tolist()) == ([0, 2, 4, 6, 8, 10], [2, 4, 6, 8, 10, 12])
    assert rows["prediction"][[2, 3]].min() > rows["prediction"].drop([2, 3]).max() + 3.5
    assert scored(model, tmp_path, points[120:180])["prediction"].item() == pytest.approx(rows["prediction"][2])
    assert model.predict(recordings_of([points], 30)).item() == pytest.approx(rows["prediction"].max(), abs=1e-3)
    assert scored(model, tmp_path, points, window=5)["end"].tolist() == [5, 12]
    with pytest.raises(InputError, match=r"windows of 0\.1 s"):
        scored(model, tmp_path, points, window=0.1)


def test_a_grimace_that_outlasts_its_windows_still_counts(model, tmp_path):
    rows = scored(model, tmp_path, wincing([0, 0, 0, 1, 1, 1, 0, 0], frames_wide=np.inf))
    assert rows["prediction"][3:6].min() > rows["prediction"].drop([3, 4, 5]).max() + 3.5
    assert "Brow lowering" in rows["reasons"][4]


def test_windows_hold_each_tracked_frame_once_and_skip_gaps():
    rng = np.random.default_rng(0)
    for seconds in rng.uniform(0.3, 12, 20):
        recording = recordings_of([np.zeros((rng.integers(20, 300), 52))], rng.uniform(20, 60))[0]
        frames = [window.recording.times for window in windows_of(recording, seconds) if len(window.recording) > 5]
        kept = np.concatenate(frames)
        np.testing.assert_array_equal(kept, recording.times[: len(kept)])
        assert len(recording) - len(kept) <= 5
    values = np.zeros((300, 52))
    values[65:178] = np.nan
    assert [window.start for window in windows_of(recordings_of([values], 30)[0], 2)] == [0, 6, 8]


def test_a_calibrated_model_measures_windows_from_their_mean(cohort, tmp_path):
    model = trained(cohort, cohort.recordings, calibration="subject")
    assert scored(model, tmp_path, wincing([0, 1, 0]))["prediction"].argmax() == 1
    with pytest.raises(InputError, match="has one recording"):
        scored(model, tmp_path, wincing([1]))


def test_reasons_name_the_action_and_its_time(model, tmp_path):
    rows = scored(model, tmp_path, acted([0, 1.5, 0.3], noseSneer=1))
    assert rows["reasons"][0] == ""
    assert rows["strongest_action"][1:].tolist() == ["nose_wrinkling"] * 2
    np.testing.assert_allclose(rows["strongest_at"][1:], [3.2, 5.2], atol=0.1)
    assert rows["strongest_percentile"][1] > 95 > rows["strongest_percentile"][2]
    assert rows["reasons"][1].startswith("Nose wrinkling 1.")


def test_a_poor_training_clip_does_not_switch_the_flag_off(cohort):
    rng, face = np.random.default_rng(0), cohort.recordings[0]
    noise = [replace(face, points=rng.normal(500, 100, face.points.shape)) for _ in range(3)]
    shaky = [replace(face, points=face.points + rng.normal(0, 8, face.points.shape)) for _ in range(2)]
    model = trained(cohort, [noise[0], shaky[0], *cohort.recordings[2:]])
    assert all(is_flagged(model, recording) for recording in [*noise, *shaky])
    new = simulate_cohort(subjects=30, sequences=2, frames=FRAMES, seed=22).recordings
    assert np.mean([is_flagged(model, recording) for recording in new]) <= 0.05
    with pytest.warns(UserWarning, match=r"recordings\[1\]"):
        model.predict([new[0], noise[1]])


def test_a_poor_reference_flags_what_is_measured_from_it(cohort):
    model, face = trained(cohort, cohort.recordings, calibration="subject"), cohort.recordings[0]
    shaky = replace(face, points=face.points + np.random.default_rng(0).normal(0, 8, face.points.shape))
    assert not model.scores([{"a": face}, {"b": cohort.recordings[1]}], (), map)["a"].unfamiliar
    assert model.scores([{"a": face}, {"b": shaky}], (), map)["a"].unfamiliar


def test_another_tracker_is_flagged(cohort, model, tmp_path):
    named = trained(cohort, [replace(each, tracker="OpenFace") for each in cohort.recordings])
    assert not named.doubts_about(replace(cohort.recordings[0], tracker="OpenFace"))
    assert (
        "(py-feat) than the model's (OpenFace)"
        in named.doubts_about(replace(cohort.recordings[0], tracker="py-feat"))[0]
    )
    pupils = simulate_cohort(subjects=1, sequences=1, frames=FRAMES, seed=21, landmarks=70).recordings[0]
    row = scored(model, tmp_path, pupils.points).iloc[0]
    assert row["unfamiliar"]
    assert "another tracker" in row["notes"]


def test_a_frame_rate_is_never_guessed(cohort, model, tmp_path):
    points = wincing([1])
    with pytest.raises(InputError, match="--fps"):
        scored(model, tmp_path, points[::2], fps=None)
    expected = scored(model, tmp_path, points)["prediction"].item()
    assert scored(model, tmp_path, points[::2], fps=15)["prediction"].item() == pytest.approx(expected, abs=0.3)
    assumed = trained(cohort, [replace(each, timed=False) for each in cohort.recordings])
    assert scored(assumed, tmp_path, points, fps=None)["prediction"].item() == expected
    with pytest.raises(InputError, match=r"dataset\.reading\.fps"):
        assumed.predict(recordings_of([points[::2]], 15))


def test_jitter_and_half_the_frame_rate_hardly_move_scores(model):
    new = [each.points for each in simulate_cohort(subjects=15, sequences=2, frames=FRAMES, seed=23).recordings]
    rng, scores = np.random.default_rng(0), model.predict(recordings_of(new, 30))
    shaken = recordings_of([each + rng.normal(0, 0.003 * np.ptp(each[0, :, 0]), each.shape) for each in new], 30)
    for changed in (shaken, recordings_of([each[::2] for each in new], 15)):
        assert np.abs(model.predict(changed) - scores).mean() < 0.3


def test_notes_say_why_a_score_is_doubtful(model, tmp_path):
    points = wincing([0, 1, 0])
    assert set(scored(model, tmp_path, points)["notes"]) == {""}
    assert "averaged away" in scored(model, tmp_path, points, window=np.inf)["notes"].item()
    assert "may miss a wince" in scored(model, tmp_path, points[:12])["notes"].item()
    shaky = points[:FRAMES] + np.random.default_rng(0).normal(0, 8, points[:FRAMES].shape)
    assert "shake far more" in scored(model, tmp_path, shaky)["notes"].item()


def test_predict_names_what_is_wrong_with_its_arguments(cohort, model):
    two = cohort.recordings[:2]
    np.testing.assert_array_equal(model.predict(iter(two)), model.predict(two))
    for arguments, fix in [
        ((two[0],), "in a list"),
        ((["clip.csv"],), "read_recording"),
        (([two[0].points],), "read_recording"),
        ((two, ["a", np.nan]), "none may be missing"),
        ((two, ["a", "a"], ["no", "yes"]), "True or False"),
    ]:
        with pytest.raises(InputError, match=fix):
            model.predict(*arguments)
