import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import run_study, sheet_rows, write_sheet, write_study

from paintrace import InputError, load_model, read_recording
from paintrace.datasets import list_unlabelled
from paintrace.files.csv_files import read_csv
from paintrace.files.storage import save_arrays
from paintrace.recommended.predict import score_samples
from paintrace.simulate import simulate_cohort

STORED = Path(__file__).parent / "version1"


def scores(model, folder, rows, **options):
    write_sheet(folder / "new.csv", rows)
    return pd.DataFrame(score_samples(model, *list_unlabelled(folder / "new.csv"), **options))


@pytest.mark.parametrize(
    ("features", "settings"),
    [
        ("2d", {"regions": {"brows": ["17-26"], "left_eye": ["42-47"]}}),
        ("3d", {"calibration": "subject"}),
        ("blendshapes", {"calibration": "reference", "recommended": {"use_length": True}}),
    ],
)
def test_a_saved_model_predicts_as_the_workflow_does(tmp_path, features, settings):
    cohort = simulate_cohort(subjects=7, sequences=5, frames=(30, 50), reference=True, features=features)
    rows = sheet_rows(tmp_path, cohort)
    write_sheet(tmp_path / "others.csv", rows[36:])
    other = {"path": "others.csv", "label": "pain", "scale": [0, 10]}
    keys = {"methods": "recommended", "protocols": [], "features": features} | settings
    results = run_study(
        write_study(tmp_path, rows[:36], test_dataset=other, **keys), tmp_path / "results", until="predict"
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


def test_a_score_does_not_depend_on_the_others(trained):
    folder, results, new = trained
    model = load_model(results / "model.npz")
    assert scores(model, folder, new)["prediction"][3] == scores(model, folder, new[3:4])["prediction"][0]


def test_threads_change_no_bit(trained):
    folder, results, new = trained
    model = load_model(results / "model.npz")
    alone, threaded = (scores(model, folder, new, window=0.5, threads=threads) for threads in (1, 2))
    pd.testing.assert_frame_equal(alone, threaded, check_exact=True)


def test_a_study_of_action_units_alone(tmp_path):
    rng, rows = np.random.default_rng(0), []
    for number, label in enumerate(rng.integers(0, 11, 24)):
        units = {f"AU{unit:02}_r": rng.uniform(0, 1, 40) for unit in (1, 4, 6, 7, 9, 10, 12, 25, 45)}
        units["AU04_r"][15:30] += label * 0.4
        table = {"frame": np.arange(1, 41), "timestamp": np.arange(40) / 30, "confidence": 0.98, "success": 1} | units
        pd.DataFrame(table).to_csv(tmp_path / f"{number}.csv", index=False)
        rows.append({"sequence": f"c{number}", "subject": f"s{number // 4}", "path": f"{number}.csv", "pain": label})
    study = write_study(tmp_path, rows, methods="recommended", protocols="3-fold")
    results = run_study(study, tmp_path / "results", until="predict")
    errors = read_csv(results / "predictions.csv").eval("error = abs(prediction - label)").groupby("method")["error"]
    assert errors.mean()[["recommended", "pain_index"]].max() < 0.4 * errors.mean()["training_mean"]
    found = scores(load_model(results / "model.npz"), tmp_path, rows)
    assert np.corrcoef(found["contribution_action_units"], [row["pain"] for row in rows])[0, 1] > 0.8


def test_strange_recordings_are_flagged_and_other_layouts_refused(trained):
    folder, results, new = trained
    model, points = load_model(results / "model.npz"), np.load(folder / new[0]["path"])
    assert scores(model, folder, new)["unfamiliar"].mean() <= 0.2
    np.save(folder / "odd.npy", points + np.random.default_rng(0).normal(0, 5, points.shape))
    assert scores(model, folder, [{"path": "odd.npy"}])["unfamiliar"].item()
    np.save(folder / "odd.npy", np.delete(points, [60, 64], axis=1))
    with pytest.raises(InputError, match="unbc66"):
        scores(model, folder, [{"path": "odd.npy"}])
    (folder / "units.csv").write_text("time,AU04_r\n0.0,0.5\n0.1,0.0\n0.2,1.5\n")
    with pytest.raises(InputError, match=r"no `2d` features here.*train a model on such files"):
        scores(model, folder, [{"path": "units.csv"}])


def test_a_stored_version_1_model_opens():
    expected = pd.read_csv(STORED / "scores.csv")
    found = pd.DataFrame(score_samples(load_model(STORED / "model.npz"), *list_unlabelled(STORED / "samples.csv")))
    numbers = ["prediction", "lower", "upper", "contribution_mouth"]
    np.testing.assert_allclose(found[numbers], expected[numbers], atol=1e-5)
    model, recording = load_model(STORED / "model.npz"), read_recording(STORED / "simulated.npy")
    np.testing.assert_allclose(model.predict([recording]), expected["prediction"], atol=1e-5)
    with pytest.raises(InputError, match="fps=30"):
        model.predict([replace(recording, fps=15)])


@pytest.mark.parametrize("version", [1, 2])
def test_any_damage_to_a_model_gets_a_message(trained, tmp_path, version):
    arrays = dict(np.load((STORED if version == 1 else trained[1]) / "model.npz"))
    header = json.loads(arrays.pop("header").tobytes())
    changes = [{"layout": "other"}, {"dimensions": 7}, {"scale": [3, 3]}, {"regions": {"far": ["90-99"]}}]
    damaged = [(header | change, arrays) for change in changes]
    for name, array in arrays.items():
        damaged.append((header, {other: arrays[other] for other in arrays if other != name}))
        damaged += [
            (header, arrays | {name: other}) for other in (array * np.nan, np.append(array, 1), array.astype(str))
        ]
    for each in damaged:
        save_arrays(tmp_path / "model.npz", *each)
        with pytest.raises(InputError, match=r"model\.npz is damaged"):
            load_model(tmp_path / "model.npz")


def test_other_files_are_refused(tmp_path):
    save_arrays(tmp_path / "newer.npz", {"paintrace_model": 3}, {})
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


def test_a_flipped_bit_in_a_header_gets_a_message_or_changes_nothing(tmp_path):
    content, path = (STORED / "model.npz").read_bytes(), tmp_path / "model.npz"
    expected, refused = load_model(STORED / "model.npz").arrays["weights"], 0
    directory, array = content.index(b"PK\x01\x02"), content.index(b"{'descr'")
    for place in [*range(directory, directory + 16), *range(array, array + 16)]:
        for bit in (1, 64):
            path.write_bytes(content[:place] + bytes([content[place] ^ bit]) + content[place + 1 :])
            try:
                np.testing.assert_array_equal(load_model(path).arrays["weights"], expected)
            except InputError:
                refused += 1
    assert refused > 32
