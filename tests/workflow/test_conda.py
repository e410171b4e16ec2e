"""`--sdm conda` runs the jobs on the environment's libraries. Part of `make test-conda`."""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from cluster.driving import PREDICTIONS, SNAKEFILE, command, run, tiny_study
from running import write_study

from paintrace.files.csv_files import read_csv

pytestmark = pytest.mark.skipif(not shutil.which("conda"), reason="conda is not on the PATH")
ENVIRONMENT = os.environ | {"CONDA_CHANNELS": "conda-forge"}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conda")
    study = tiny_study(folder, methods=["gram_gak", "deepfacelift"], deepfacelift={"epochs": 1})
    run(command(study, "--cores", 2), folder)
    return study


def installed_wheel(folder):
    """The Snakefile of a copy that pip has installed, and the variables under which Python finds that copy."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder / "site", SNAKEFILE.parent]
    run(pip, folder)
    return folder / "site/paintrace/bundled/Snakefile", {"PYTHONPATH": str(folder / "site")}


@pytest.mark.parametrize("source", ["checkout", "wheel"])
def test_jobs_load_their_libraries_from_the_environment(study, source, tmp_path):
    snakefile, variables = installed_wheel(tmp_path) if source == "wheel" else (SNAKEFILE, {})
    prefix = study.parent / "environments"
    arguments = command(study, "--sdm", "conda", "--conda-prefix", prefix, "--cores", 2, snakefile=snakefile)
    run(arguments, tmp_path, env=ENVIRONMENT | variables)

    logs = "".join(path.read_text() for path in tmp_path.glob("results/*/logs/*.log"))
    used = re.findall(r"^Used (\w+) \S+ from (.+)$", logs, re.MULTILINE)
    assert {name for name, _ in used} == {"numpy", "numba", "sklearn"}
    assert all(Path(place).is_relative_to(prefix) for _, place in used), used
    ours, hosts = (read_csv(folder / PREDICTIONS).query("method == 'gram_gak'") for folder in (tmp_path, study.parent))
    assert len(ours)
    np.testing.assert_allclose(ours.prediction, hosts.prediction, atol=1e-4)


def test_videos_are_tracked_in_an_environment_of_their_own(study, shared_data, face_model, tmp_path):
    videos = sorted((shared_data / "video/clips").iterdir())[:3]
    rows = [{"subject": video.stem, "path": video, "pain": pain, "end": 1} for pain, video in enumerate(videos)]
    prefix = study.parent / "environments"
    flags = "--sdm", "conda", "--conda-prefix", prefix, "--cores", 2
    arguments = command(write_study(tmp_path, rows), *flags, target="results/test/quality.csv")
    run(arguments, tmp_path, env=os.environ | ENVIRONMENT)

    assert read_csv(tmp_path / "results/test/quality.csv")["frames"].min() > 20
    logs = [path.read_text() for path in tmp_path.glob("results/_shared/logs/track-*.log")]
    assert len(logs) == 3 and all(f"from {prefix}" in log for log in logs)
