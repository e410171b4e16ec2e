"""The whole method on real faces, against independently computed references."""

import pandas as pd
import pytest
import yaml
from running import run_study
from sklearn.metrics import roc_auc_score

from paintrace import log_gak, read_recording
from paintrace.files.csv_files import read_csv
from paintrace.recordings.layouts import IBUG68
from paintrace.trajectories.faces import face_of, gram_frames
from paintrace.trajectories.smoothing import smooth


def test_every_expected_log_gak(shared_data):
    expected = pd.read_csv(shared_data / "ravdess" / "expected_log_gak.csv")
    clips = {
        name: read_recording(shared_data / "ravdess" / "clips" / f"{name}.csv.gz")
        for name in {*expected["a"], *expected["b"]}
    }
    for row in expected.to_dict("records"):
        lam = None if row["lambda"] == "none" else float(row["lambda"])
        faces = (face_of(clips[row[side]], range(68)) for side in "ab")
        x, y = (smooth(gram_frames(face, IBUG68.regions[row["region"]], row["step"]), lam) for face in faces)
        assert log_gak([x], [y], sigmas=row["sigma"]).item() == pytest.approx(row["log_gak"], abs=1e-3)


def test_leave_one_actor_out_auc(shared_data, tmp_path):
    def aucs(label, **keys):
        dataset = {"path": str(shared_data / "ravdess" / "samples.csv"), "label": label, "scale": [0, 1]}
        grid = {"lambda": 100, "sigma": 0.7, "sampling": 0.5, "fusions": []}
        (tmp_path / "study.yaml").write_text(yaml.safe_dump({"dataset": dataset, "gram_gak": grid} | keys))
        results = run_study(tmp_path / "study.yaml", tmp_path / "results", until="metrics")
        found = read_csv(results / "metrics.csv").set_index("variant")["auc"]
        fused = read_csv(results / "predictions.csv").query("variant == 'fused'")
        assert found["fused"] == pytest.approx(roc_auc_score(fused["label"], fused["prediction"]))
        return found

    strong, sad = aucs("strong"), aucs("sad")
    assert strong["late_fusion"] == pytest.approx(0.68, abs=0.02)
    assert sad["late_fusion"] == pytest.approx(0.97, abs=0.02)
    assert strong["fused"] >= 0.75
    assert sad["fused"] >= 0.98
    assert aucs("strong", calibration="subject")["fused"] >= 0.88


def test_speech_of_four_actors_against_song_of_the_others(shared_data, tmp_path):
    sheet = pd.read_csv(shared_data / "ravdess" / "samples.csv")
    sheet["path"] = [str(shared_data / "ravdess" / path) for path in sheet["path"]]
    first = sheet["subject"].isin(sorted(set(sheet["subject"]))[:4])
    sheet[first & (sheet["song"] == 0)].to_csv(tmp_path / "speech.csv", index=False)
    sheet[~first & (sheet["song"] == 1)].to_csv(tmp_path / "song.csv", index=False)
    sets = {
        key: {"path": f"{name}.csv", "label": "sad", "scale": [0, 1]}
        for key, name in [("dataset", "speech"), ("test_dataset", "song")]
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(sets | {"methods": "recommended", "protocols": []}))
    metrics = read_csv(run_study(tmp_path / "study.yaml", tmp_path / "results", until="metrics") / "metrics.csv")
    assert set(metrics["protocol"]) == {"external"}
    assert set(metrics["recordings"]) == {64}
    assert metrics.set_index("variant")["auc"]["fused"] > 0.8
