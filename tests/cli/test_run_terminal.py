"""`paintrace run` says little, and what it says tells the user what to do."""

import io
import os
import signal
import subprocess
import sys

import pytest
from cluster.driving import run, wait_for
from running import write_study

from paintrace.cli.progress_display import ProgressDisplay

RUN = [sys.executable, "-m", "paintrace", "run", "data", "results/test/quality.csv"]


@pytest.fixture(autouse=True)
def study(tmp_path, rows):
    return write_study(tmp_path / "data", rows)


def test_a_failure_shows_its_message_and_loses_no_result(tmp_path, rows):
    assert run(RUN, tmp_path).startswith("reading: done after")
    assert run(RUN, tmp_path).splitlines() == ["Nothing to be done: the results are up to date."]
    quality, recording = (tmp_path / "results/test/quality.csv").read_text(), tmp_path / "data" / rows[0]["path"]
    whole = recording.read_bytes()
    recording.write_bytes(whole[:500])
    for expected in (2, 1):
        lines = run(RUN, tmp_path, succeeds=False).splitlines()
        assert len(lines) == expected and str(recording) in lines[-1]
        assert (tmp_path / "results/test/previous/quality.csv").read_text() == quality

    recording.write_bytes(whole)
    assert "localrule quality:" in run([*RUN, "--full-log"], tmp_path)
    assert not (tmp_path / "results/test/previous").exists()


def test_ctrl_c_and_a_lock_each_give_two_lines(tmp_path):
    process = subprocess.Popen(RUN, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_for(lambda: list(tmp_path.glob("results/_shared/logs/read-*")), process)
    os.killpg(process.pid, signal.SIGINT)
    first, second = process.communicate()[1].splitlines()
    assert (process.returncode, "Stopped" in first, "same command" in second) == (130, True, True)

    (tmp_path / ".snakemake/locks").mkdir(exist_ok=True)
    (tmp_path / ".snakemake/locks/0.output.lock").write_text("results/test/quality.csv\n")
    first, second = run(RUN, tmp_path, succeeds=False).splitlines()
    assert "locked" in first and "--unlock" in second
    run([*RUN, "--unlock"], tmp_path)
    run(RUN, tmp_path)


def test_snakemakes_own_errors_are_shown(tmp_path):
    assert "No rule to produce absent.txt" in run([*RUN[:-1], "absent.txt"], tmp_path, succeeds=False)


def test_a_terminal_gets_one_line_by_stage_with_the_time_left():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    display = ProgressDisplay(terminal := Terminal(), {"all": 1, "read": 2, "kernel": 3}, cores=2)
    display.finish_job("read", {"digest": "a"})
    display.refresh()
    assert terminal.getvalue().endswith(" left] reading 1/2, kernels 0/3")
    assert "\n" not in terminal.getvalue()
