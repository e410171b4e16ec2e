import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from msgspec import json
from msgspec.structs import replace
from running import placed
from sklearn import metrics

from paintrace.pipeline.stages import Call, call_stage
from paintrace.pipeline.store import load_plan
from paintrace.report.contents import ReportJob
from paintrace.report.figures import errors, faces, frames, settings
from paintrace.report.results import Results


def job_of(folder, stage):
    return load_plan(folder / "work/plan.json").jobs[stage][""]


def results_of(folder, stage="figures", **changes):
    job = job_of(folder, stage)
    report = json.decode(json.decode(job.param, type=Call).settings, type=ReportJob)
    return Results(replace(report, study=replace(report.study, **changes)), **placed(job.inputs, folder.parent))


def test_each_paper_gets_its_figures(unbc, biovid, lee):
    wanted = {
        unbc: [f"szczapa_figure{number}" for number in range(2, 9)],
        biovid: ["szczapa_figure9", "szczapa_figure10"],
        lee: ["lee_roc", "lee_bag_size", "lee_frame_scores"],
    }
    for folder, names in wanted.items():
        assert {f"{name}.{kind}" for name in names for kind in ("png", "pdf")} <= {
            path.name for path in folder.glob("figures/*")
        }


def test_every_figure_shows_the_simulated_mark(any_simulated):
    for path in any_simulated.glob("figures/*.png"):
        corner = imread(path)[:25, -130:, :3]
        assert (np.abs(corner - np.array([0xD5, 0x5E, 0]) / 255).max(axis=2) < 0.02).sum() > 100, path.name
        assert b"SIMULATED" in path.read_bytes()
        pdf = path.with_suffix(".pdf").read_bytes()
        assert b"SIMULATED" in pdf or "SIMULATED".encode("utf-16-be") in pdf


def test_a_second_run_gives_the_same_bytes(controls_only, tmp_path):
    for stage in ("data_figures", "figures", "report"):
        job = job_of(controls_only, stage)
        call_stage(job.param, placed(job.inputs, controls_only.parent) | placed(job.outputs, tmp_path))
    again = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.suffix for path in again} == {".png", ".pdf", ".html"}
    for path in again:
        assert path.read_bytes() == (controls_only.parent / path.relative_to(tmp_path)).read_bytes(), path.name


def test_a_participant_is_drawn_only_when_asked_and_then_in_private(unbc, awkward):
    mean, one = (faces.portrait(results_of(unbc, "data_figures", show_faces=shown)) for shown in (False, True))
    assert mean.whose == "mean of 6 subjects"
    assert np.abs(mean.calm - one.calm).max() > 1e-3
    for name in ("report.html", "figures/face.png", "figures/face.pdf"):
        assert (awkward / name).stat().st_mode & 0o077 == 0


def test_bars_are_the_errors_at_each_intensity(unbc):
    rows = pd.read_csv(unbc / "predictions.csv").query("variant == 'late_fusion_augmented' and protocol == '5-fold'")
    expected = (rows.label - rows.prediction).abs().groupby(rows.label).mean()
    bars = errors.augmented_by_intensity(results_of(unbc), "5-fold").axes[0].containers[1]
    assert {round(bar.get_center()[0]): bar.get_height() for bar in bars} == pytest.approx(expected.to_dict())


def test_the_heat_map_holds_table_1(unbc):
    table = pd.read_csv(unbc / "tables/szczapa_table1.csv").query("sampling == 0.5")
    expected = table.pivot(index="lambda", columns="sigma", values="mae").loc[["none", "100"]]
    axes = settings.grid(results_of(unbc)).axes[1]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.7", "0.9"]
    np.testing.assert_allclose(axes.images[0].get_array(), expected)


def test_the_roc_curve_is_scikit_learns():
    rng = np.random.default_rng(0)
    scores, positive = rng.integers(0, 9, 60).astype(float), rng.random(60) < 0.4
    expected = metrics.roc_curve(positive, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose(frames.roc_curve(scores, positive), expected, atol=1e-12)


def test_the_operating_point_uses_each_folds_own_threshold(lee):
    where = "variant == 'cluster' and protocol == 'splits'"
    thresholds = pd.read_csv(lee / "choices.csv").query(f"{where} and choice == 'threshold'")[["fold", "value"]]
    rows = pd.read_csv(lee / "predictions.csv").query(where).merge(thresholds, on="fold")
    called, positive = rows.prediction > rows.value, rows.label > 4
    lines = frames.roc_curves(results_of(lee)).axes[0].lines
    marker = next(line for line in lines if line.get_label().startswith("MIL-Cluster"))
    np.testing.assert_allclose(marker.get_xydata(), [[called[~positive].mean(), called[positive].mean()]])


def test_the_picked_frame_is_the_one_that_gives_the_bag_its_score(lee):
    curve, picked = frames.frame_scores(results_of(lee)).axes[-1].lines
    rows = pd.read_csv(lee / "predictions.csv").query("variant == 'cluster' and protocol == 'loso'")
    scores = dict(curve.get_xydata())
    assert scores[picked.get_xdata()[0]] == pytest.approx(rows.prediction[rows.label.idxmax()])
