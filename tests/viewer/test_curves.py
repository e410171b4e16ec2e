from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import run_study, sheet_rows, write_study
from viewing import view

from paintrace import facial_actions, read_recording
from paintrace.cli import main
from paintrace.simulate import simulate_cohort
from paintrace.simulate.files import write_table
from paintrace.trajectories.measures import TITLES


def trained(folder, simulated, fps=30, **keys):
    rows = sheet_rows(folder, simulate_cohort(subjects=6, sequences=4, frames=30, reference=True, signal=2))
    study = write_study(
        folder,
        rows,
        {"simulated": simulated, "reading": {"fps": fps}},
        methods=["recommended"],
        protocols=["3-fold"],
        **keys,
    )
    return run_study(study, folder / "results", until="model") / "model.npz"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("model"), simulated=True)


@pytest.fixture
def take():
    """Four seconds, of which the last is no face that anybody has."""
    points = simulate_cohort(subjects=1, sequences=1, frames=120, seed=9).recordings[0].points
    points[90:] += np.random.default_rng(0).normal(0, 8, points[90:].shape)
    write_table(Path("take.csv"), points, 30)
    return "take.csv"


def assert_scores_are_those_of_predict(browser, *words):
    assert main(["predict", *map(str, words), "--window", "1", "--output", "scores.csv"]) == 0
    rows = pd.read_csv("scores.csv", keep_default_na=False)
    assert len(rows) > 1
    for row in rows.itertuples():
        browser.click("scores", across=(row.start + row.end) / 2 / 4)
        assert browser.text("score").startswith(f"{row.prediction:.1f} ({row.lower:.1f} to {row.upper:.1f})")
        assert ("do not trust it" in browser.text("score")) == row.unfamiliar
        assert browser.text("reasons").startswith(row.reasons)
    return rows


@pytest.mark.parametrize("width", [1280, 390])
def test_the_scores_are_those_of_predict(browser, model, take, width):
    browser.open(view(take, "--model", model, "--window", 1), width=width)
    rows = assert_scores_are_those_of_predict(browser, model, take)
    assert rows["unfamiliar"].iloc[-1]
    assert "trained on simulated data" in browser.text("curves")
    assert "not a medical device" in browser.text("curves")
    assert browser.value("document.documentElement.scrollWidth") <= width


def test_the_actions_are_those_of_facial_actions(browser, model, take):
    browser.open(view(take, "--model", model))
    browser.choose("frame", 50)
    actions = facial_actions(read_recording(take))
    calm = actions.quantile(0.25)
    calm["head_movement"] = 0
    shown = dict(
        browser.value(
            """[...element('actions').querySelectorAll('span')].map(
                 (label) => [label.firstChild.textContent.trim(), parseFloat(label.lastChild.textContent)])"""
        )
    )
    assert shown.keys() == set(TITLES.values())
    for name, title in TITLES.items():
        tolerance = 0.6 if name == "head_movement" else 0.006
        assert shown[title] == pytest.approx(actions[name].iloc[50] - calm[name], abs=tolerance)


def test_only_the_trim_is_scored(browser, model, take):
    Path(f"{take}.clip.json").write_text('{"start": 1, "end": 3}')
    browser.open(view(take, "--model", model, "--window", 1))
    assert_scores_are_those_of_predict(browser, model, take)
    browser.choose("frame", 5)
    assert browser.text("score") == "No score for this moment."


def test_a_model_with_a_reference_and_without_simulated_data(browser, take, tmp_path, capsys):
    model = trained(tmp_path / "study", simulated=False, calibration="reference")
    assert main(["view", take, "--model", str(model)]) == 1
    assert "`--reference`" in capsys.readouterr().err
    write_table(Path("rest.csv"), read_recording(take, end=1).points, 30)
    browser.open(view(take, "--model", model, "--reference", "rest.csv", "--window", 1))
    Path("sheet.csv").write_text("path,subject,reference\ntake.csv,a,\nrest.csv,a,yes\n")
    assert_scores_are_those_of_predict(browser, model, "sheet.csv")
    assert "simulated" not in browser.text("curves")


def test_a_file_without_times_plays_at_the_rate_that_it_is_scored_at(browser, take, tmp_path):
    model = trained(tmp_path / "study", simulated=True, fps=20)
    np.save("take.npy", read_recording(take).points)
    browser.open(view("take.npy", "--model", model, "--window", 6))
    assert "120 frames at 20 a second" in browser.text("about")
    assert " from 0 s to 6 s" in browser.text("score")


def test_a_version_1_model_is_shown(browser, take):
    browser.open(view(take, "--model", Path(__file__).parents[1] / "recommended" / "version1" / "model.npz"))
    assert " from 0 s to " in browser.text("score")


def test_options_that_would_be_ignored_are_refused(model, take, capsys):
    assert main(["view", take, "--window", "2"]) == 1
    assert "`--model`" in capsys.readouterr().err
    assert main(["view", take, "--model", str(model), "--reference", take]) == 1
    assert "Leave out `--reference`" in capsys.readouterr().err
