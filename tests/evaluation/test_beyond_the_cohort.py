"""External validation, methods of one's own, and outside predictions."""

import shutil
from pathlib import Path

import pytest
from running import run_study, sheet_rows, write_study

from paintrace import InputError
from paintrace.files.csv_files import read_csv
from paintrace.simulate import simulate, simulate_cohort


def test_a_model_of_unbc_transfers_to_a_lee_cohort(tmp_path):
    study = simulate("unbc", tmp_path / "unbc", subjects=12, sequences=8, frames=90, seed=1)
    simulate("lee", tmp_path / "lee", subjects=6, sequences=5, frames=120, seed=2)
    other = {"kind": "lee", "path": str(tmp_path / "lee"), "scores": str(tmp_path / "lee" / "scores.csv")}
    keys = {"test_dataset": other, "methods": "recommended", "protocols": [], "dataset": {"reading": {"fps": 30}}}
    results = run_study(study, tmp_path / "results", keys, until="metrics")
    mae = read_csv(results / "metrics.csv").set_index(["method", "variant"])["mae"]
    assert mae["recommended", "fused"] < 0.85 * min(mae["training_mean"].item(), mae["training_median"].item())
    quality = read_csv(results / "quality.csv")
    assert (set(quality["layout"]), set(quality["fps"])) == ({"unbc66 2D"}, {30})
    assert read_csv(results / "predictions.csv")["subject"].str.fullmatch(r"p\d+").all()


def test_label_scales_and_namesake_sequences_are_brought_together(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=3, frames=20))
    write_study(
        tmp_path, [row | {"pain": 10 * row["pain"], "sequence": rows[i]["sequence"]} for i, row in enumerate(rows[9:])]
    )
    (tmp_path / "samples.csv").rename(tmp_path / "others.csv")
    study = write_study(tmp_path, rows[:9], test_dataset={"path": "others.csv", "label": "pain", "scale": [0, 100]})
    found = read_csv(run_study(study, tmp_path / "results", until="predict") / "predictions.csv").query(
        "variant == 'fused'"
    )
    assert found.query("protocol == 'external'")["label"].tolist() == pytest.approx([row["pain"] for row in rows[9:]])
    assert "s04" not in set(found.query("protocol == 'loso'")["subject"])


@pytest.fixture
def rows(tmp_path):
    return sheet_rows(tmp_path, simulate_cohort(subjects=6, sequences=6, frames=40))


def with_outside(folder, rows, lines):
    (folder / "theirs.csv").write_text(
        "sequence,prediction\n" + "".join(f"{row['sequence']},{row['pain']}\n" for row in lines)
    )
    shutil.copy(Path(__file__).parents[2] / "examples" / "peak_movement.py", folder)
    return write_study(folder, rows, methods=["peak_movement:PeakMovement", "theirs.csv"])


def test_own_methods_reach_the_comparison_table(tmp_path, rows):
    results = run_study(with_outside(tmp_path, rows, rows), tmp_path / "results", until="tables")
    compared = read_csv(results / "comparisons.csv").set_index(["method", "question"])
    assert compared["verdict"]["theirs.csv", "main_method"] == "better"
    assert compared["value"]["peak_movement:PeakMovement", "strongest_control"] < 2.5
    table = (results / "tables" / "comparison.csv").read_text(encoding="utf-8")
    assert "peak_movement:PeakMovement" in table and "theirs.csv" in table


@pytest.mark.parametrize(
    ("pick", "cause"), [(lambda r: r[1:], "'s01_01'.* is missing"), (lambda r: r + r[:1], "'s01_01' is repeated")]
)
def test_incomplete_outside_predictions_are_refused(tmp_path, rows, pick, cause):
    with pytest.raises(InputError, match=cause):
        run_study(with_outside(tmp_path, rows, pick(rows)), tmp_path / "results", until="predict")
