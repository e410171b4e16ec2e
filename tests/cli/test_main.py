import subprocess
import sys
from importlib.metadata import version

import pytest

from paintrace import cli


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_has_help_with_an_example(paintrace, command):
    status, out, _ = paintrace(command, "--help")
    assert status == 0
    assert f"\n  paintrace {command}" in out


def test_version(paintrace):
    assert paintrace("--version")[:2] == (0, f"paintrace {version('paintrace')}\n")


def test_help_loads_no_heavy_library():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "paintrace"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "predict" in done.stdout
    assert "argparse" in loaded
    assert loaded.isdisjoint({"numpy", "snakemake", "numba", "pandas", "jinja2"})


@pytest.mark.parametrize(
    "words",
    [
        ("check", "absent"),
        ("run", "absent.yaml"),
        ("view", "absent"),
        ("predict", "absent", "x"),
        ("export", "absent", "x"),
    ],
)
def test_a_missing_file_is_one_message(paintrace, words):
    status, out, err = paintrace(*words)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("paintrace: ")
    assert "absent" in err


@pytest.mark.parametrize(
    ("error", "result"),
    [(KeyboardInterrupt(), (130, "", "")), (OSError("disk full"), (1, "", "paintrace: disk full\n"))],
)
def test_interruptions_leave_no_traceback(paintrace, monkeypatch, error, result):
    def interrupted(arguments):
        raise error

    monkeypatch.setattr(cli.check, "execute", interrupted)
    assert paintrace("check", "study.yaml") == result


@pytest.mark.parametrize("option", [("--fps", "0"), ("--fps", "nan"), ("--image-size", "640"), ("--colour", "red")])
def test_bad_options_are_named(paintrace, option):
    status, _, err = paintrace("view", "clip.csv", *option)
    assert status == 2
    assert option[0] in err.splitlines()[-1]


def test_simulate_passes_its_options_on(paintrace, tmp_path):
    sizes = ("--subjects", 2, "--sequences", 1, "--frames", 6)
    status, out, _ = paintrace("simulate", "lee", "my data", *sizes, "--stage", "--seed", 7, "--signal", 0.5)
    assert status == 0
    assert "paintrace run 'my data/study.yaml'" in out
    assert len(list(tmp_path.glob("my data/stage/*/*-face.zip"))) == 2
    assert "signal=0.5, seed=7" in (tmp_path / "my data" / "SIMULATED").read_text()
