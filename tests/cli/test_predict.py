import csv
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from running import run_study, sheet_rows, write_sheet, write_study

from paintrace.simulate import simulate_cohort


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The data's folder and sheet lines, and a model for each calibration."""
    folder = tmp_path_factory.mktemp("training")
    lines = sheet_rows(folder, simulate_cohort(subjects=6, sequences=6, frames=40, reference=True, signal=2))
    study = write_study(folder, lines, methods=["recommended"], protocols=["3-fold"])
    models = {
        name: run_study(study, folder / "results", {"name": name, "calibration": name}, "model") / "model.npz"
        for name in ("none", "reference")
    }
    return folder, lines, models


@pytest.fixture
def model(trained):
    return trained[2]["none"]


@pytest.fixture
def clip(trained, tmp_path):
    return np.load(shutil.copy(trained[0] / max(trained[1], key=lambda line: line["pain"])["path"], tmp_path / "a.npy"))


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def predictions(result):
    assert result[0] == 0, result[2]
    return [float(row["prediction"]) for row in table(result[1])]


@pytest.mark.parametrize("calibration", ["none", "reference"])
def test_scores_a_sheet(paintrace, trained, tmp_path, calibration):
    folder, lines, models = trained
    status, out, err = paintrace("predict", models[calibration], "--output", "scores.csv", folder / "samples.csv")
    assert (status, out) == (0, "")
    assert "not a medical device" in err
    assert "simulated data" in err
    scores, scored = table((tmp_path / "scores.csv").read_text()), [line for line in lines if not line["reference"]]
    assert [(row["sequence"], row["subject"]) for row in scores] == [(x["sequence"], x["subject"]) for x in scored]
    assert np.corrcoef([float(row["prediction"]) for row in scores], [x["pain"] for x in scored])[0, 1] > 0.7
    for row in scores:
        total = sum(float(cell) for name, cell in row.items() if name.startswith(("contribution_", "intercept")))
        assert float(row["lower"]) <= float(row["prediction"]) <= float(row["upper"])
        assert float(row["prediction"]) == pytest.approx(np.clip(total, 0, 10))


def test_calibration_needs_a_sheet(paintrace, trained, clip):
    assert "needs a sheet with a `subject` column" in paintrace("predict", trained[2]["reference"], "a.npy")[2]


def test_tells_sheets_from_landmarks(paintrace, model, clip, tmp_path):
    frames = [
        {f"{axis}_{i}": point[a] for i, point in enumerate(frame) for a, axis in enumerate("xy")} for frame in clip
    ]
    write_sheet(tmp_path / "wide.csv", frames)
    write_sheet(tmp_path / "with_path.csv", [{"path": "a.mp4", "subject": "s"} | frame for frame in frames])
    write_sheet(tmp_path / "sheet.csv", [{"name": "n", "score": 3, "x1": 2, "Path": "a.npy", "sequence": "listed"}])
    scores = predictions(paintrace("predict", model, "a.npy", "wide.csv", "with_path.csv", "sheet.csv"))
    assert scores == pytest.approx([scores[0]] * 4)
    write_sheet(tmp_path / "other.csv", [{"sequence": "a", "file": "a.npy"}])
    assert "neither a sheet, which has a `path` column" in paintrace("predict", model, "other.csv")[2]


def test_reading_options_and_trims(paintrace, model, clip, tmp_path):
    whole = predictions(paintrace("predict", model, "a.npy"))
    np.save("fast.npy", clip.repeat(2, axis=0))
    assert predictions(paintrace("predict", model, "fast.npy", "--fps", 60)) == pytest.approx(whole)
    np.save("flat.npy", (clip / [2000, 1500]).reshape(len(clip), -1))
    options = ("--image-size", "2000x1500", "--column-order", "interleaved")
    assert predictions(paintrace("predict", model, "flat.npy", *options)) == pytest.approx(whole, abs=1e-3)
    np.save("long.npy", np.concatenate([clip[:30], clip]))
    (tmp_path / "long.npy.clip.json").write_text('{"start": 1, "end": null}')
    trimmed = paintrace("predict", model, "long.npy", "long.npy.clip.json", "--fps", 30)
    assert predictions(trimmed) == pytest.approx(whole)


def test_warns_of_an_unfamiliar_recording(paintrace, model, clip):
    np.save("shaky.npy", clip + np.random.default_rng(0).normal(0, 0.1 * clip[0].std(axis=0), clip.shape))
    _, out, err = paintrace("predict", model, "a.npy", "shaky.npy")
    assert [row["unfamiliar"] for row in table(out)] == ["False", "True"]
    assert "(1 of 2, marked `unfamiliar`): shaky.npy" in err


def test_refuses_every_unusable_recording_at_once(paintrace, model, clip):
    np.save("fewer.npy", np.delete(clip, [60, 64], axis=1))
    status, out, err = paintrace("predict", model, "fewer.npy", "a.npy", "absent.npy")
    assert (status, out) == (1, "")
    assert "has the layout unbc66 2D" in err
    assert "absent.npy: no such file" in err


@pytest.mark.parametrize("output", ["sheet.csv", "a.npy", "link.csv", "model.npz", "."])
def test_never_overwrites_an_input(paintrace, model, clip, tmp_path, output):
    shutil.copy(model, "model.npz")
    write_sheet(tmp_path / "sheet.csv", [{"path": "a.npy"}])
    (tmp_path / "link.csv").symlink_to("a.npy")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = paintrace("predict", "model.npz", "sheet.csv", "-o", output)
    assert (status, {path: path.read_bytes() for path in tmp_path.iterdir()}) == (1, before)
    assert "--output" in err


def test_windows_and_the_tables_that_it_may_replace(paintrace, model, clip, tmp_path):
    old_scores = Path(__file__).parents[1] / "recommended" / "version1" / "scores.csv"
    shutil.copy(old_scores, "scores.csv")
    for _ in range(2):
        assert paintrace("predict", model, "a.npy", "--window", 0.5, "-o", "scores.csv")[0] == 0
    assert [row["start"] for row in table((tmp_path / "scores.csv").read_text())] == ["0.0", "0.5", "1.0"]
    write_sheet(tmp_path / "take.csv", [{"sequence": "a", "x_0": 1, "unfamiliar": 0}])
    assert "is not a table of scores" in paintrace("predict", model, "a.npy", "-o", "take.csv")[2]


def test_a_name_that_is_no_utf8_reaches_the_table(paintrace, model, clip, tmp_path):
    name = shutil.copy("a.npy", os.fsdecode(b"caf\xe9.npy"))
    assert paintrace("predict", model, name, "-o", "scores.csv")[0] == 0
    assert b"\ncaf\xe9.npy," in (tmp_path / "scores.csv").read_bytes()
