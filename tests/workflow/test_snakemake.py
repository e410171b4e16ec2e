"""The real workflow, as users run it."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from running import run_study, sheet_rows, write_study

from paintrace import log_gak, open_study
from paintrace.simulate import simulate_cohort

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


def snakemake(folder, *arguments):
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments,
        "-s",
        SNAKEFILE,
        "--cores",
        "2",
        "--configfile",
        "study.yaml",
    ]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def pending(folder):
    """The rules of a dry run's jobs."""
    result = snakemake(folder, "--dry-run")
    assert result.returncode == 0, result.stdout
    return re.findall(r"^(?:local)?rule (\w+):", result.stdout, re.MULTILINE)


def test_only_what_a_change_touches_runs_again(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=3, frames=30))
    write_study(tmp_path, rows[3:])
    result = snakemake(tmp_path)
    assert result.returncode == 0, result.stdout
    assert "results/test/report.html" in result.stdout
    assert pending(tmp_path) == []
    assert "give no such file" in snakemake(tmp_path, "results/test/trajectories/nobody.npz").stdout

    for keys in ({}, {"name": "second"}, {"name": "third", "methods": "recommended"}):
        write_study(tmp_path, [row | {"pain": 10 - row["pain"]} for row in rows[3:]], **keys)
        rules = pending(tmp_path)
        assert {"fit", "predict", "report"} <= set(rules)
        assert not {"read", "trajectories", "kernel"} & set(rules)

    write_study(tmp_path, rows)
    rules = pending(tmp_path)
    assert [rules.count(rule) for rule in ("read", "trajectories", "kernel")] == [1, 1, 2]

    write_study(tmp_path, rows[3:])
    for path in [*tmp_path.glob("results/_shared/recordings/*"), *tmp_path.glob("*.npy")]:
        path.touch()
    assert pending(tmp_path) == []
    np.save(tmp_path / rows[3]["path"], np.load(tmp_path / rows[3]["path"])[1:])
    assert pending(tmp_path).count("read") == 1


@pytest.mark.parametrize("show_faces", [False, True])
def test_snakemakes_report_holds_no_participants_face(tmp_path, show_faces):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=3, frames=30))
    run_study(write_study(tmp_path, rows, methods=[], show_faces=show_faces), tmp_path / "results")
    result = snakemake(tmp_path, "--report", "made.zip")
    assert result.returncode == 0, result.stdout
    names = [Path(name).name for name in zipfile.ZipFile(tmp_path / "made.zip").namelist() if "/raw/" in name]
    assert "comparison.png" in names
    assert ("face.png" in names) == ("report.html" in names) == (not show_faces)


def test_the_manuals_example_rule_uses_the_named_files(tmp_path):
    cohort = simulate_cohort(subjects=4, sequences=3, frames=30)
    write_study(tmp_path, sheet_rows(tmp_path, cohort), name="ward", methods="recommended")
    manual = (SNAKEFILE.parent / "docs/extending.md").read_text()
    (tmp_path / "Snakefile").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    faces = "results/ward/trajectories/s02.npz"
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", "nearest.csv", faces, "-c2"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert len((tmp_path / "nearest.csv").read_text().splitlines()) == 1 + len(cohort.sequences)

    with np.load(tmp_path / faces) as arrays:
        assert list(arrays["sequences"]) == list(cohort.sequences[3:6])
        assert len(arrays["points_0"]) == len(cohort.recordings[3])
    with np.load(tmp_path / "results/ward/kernels/mouth/lambda100_sigma0.7_sampling0.5.npz") as arrays:
        assert list(arrays["sequences"]) == list(cohort.sequences)
        found = arrays["kernel"]
    write_study(tmp_path, sheet_rows(tmp_path, cohort), name="gram", methods="gram_gak")
    study = open_study(run_study(tmp_path / "study.yaml", tmp_path / "results", until="kernel"))
    logs = log_gak(study.trajectories("mouth"), sigmas=0.7)[0]
    np.testing.assert_allclose(found, np.exp(logs - logs.diagonal() / 2 - logs.diagonal()[:, None] / 2), atol=1e-3)


@pytest.mark.parametrize(
    ("change", "keys", "cause"),
    [
        ({}, {"protocl": "loso"}, "unknown key `protocl`"),
        ({"path": "absent.npy"}, {}, "absent.npy"),
        ({"pain": 11}, {}, "outside the scale"),
        ({"sequence": "s02_01"}, {}, "s02_01"),
        ({}, {"protocols": "5-fold"}, "Too few subjects"),
        ({"path": "study.yaml"}, {}, "s01_01: "),
    ],
)
def test_mistakes_stop_the_run_before_heavy_work(tmp_path, change, keys, cause):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=3, sequences=2, frames=30))
    write_study(tmp_path, [rows[0] | change, *rows[1:]], **keys)
    result = snakemake(tmp_path)
    assert result.returncode != 0
    assert cause in result.stdout
    assert "Traceback" not in result.stdout
    assert not list(tmp_path.glob("results/_shared/kernels/*/*"))
