import subprocess
import sys
from pathlib import Path

import pytest
from running import write_study
from snakemake.cli import parse_args

from paintrace import InputError
from paintrace.cli import run_words
from paintrace.cli.run_words import snakemake_words
from paintrace.shipped import shipped


def settings_of(line):
    return parse_args(snakemake_words(line.split())[1])[1]


@pytest.mark.parametrize(
    "line",
    [
        "study.yaml one two --cores 3",
        "one study.yaml --cores 3 two",
        "--cores 3 one two study.yaml",
        "--cores 3 --configfile study.yaml one two",
        "one --configfile=study.yaml -c3 two",
        "--config seed=1 study.yaml --cores 3 one -n -- two",
        "study.yaml --config seed=1 one two --cores=3",
        "study.yaml --set-resources fit:mem_mb=1 one --sdm conda two -nc 3",
        "--quiet study.yaml --cores 3 one --rerun-triggers mtime two",
    ],
)
def test_the_study_and_targets_may_stand_anywhere(line):
    settings = settings_of(line)
    assert list(map(Path, settings.configfile)) == [Path("study.yaml").absolute()]
    assert (sorted(settings.targets), settings.cores) == (["one", "two"], 3)


@pytest.mark.parametrize("line", ["-n ward", "ward -n", "--cores 2 ward", "--config seed=1 ward", "--until read ward"])
def test_a_folder_may_follow_a_flag(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward").mkdir()
    (tmp_path / "ward/study.yaml").touch()
    settings = settings_of(line)
    assert (list(map(Path, settings.configfile)), list(settings.targets)) == ([tmp_path / "ward/study.yaml"], [])


def test_a_value_spelt_like_a_target_stays_with_its_flag():
    settings = settings_of("predict --forcerun predict")
    assert (list(settings.targets), list(settings.forcerun)) == (["predict"], ["predict"])


def test_the_shipped_default_profile_is_not_shadowed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "default").mkdir()
    settings = settings_of("")
    assert settings.rerun_incomplete
    assert not settings.configfile


def test_the_users_own_profile_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setattr(run_words, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="needs a plugin"):
        settings_of("--profile slurm")
    monkeypatch.setattr(run_words, "find_spec", lambda name: True)
    assert snakemake_words(["--profile=slurm"])[1][-1] == str(shipped("profiles/slurm"))
    (own := tmp_path / "settings" / "snakemake" / "slurm").mkdir(parents=True)
    (own / "config.yaml").write_text("retries: 7\n")
    assert settings_of("--profile slurm").retries == 7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("study.yaml", "dataset:\n\tpath: x\n", "not tabs"),
        ("study.yaml", "name: 2027-13-45\n", "names in quotes"),
        ("samples.csv", "sequence,path\na,b\n", "`key: value` lines"),
    ],
)
def test_a_mistake_in_the_file_gets_our_message(paintrace, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    status, _, err = paintrace("run", name)
    assert status == 1
    assert message in err


def test_an_unknown_flag_is_named(paintrace):
    assert paintrace("run", "--kores", "2") == (
        1,
        "",
        "paintrace: --kores is not a flag. `snakemake --help` lists them.\n",
    )


def test_runs_a_target_from_a_folder_with_spaces(tmp_path, rows):
    write_study(tmp_path / "data", rows)
    (folder := tmp_path / "my work").mkdir()
    command = [sys.executable, "-m", "paintrace", "run", "../data", "results/test/quality.csv"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (folder / "results/test/quality.csv").read_text().count(",used,") == len(rows)
    assert not (folder / "results/test/predictions.csv").exists()
