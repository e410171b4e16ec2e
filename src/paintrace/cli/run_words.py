"""From the words of `paintrace run`, in any order, to Snakemake's."""

import os
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from paintrace.cli.options import STUDY_NAME, study_file
from paintrace.errors import InputError, raise_problems
from paintrace.pipeline import adapter
from paintrace.pipeline.stages import STAGES
from paintrace.shipped import shipped

_STUDY_FLAGS = ("--configfile", "--configfiles")
_PROFILE_FLAG = "--profile"


def snakemake_words(words: list[str]) -> tuple[list[Path], list[str]]:
    """The study files, and Snakemake's command. Targets come first and studies last, where no flag swallows them."""
    flags, loose = _flags_and_loose_words([part for word in words for part in _flag_and_value(word)])
    raise_problems([f"{word} is not a flag. `snakemake --help` lists them." for word in loose if word.startswith("-")])
    studies = [study_file(word).absolute() for word in loose if _is_study(word)]
    targets = [word for word in loose if not _is_study(word)]
    for position, flag in enumerate(flags[:-1]):
        if flag == _PROFILE_FLAG:
            flags[position + 1] = _profile(flags[position + 1])
    ours = ["--snakefile", str(shipped("Snakefile")), "--workflow-profile", str(shipped("profiles/default"))]
    last = ["--configfile", *map(str, studies)] if studies else []
    return studies, [*targets, *ours, *flags, *last]


def may_submit(words: list[str]) -> bool:
    """Whether anything could name an executor other than this machine."""
    flags = ("--prof", "--workflow-prof", "--exec", "-e")
    return "SNAKEMAKE_PROFILE" in os.environ or any(word.startswith(flags) for word in words)


def _flag_and_value(word: str) -> list[str]:
    """Takes `--cores=3` and `-c3` apart."""
    if word.startswith("--"):
        return word.split("=", 1)
    return [word[:2], word[2:]] if re.fullmatch(r"-[cj](\d+|all)", word) else [word]


def _flags_and_loose_words(words: list[str]) -> tuple[list[str], list[str]]:
    """Loose words are studies, targets and unknown flags."""
    known = adapter.command_flags()
    flags: list[str] = []
    loose: list[str] = []
    flag, values = None, 0  # the last flag, and how many values have followed it
    for word in words:
        if flag and values < flag.most_values and _is_value(word, flag):
            flags.append(word)
            values += 1
        elif word == "--" or word in _STUDY_FLAGS:
            flag = None
        else:
            flag, values = _flag_named(word, known), 0
            (flags if flag else loose).append(word)
    return flags, loose


def _flag_named(word: str, known: Mapping[str, adapter.Flag]) -> adapter.Flag | None:
    """Also by the start of a long flag, or by the last letter of a run of short ones, as Snakemake reads them."""
    if word in known:
        return known[word]
    if word.startswith("--"):
        matches = [flag for name, flag in known.items() if name.startswith(word)]
        return matches[0] if matches else None
    if re.fullmatch(r"-\w+", word) and all(f"-{letter}" in known for letter in word[1:]):
        return known[f"-{word[-1]}"]
    return None


def _is_value(word: str, flag: adapter.Flag) -> bool:
    if flag.needs_one:
        return True
    if flag.choices:
        return word in flag.choices
    if word.startswith("-") or _is_study_file(word):
        return False
    return "=" in word or not flag.takes_pairs


def _is_study_file(word: str) -> bool:
    if word.lower().endswith((".yaml", ".yml")):
        return "=" not in word or Path(word).is_file()
    return word not in STAGES and Path(word, STUDY_NAME).is_file()


def _is_study(word: str) -> bool:
    """Taken for a target, a sheet given by mistake would be "up to date", and the demo would be planned."""
    is_other_file = Path(word).exists() and "results" not in Path(word).parts and word not in [*STAGES, "all"]
    return _is_study_file(word) or is_other_file


def _profile(name: str) -> str:
    """The user's own profile of this name comes before ours."""
    ours = shipped("profiles") / name
    if adapter.has_profile(name) or not ours.is_dir():
        return name
    if name == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("`--profile slurm` needs a plugin: pip install snakemake-executor-plugin-slurm")
    return str(ours)
