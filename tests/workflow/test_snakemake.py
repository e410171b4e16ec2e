"""The real workflow, as users run it."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from running import run_study, sheet_rows, write_study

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
    assert "No rule to produce" in snakemake(tmp_path, f"results/_shared/kernels/{20 * 'a'}.npz").stdout

    for keys in ({}, {"name": "second"}, {"name": "third", "methods": "recommended"}):
        write_study(tmp_path, [row | {"pain": 10 - row["pain"]} for row in rows[3:]], **keys)
        rules = pending(tmp_path)
        assert {"fit", "predict", "report"} <= set(rules)
        assert not {"read", "trajectories", "kernel"} & set(rules)

    write_study(tmp_path, rows)
    rules = pending(tmp_path)
    assert [rules.count(rule) for rule in ("read", "trajectories", "kernel")] == [1, 1, 4]

    write_study(tmp_path, rows[3:])
    assert pending(tmp_path) == []
    np.save(tmp_path / rows[3]["path"], np.load(tmp_path / rows[3]["path"])[1:])
    assert pending(tmp_path).count("read") == 1


def test_snakemakes_report_is_private_when_it_shows_a_face(tmp_path):
    rows = sheet_rows(tmp_path, simulate_cohort(subjects=4, sequences=3, frames=30))
    run_study(write_study(tmp_path, rows, methods="gram_gak", show_faces=True), tmp_path / "results")
    (tmp_path / "earlier.html").touch(0o644)
    for name in ("new.zip", "earlier.html"):
        result = snakemake(tmp_path, "--report", name)
        assert result.returncode == 0, result.stdout
        assert (tmp_path / name).stat().st_size
        assert (tmp_path / name).stat().st_mode & 0o077 == 0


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
    assert not list(tmp_path.glob("results/_shared/kernels/*"))
