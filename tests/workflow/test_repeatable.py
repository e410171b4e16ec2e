from running import run_study

from paintrace.simulate import simulate


def test_two_runs_from_scratch_give_the_same_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("paintrace.pipeline.groups.LEAST_RECORDINGS", 8)
    keys = {
        "methods": ["gram_gak", "recommended", "deepfacelift", "misvm"],
        "protocols": "5-fold",
        "gram_gak": {"lambda": 100, "sampling": 0.5},
        "deepfacelift": {"epochs": 1, "frames_per_epoch": 300, "layers": [8]},
        "misvm": {"bag_size": 5},
    }
    runs = []
    for name in ("first", "second"):
        study = simulate("unbc", tmp_path / name / "data", subjects=5, sequences=5, frames=40)
        results = run_study(study, tmp_path / name / "results", keys, until="tables")
        files = [*results.glob("*.csv"), *results.glob("tables/*")]
        runs.append({file.name: file.read_bytes() for file in files if file.stem != "szczapa_table5"})
    assert {"predictions.csv", "szczapa_table3.tex", "lee_table2.md"} < runs[0].keys()
    assert runs[0] == runs[1]
