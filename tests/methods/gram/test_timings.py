from running import run_study, sheet_rows, write_study

from paintrace.files.csv_files import read_csv
from paintrace.methods.gram.timings import STEPS, write_timings
from paintrace.simulate import simulate_cohort


def test_every_step_is_timed_at_every_sampling(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=3, sequences=2, frames=30))
    grid = {"lambda": "none", "sigma": 0.7, "sampling": 0.5, "fusions": []}
    study = write_study(tmp_path, rows, methods="gram_gak", gram_gak=grid)
    results = run_study(study, tmp_path / "results", until="predict")
    [cohort] = results.glob("work/cohort/*.json")
    write_timings(cohort, sorted(results.parent.glob("_shared/trajectories/*.npz")), tmp_path / "timings.csv")
    timings = read_csv(tmp_path / "timings.csv")
    assert timings["sampling"].tolist() == [0.25, 0.5, 1]
    assert timings[list(STEPS)].notna().all(axis=None)
