import re
import shutil

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from reporting import jobs_of, results_of
from running import run_job
from sklearn import metrics

from paintrace.methods.frames.report import figures as frames
from paintrace.methods.gram.report import figures as gram
from paintrace.pipeline.plan import flat
from paintrace.report.contents import items_of
from paintrace.report.figures import agreement, detection, errors, faces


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
    again = shutil.copytree(controls_only.parent, tmp_path / "results")
    for stage in ("tables", "data_figures", "figures", "report"):
        (job,) = jobs_of(controls_only, stage)
        for path in job.written:
            (again / path).unlink()
        run_job(job, again)
        for path in flat(job.outputs):
            assert (again / path).read_bytes() == (controls_only.parent / path).read_bytes(), path


def test_no_figure_has_a_title_baked_in_and_errors_have_units(ward):
    results = results_of(ward)
    for item in items_of(results.study):
        if item.kind == "figure" and item.needs != "trajectories":
            figure, title, _ = item.make(results)
            assert title and not figure.get_suptitle()
            labels = [label for axes in figure.axes for label in (axes.get_xlabel(), axes.get_ylabel())]
            assert all("points" in label for label in labels if re.search("MAE|error\n|Predict", label))


def test_sixty_long_names_are_all_whole(ward):
    (axes,) = errors.by_subject(results_of(ward)).figure.axes
    tested = pd.read_csv(ward / "predictions.csv").query("protocol == '3-fold'")
    assert sorted(label.get_text() for label in axes.get_xticklabels()) == sorted(set(tested.subject))
    assert len(set(tested.subject)) == 60


def test_the_bland_altman_plot_holds_the_differences_and_their_limits(ward):
    where = "variant == 'fused' and protocol == '3-fold'"
    rows, row = (pd.read_csv(ward / f"{name}.csv").query(where) for name in ("predictions", "metrics"))
    (axes,) = agreement.bland_altman(results_of(ward)).figure.axes
    expected = np.column_stack([(rows.prediction + rows.label) / 2, rows.prediction - rows.label])
    np.testing.assert_allclose(axes.collections[0].get_offsets(), expected)
    assert [line.get_ydata()[0] for line in axes.lines] == row[["bias", "loa_lower", "loa_upper"]].iloc[0].tolist()


def test_a_participant_is_drawn_only_when_asked_and_then_in_private(unbc, awkward):
    mean, one = (faces.portrait(results_of(unbc, "data_figures", show_faces=shown)) for shown in (False, True))
    assert mean.whose == "mean of 6 subjects"
    assert np.abs(mean.calm - one.calm).max() > 1e-3
    for name in ("report.html", "figures/face.png", "figures/face.pdf"):
        assert (awkward / name).stat().st_mode & 0o077 == 0


def test_bars_are_the_errors_at_each_intensity(unbc):
    rows = pd.read_csv(unbc / "predictions.csv").query("variant == 'late_fusion_augmented' and protocol == '5-fold'")
    expected = (rows.label - rows.prediction).abs().groupby(rows.label).mean()
    bars = gram.augmented_by_intensity(results_of(unbc), "5-fold").figure.axes[0].containers[1]
    assert {round(bar.get_center()[0]): bar.get_height() for bar in bars} == pytest.approx(expected.to_dict())


def test_the_heat_map_holds_table_1(unbc):
    table = pd.read_csv(unbc / "tables/szczapa_table1.csv").query("sampling == 0.5")
    expected = table.pivot(index="lambda", columns="sigma", values="mae").loc[["none", "100"]]
    axes = gram.grid(results_of(unbc)).figure.axes[1]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0.7", "0.9"]
    np.testing.assert_allclose(axes.images[0].get_array(), expected)


def test_the_area_under_the_drawn_curve_is_the_pooled_auc(ward):
    row = pd.read_csv(ward / "metrics.csv").query("variant == 'fused' and protocol == '3-fold'")
    _, curve, *_ = detection.roc_curves(results_of(ward)).figure.axes[0].lines
    assert metrics.auc(*curve.get_data()) == pytest.approx(row.auc_pooled.item())


def test_the_operating_point_uses_each_folds_own_threshold(lee):
    where = "variant == 'cluster' and protocol == 'splits'"
    thresholds = pd.read_csv(lee / "choices.csv").query(f"{where} and choice == 'threshold'")[["fold", "value"]]
    rows = pd.read_csv(lee / "predictions.csv").query(where).merge(thresholds, on="fold")
    called, positive = rows.prediction > rows.value, rows.label > 4
    lines = frames.roc_curves(results_of(lee)).figure.axes[0].lines
    marker = next(line for line in lines if line.get_label().startswith("MIL-Cluster"))
    np.testing.assert_allclose(marker.get_xydata(), [[called[~positive].mean(), called[positive].mean()]])


def test_the_picked_frame_is_the_one_that_gives_the_bag_its_score(lee):
    curve, picked = frames.frame_scores(results_of(lee)).figure.axes[-1].lines
    rows = pd.read_csv(lee / "predictions.csv").query("variant == 'cluster' and protocol == 'loso'")
    scores = dict(curve.get_xydata())
    assert scores[picked.get_xdata()[0]] == pytest.approx(rows.prediction[rows.label.idxmax()])
