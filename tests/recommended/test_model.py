import subprocess
import sys
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from running import placed, run_study, sheet_rows, write_sheet, write_study

from paintrace import InputError, load_model
from paintrace.datasets import list_unlabelled
from paintrace.files.csv_files import read_csv
from paintrace.files.storage import save_arrays
from paintrace.methods.recommended.final_model import ModelJob, train_model
from paintrace.pipeline.stages import Call
from paintrace.pipeline.store import load_plan, plan_path
from paintrace.recommended.predict import score_samples
from paintrace.simulate import simulate_cohort

STORED = Path(__file__).parent / "version1"


def scores(model, folder, rows, **options):
    write_sheet(folder / "new.csv", rows)
    return pd.DataFrame(score_samples(model, *list_unlabelled(folder / "new.csv"), **options))


@pytest.mark.parametrize("calibration", ["none", "subject", "reference"])
@pytest.mark.parametrize("settings", [{}, {"prototypes": 10, "use_length": True}])
def test_a_saved_model_predicts_as_the_workflow_does(tmp_path, calibration, settings):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=7, sequences=5, frames=(30, 50), reference=True))
    write_sheet(tmp_path / "others.csv", rows[36:])
    other = {"path": "others.csv", "label": "pain", "scale": [0, 10]}
    keys = {"methods": "recommended", "protocols": [], "calibration": calibration, "recommended": settings}
    results = run_study(
        write_study(tmp_path, rows[:36], test_dataset=other, **keys), tmp_path / "results", until="model"
    )
    found = scores(load_model(results / "model.npz"), tmp_path, rows[36:])
    np.testing.assert_allclose(
        found["prediction"], read_csv(results / "predictions.csv").query("variant == 'fused'")["prediction"], atol=0.01
    )
    np.testing.assert_allclose(
        found[["lower", "upper"]],
        read_csv(results / "intervals.csv").query("variant == 'fused'")[["lower", "upper"]],
        atol=0.01,
    )
    np.testing.assert_allclose(
        (found["intercept"] + found.filter(like="contribution_").sum(axis=1)).clip(0, 10), found["prediction"]
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    rows = sheet_rows(folder, simulate_cohort(subjects=12, sequences=5, frames=40))
    return (
        folder,
        run_study(write_study(folder, rows[:50], methods="recommended"), folder / "results", until="model"),
        rows[50:],
    )


def test_a_new_process_gives_what_the_model_gave_in_memory(trained):
    folder, results, new = trained
    job = load_plan(plan_path(results.parent, "test")).jobs["model"][""]
    settings = msgspec.json.decode(msgspec.json.decode(job.param, type=Call).settings, type=ModelJob)
    expected = scores(train_model(settings, **placed(job.inputs, results.parent)), folder, new)
    command = ["predict", results / "model.npz", folder / "new.csv", "--output", folder / "scores.csv"]
    subprocess.run([sys.executable, "-m", "paintrace", *command], check=True)
    np.testing.assert_allclose(read_csv(folder / "scores.csv")["prediction"], expected["prediction"], atol=1e-9)


def test_a_score_does_not_depend_on_the_others(trained):
    folder, results, new = trained
    model = load_model(results / "model.npz")
    assert scores(model, folder, new)["prediction"][3] == scores(model, folder, new[3:4])["prediction"][0]


def test_batches_and_threads_change_no_bit(trained, monkeypatch):
    folder, results, new = trained
    model = load_model(results / "model.npz")
    together = scores(model, folder, new)
    for batch, threads in [(1, 1), (3, 2)]:
        monkeypatch.setattr("paintrace.recommended.predict.BATCH", batch)
        pd.testing.assert_frame_equal(scores(model, folder, new, threads=threads), together, check_exact=True)


def test_strange_recordings_are_flagged_and_other_layouts_refused(trained):
    folder, results, new = trained
    model, points = load_model(results / "model.npz"), np.load(folder / new[0]["path"])
    assert scores(model, folder, new)["unfamiliar"].mean() <= 0.2
    np.save(folder / "odd.npy", points + np.random.default_rng(0).normal(0, 5, points.shape))
    assert scores(model, folder, [{"path": "odd.npy"}])["unfamiliar"].item()
    np.save(folder / "odd.npy", np.delete(points, [60, 64], axis=1))
    with pytest.raises(InputError, match="unbc66"):
        scores(model, folder, [{"path": "odd.npy"}])


def test_a_stored_version_1_model_opens():
    expected = pd.read_csv(STORED / "scores.csv")
    found = pd.DataFrame(score_samples(load_model(STORED / "model.npz"), *list_unlabelled(STORED / "samples.csv")))
    numbers = ["prediction", "lower", "upper", "contribution_mouth"]
    np.testing.assert_allclose(found[numbers], expected[numbers], atol=1e-3)


def test_other_files_are_refused(tmp_path):
    save_arrays(tmp_path / "newer.npz", {"paintrace_model": 2}, {})
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    (tmp_path / "cut.npz").write_bytes((STORED / "model.npz").read_bytes()[:5000])
    for name, cause in [
        ("newer", "Upgrade"),
        ("pickled", "no paintrace model"),
        ("cut", "damaged"),
        ("absent", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_model(tmp_path / f"{name}.npz")
