"""Small studies, each run once through every stage."""

import csv
import shutil
from pathlib import Path

import pytest
from browser import browser, chromium  # noqa: F401
from running import run_study, sheet_rows, write_sheet, write_study

from paintrace.simulate import simulate, simulate_cohort

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL_FRAME_MODELS = {
    "splits": 3,
    "deepfacelift": {"epochs": 1, "frames_per_epoch": 300, "layers": [8, 4]},
    "misvm": {"bag_size": 4, "bag_sizes": [2], "C": [10]},
}


def simulated_study(tmp_path_factory, kind, overrides, **size):
    folder = tmp_path_factory.mktemp(kind)
    return run_study(simulate(kind, folder / "data", **size), folder / "results", overrides)


@pytest.fixture(scope="session")
def unbc(tmp_path_factory):
    grid = {"lambda": ["none", 100], "sigma": [0.7, 0.9], "sampling": [0.25, 0.5]}
    overrides = {"methods": ["gram_gak", "recommended"], "calibration": "subject", "gram_gak": grid}
    return simulated_study(tmp_path_factory, "unbc", overrides, subjects=6, sequences=6, frames=40, openpose=True)


@pytest.fixture(scope="session")
def biovid(tmp_path_factory):
    return simulated_study(tmp_path_factory, "biovid", {}, subjects=6, sequences=10, frames=24)


@pytest.fixture(scope="session")
def lee(tmp_path_factory):
    overrides = SMALL_FRAME_MODELS | {"features": ["2d", "blendshapes"]}
    return simulated_study(tmp_path_factory, "lee", overrides, subjects=7, sequences=6, frames=24)


@pytest.fixture(scope="session")
def awkward_text():
    return r"=<script>x</script> a_b 5% & #1 {c} \d $\e$ |*é"


@pytest.fixture(scope="session")
def awkward(tmp_path_factory, awkward_text):
    """Blendshapes, own regions, a continuous scale, an external set, an own method, outside predictions, odd names."""
    folder = tmp_path_factory.mktemp("awkward")
    rows = sheet_rows(folder, simulate_cohort(subjects=7, sequences=4, frames=(14, 20), features="blendshapes"))
    for i, row in enumerate(rows):
        row |= {"pain": 9.7 * row["pain"] + i / 10, "ward": awkward_text if i % 2 else "A7"}
        row["subject"] = row["subject"].replace("s01", r"$\x$<b>")
    write_sheet(folder / "others.csv", rows[20:])
    with (folder / "_<i>$_$.csv").open("w", newline="") as file:
        guesses = [("loso", row["sequence"], row["pain"] + 1) for row in rows[:20]]
        csv.writer(file).writerows([("protocol", "sequence", "prediction"), *guesses])
    shutil.copy(EXAMPLES / "peak_movement.py", folder)
    dataset = {"label": "pain", "scale": [0, 100], "covariates": ["ward"]}
    study = write_study(
        folder,
        rows[:20],
        dataset,
        test_dataset=dataset | {"path": "others.csv"},
        methods=["_<i>$_$.csv", "gram_gak", "peak_movement:PeakMovement"],
        regions={"brow_area": ["browDownLeft", "browDownRight"], "lids": ["eyeSquintLeft", "eyeSquintRight"]},
        show_faces=True,
    )
    return run_study(study, folder / "results")


@pytest.fixture(scope="session")
def controls_only(tmp_path_factory):
    """3D landmarks, a two-valued label, and data that is not marked as simulated."""
    folder = tmp_path_factory.mktemp("controls")
    rows = sheet_rows(folder, simulate_cohort(subjects=3, sequences=4, frames=12, features="3d"))
    rows = [row | {"pain": int(row["pain"] > 4)} for row in rows]
    return run_study(write_study(folder, rows, {"scale": [0, 1], "simulated": False}, methods=[]), folder / "results")


@pytest.fixture(scope="session")
def ward(tmp_path_factory):
    """A win on 60 subjects with long names; unrated and excluded recordings, missing ages, and external data."""
    folder = tmp_path_factory.mktemp("ward")
    rows = sheet_rows(folder, simulate_cohort(subjects=68, sequences=2, frames=40))
    for i, row in enumerate(rows):
        row |= {"subject": f"general-hospital-ward-{i // 2:02}", "visit": "Second" if i % 2 else "First"}
        row["age"] = "" if i // 2 in (7, 9) else 30 + i // 2 * 7 % 40
    for row in rows[:3]:
        row["pain"] = ""
    write_sheet(folder / "others.csv", rows[124:])
    dataset = {"label": "pain", "scale": [0, 10], "covariates": ["age", "visit"]}
    keys = {"test_dataset": dataset | {"path": "others.csv"}, "methods": ["recommended"], "protocols": ["3-fold"]}
    study = write_study(folder, rows[:124], dataset | {"exclude": [rows[10]["subject"]]}, **keys)
    return run_study(study, folder / "results")


@pytest.fixture(scope="session")
def loss(tmp_path_factory):
    """A two-valued label, led by outside predictions that are all wrong."""
    folder = tmp_path_factory.mktemp("loss")
    rows = sheet_rows(folder, simulate_cohort(subjects=6, sequences=6, frames=30))
    rows = [row | {"pain": int(row["pain"] > 3)} for row in rows]
    write_sheet(folder / "theirs.csv", [{"sequence": row["sequence"], "prediction": 1 - row["pain"]} for row in rows])
    study = write_study(folder, rows, {"scale": [0, 1]}, methods=["theirs.csv", "recommended"], protocols=["3-fold"])
    return run_study(study, folder / "results")


@pytest.fixture(params=["unbc", "biovid", "lee", "awkward", "ward"])
def any_simulated(request):
    return request.getfixturevalue(request.param)
