import hashlib

import numpy as np
import pytest
from running import run_study, sheet_rows, write_study

from paintrace import InputError
from paintrace.files.csv_files import read_csv
from paintrace.recordings.check import Demands, check_recordings
from paintrace.recordings.read import ReadJob, read_subject
from paintrace.recordings.sample import Sample
from paintrace.recordings.stored import load_recordings
from paintrace.simulate import simulate, simulate_cohort
from paintrace.study.data import Reading


@pytest.fixture
def rows(tmp_path):
    return sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=3, frames=60))


def test_all_problems_come_at_once_before_any_kernel(tmp_path, rows):
    (tmp_path / rows[0]["path"]).write_bytes(b"not an array")
    np.save(tmp_path / rows[4]["path"], np.load(tmp_path / rows[4]["path"])[:10])
    np.save(
        tmp_path / rows[8]["path"],
        simulate_cohort(subjects=1, sequences=1, frames=30, landmarks=66).recordings[0].points,
    )
    with pytest.raises(InputError, match="3 problems") as error:
        run_study(write_study(tmp_path, rows), tmp_path / "results")
    for text in (rows[0]["path"], f"{rows[4]['path']} is too short", f"{rows[8]['path']} is unbc66 2D"):
        assert text in str(error.value)
    assert not (tmp_path / "results" / "_shared" / "kernels").exists()
    assert len(list((tmp_path / "results" / "_shared" / "recordings").iterdir())) == 3  # the failure is tried again


def test_what_was_filled_or_left_out_is_listed(tmp_path, rows):
    points = np.load(tmp_path / rows[0]["path"])
    points[5:8] = points[20:45] = np.nan
    np.save(tmp_path / rows[0]["path"], points)
    results = run_study(
        write_study(tmp_path, rows, {"exclude": rows[1]["sequence"]}), tmp_path / "results", until="quality"
    )
    first, *_, excluded = read_csv(results / "quality.csv").to_dict("records")
    assert (first["status"], first["frames"], first["filled"], first["left_out"]) == ("used", 35, 3, 25)
    assert first["sha256"] == hashlib.sha256((tmp_path / rows[0]["path"]).read_bytes()).hexdigest()
    assert (excluded["sequence"], excluded["status"]) == (rows[1]["sequence"], "left out")


def test_every_method_uses_the_recordings_that_have_all_features(tmp_path):
    study = simulate("lee", tmp_path / "data", subjects=4, sequences=5, frames=20)
    small = {
        "protocols": "loso",
        "deepfacelift": {"epochs": 1, "frames_per_epoch": 100, "layers": [8]},
        "methods": "deepfacelift",
    }
    results = run_study(study, tmp_path / "results", small | {"significant_above": 1}, until="predict")
    quality, predictions = read_csv(results / "quality.csv"), read_csv(results / "predictions.csv")
    left_out = quality.query("status == 'left out'")
    assert len(left_out) and left_out["notes"].notna().all()
    used = frozenset(quality.query("status == 'used'")["sequence"])
    assert set(predictions.groupby(["method", "variant"])["sequence"].agg(frozenset)) == {used}
    assert {"svr", "svr@mesh", "svr@blendshapes"} < set(predictions["variant"])


def test_names_stay_text_and_inside_the_results(tmp_path, rows):
    names = {"s01": "007", "s02": "NA", "s03": "../{x} é", "s04": "=1+1"}
    rows = [
        row | {"subject": names[row["subject"]], "sequence": f"{names[row['subject']]}/{i}"}
        for i, row in enumerate(rows)
    ]
    results = run_study(write_study(tmp_path, rows), tmp_path / "out" / "results", until="metrics")
    assert set(read_csv(results / "predictions.csv")["subject"]) == set(names.values())
    assert ",=1+1" not in (results / "predictions.csv").read_text(encoding="utf-8")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["results"]
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "out" / "results").rglob("*.npz")} == {0}


def test_what_is_stored_is_whole_and_holds_no_path(tmp_path, rows):
    points = np.load(tmp_path / rows[0]["path"])
    header = ["frame", "timestamp", "confidence", "success", *(f"{a}_{i}" for a in "xy" for i in range(68)), "AU04_r"]
    values = [[i + 1, i / 30, 0.9, 1, *face.T.ravel(), i / 20] for i, face in enumerate(points)]
    np.savetxt(tmp_path / "a.csv", values, "%.4f", ",", header=",".join(header), comments="")
    (tmp_path / "b.npy").write_text("not an array")
    samples = [Sample(name, "p", (str(tmp_path / name),)) for name in ("a.csv", "b.npy")]
    read_subject(ReadJob(samples, "auto", Reading()), tmp_path / "p.npz")
    ((_, stored),) = load_recordings(tmp_path / "p.npz")
    assert (stored.tracker, stored.timed) == ("OpenFace", True)
    assert stored.action_units["AU04"].to_numpy() == pytest.approx(np.arange(60) / 20)
    assert bytes(tmp_path) not in (tmp_path / "p.npz").read_bytes()
    moved = Demands([1], None, False, sources={"b.npy": ("/moved/b.npy",)})
    with pytest.raises(InputError, match=r"/moved/b\.npy: is not a plain"):
        check_recordings(moved, [tmp_path / "p.npz"], tmp_path / "checked")
