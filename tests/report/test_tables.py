"""Every table's numbers, recomputed from the predictions and validation scores with none of the library's code."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from reporting import jobs_of
from sklearn.metrics import confusion_matrix, roc_auc_score

KEY = ["method", "variant", "protocol"]
CONTROLS = {"training_mean", "training_median", "clip_length", "summary_statistics", "pain_index"}


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype={"lambda": str, "subject": str})


def beside_predictions(folder, table):
    predictions = dict(list(read(folder, "predictions").groupby(KEY)))
    rows = read(folder, f"tables/{table}").dropna(subset="variant").to_dict("records")
    return [(row, predictions[tuple(row[name] for name in KEY)]) for row in rows]


def mae(rows):
    return np.mean(np.abs(rows.label - rows.prediction))


@pytest.mark.parametrize(
    ("study", "table"),
    [
        *product(["unbc"], ["szczapa_table3", "szczapa_table4", "szczapa_table6", "region_weights", "comparison"]),
        *product(["biovid"], ["szczapa_table7", "szczapa_table8"]),
        *product(["lee"], ["lee_table1", "comparison"]),
        ("awkward", "comparison"),
        ("controls_only", "comparison"),
    ],
)
def test_errors_follow_from_the_predictions(request, study, table):
    pairs = [pair for pair in beside_predictions(request.getfixturevalue(study), table) if pair[0]["mae"] >= 0]
    assert {row["method"] for row, _ in pairs} >= CONTROLS
    for row, own in pairs:
        assert row["mae"] == pytest.approx(mae(own), abs=1e-10)
        assert row["mae_low"] - 1e-9 <= row["mae"] <= row["mae_high"] + 1e-9
        if "rmse" in row:
            assert row["rmse"] == pytest.approx(np.sqrt(np.mean((own.label - own.prediction) ** 2)), abs=1e-10)


@pytest.mark.parametrize(("table", "protocol"), [("szczapa_table1", "loso"), ("szczapa_table2", "5-fold")])
def test_the_grid_follows_from_the_validation_scores(unbc, table, protocol):
    scores = read(unbc, "details/validation").query("variant == 'late_fusion' and protocol == @protocol")
    rows = read(unbc, f"tables/{table}")
    assert set(rows.query("scored_on == 'test'").method) >= CONTROLS
    rows = rows.query("scored_on == 'validation'").to_dict("records")
    assert len(rows) == 8
    for row in rows:
        same = scores["lambda"].str.removesuffix(".0") == row["lambda"]
        own = scores[same & (scores.sigma == row["sigma"]) & (scores.sampling == row["sampling"])]
        assert row["mae"] == pytest.approx(own.absolute_error.sum() / own.recordings.sum(), abs=1e-10)
        assert row["mae_low"] < row["mae"] < row["mae_high"]


@pytest.mark.parametrize(
    ("study", "table", "where", "value"),
    [
        ("unbc", "szczapa_table1", "sigma == 0.7 and `lambda` == '100' and sampling == 0.5", 1.63),
        ("unbc", "szczapa_table2", "sigma == 0.9 and `lambda` == 'none' and sampling == 0.25", 1.82),
        ("unbc", "szczapa_table3", "variant == 'late_fusion_fixed' and protocol == 'loso'", 1.61),
        ("unbc", "szczapa_table3", "variant == 'late_fusion_augmented' and protocol == '5-fold'", 1.36),
        ("unbc", "szczapa_table3", "variant == 'late_fusion' and protocol == 'loso'", np.nan),
        ("unbc", "szczapa_table4", "variant == 'late_fusion_fixed@openpose66' and protocol == '5-fold'", 1.60),
        ("unbc", "szczapa_table6", "variant == 'late_fusion_fixed'", 1.59),
        ("biovid", "szczapa_table7", "variant == 'early_fusion' and protocol == '3-fold'", 1.88),
        ("biovid", "szczapa_table8", "variant == 'late_fusion' and protocol == 'loso'", 1.13),
        ("lee", "lee_table1", "variant == 'svr@blendshapes'", 1.355),
    ],
)
def test_published_values_stand_beside_their_own_setting(request, study, table, where, value):
    folder = request.getfixturevalue(study)
    np.testing.assert_equal(read(folder, f"tables/{table}").query(where).published_mae.tolist(), [value])
    assert "cannot be compared" in (folder / "tables" / f"{table}.md").read_text()


def test_paired_gains_are_over_the_strongest_control(unbc):
    errors = read(unbc, "predictions").groupby(KEY).apply(mae)
    rows = read(unbc, "tables/comparison").dropna(subset="strongest_control_gain")
    assert len(rows) == 4
    for row in rows.itertuples():
        least = min(value for key, value in errors.items() if key[1].startswith("control") and key[2] == row.protocol)
        assert row.strongest_control_gain == pytest.approx(least - errors[row.method, row.variant, row.protocol])
        assert row.calibration == ("subject" if row.method == "recommended" else "none")


def test_each_question_has_its_own_best_control(unbc):
    errors = read(unbc, "predictions").query("protocol == 'loso'").groupby(["method", "variant"]).apply(mae)
    controls = errors[[key for key in errors.index if key[1].startswith("control")]]
    with_face = controls.index.get_level_values("method").isin(["summary_statistics", "pain_index"])
    row = read(unbc, "tables/comparison").iloc[0]
    assert row.without_face_gain == pytest.approx(controls[~with_face].min() - row.mae)
    assert row.simple_face_gain == pytest.approx(controls[with_face].min() - row.mae)


def test_a_study_of_ratings_gets_every_measure(ward):
    rows = read(ward, "metrics").query("variant == 'fused'")
    assert rows.filter(regex="^(auc|sens|spec|bias|loa|within|mae|calibration_)").notna().all(axis=None)


def test_the_confusion_matrix_follows_from_the_predictions(loss):
    own = read(loss, "predictions").query("variant == 'fused'")
    counts = read(loss, "tables/confusion").query("variant == 'fused'")[["called_negative", "called_positive"]]
    np.testing.assert_array_equal(counts, confusion_matrix(own.label, own.prediction > 0.5))


def test_strata_follow_from_the_predictions(unbc):
    pairs = beside_predictions(unbc, "strata")
    assert {row["stratum"] for row, _ in pairs} == {"yes", "no"}
    for row, own in pairs:
        assert row["mae"] == pytest.approx(mae(own[own.sequence.str.endswith("unaff") == (row["stratum"] == "no")]))


def test_weights_keep_the_overall_gain_apart_from_the_shares(unbc):
    chosen = read(unbc, "choices").query("variant == 'late_fusion_fixed' and protocol == 'loso'")
    weights = chosen.pivot(index="fold", columns="choice", values="value").filter(like="weight_").astype(float)
    table = read(unbc, "tables/region_weights").query("method == 'gram_gak' and protocol == 'loso'").set_index("name")
    for region in ("jaw", "nose", "mouth", "eyes"):
        own = weights[f"weight_{region}"]
        assert table.weight[region] == pytest.approx(own.mean())
        assert table.share[region] == pytest.approx((own / weights.sum(axis=1)).mean())
    assert table.weight["Late fusion: overall factor"] == pytest.approx(weights.to_numpy().mean())
    assert table.published_share["eyes"] == pytest.approx(0.34, abs=0.005)


def test_times_are_the_measured_ones_and_not_called_like_for_like(unbc):
    measured, rows = read(unbc, "details/timings").set_index("sampling"), read(unbc, "tables/szczapa_table5")
    assert rows.seconds.tolist() == pytest.approx([measured[row.step][row.sampling] for row in rows.itertuples()])
    assert rows.query("step == 'kernels'").published_seconds.tolist() == [734, 3211, 12422]
    assert "Not like for like" in (unbc / "tables/szczapa_table5.tex").read_text()


def test_accuracy_is_that_of_the_nearest_level(biovid):
    pairs = beside_predictions(biovid, "biovid_accuracy")
    assert {row["variant"] for row, _ in pairs} == {
        "late_fusion",
        "late_fusion_extremes",
        "control",
        "control_extremes",
    }
    for row, own in pairs:
        levels = [0, 4] if row["variant"].endswith("extremes") else range(5)
        nearest = [min(levels, key=lambda level: abs(level - value)) for value in own.prediction]
        assert set(own.label) == set(levels)
        assert row["accuracy"] == pytest.approx(np.mean(own.label == nearest))


def test_auc_ranks_pairs_within_each_split(lee):
    pairs = beside_predictions(lee, "lee_table2")
    assert {row["protocol"] for row, _ in pairs} == {"splits"}
    assert sum(row["method"] in ("misvm", "deepfacelift") for row, _ in pairs) == 8
    for row, own in pairs:
        splits = [
            (each.label > 4, each.prediction) for _, each in own.groupby("fold") if (each.label > 4).nunique() > 1
        ]
        counts = [positive.sum() * (~positive).sum() for positive, _ in splits]
        assert row["auc"] == pytest.approx(np.average([roc_auc_score(*split) for split in splits], weights=counts))
        assert (row["published_protocol"] == "loso") == row["variant"].startswith("binary")


def test_a_table_waits_only_for_what_it_shows(unbc):
    jobs = {job.wildcards["table"]: job for job in jobs_of(unbc, "table")}
    assert jobs["szczapa_table3"].inputs["files"] == [f"{unbc.name}/metrics.csv"]
    assert jobs["szczapa_table5"].inputs["files"] == [f"{unbc.name}/details/timings.csv"]


def test_other_data_gets_no_published_value(awkward):
    assert {path.stem for path in (awkward / "tables").iterdir()} >= {"comparison", "strata", "region_weights"}
    assert not list(awkward.glob("tables/szczapa*"))
    assert "Published" not in (awkward / "report.html").read_text()
