"""Run a study, or the demo without one.

All other flags and targets go to Snakemake; `snakemake --help` lists them.
Results are written to results/NAME/ in the working folder.

examples:
  paintrace run
  paintrace run study.yaml --cores 8
  paintrace run study.yaml --dry-run
  paintrace run study.yaml results/NAME/metrics.csv
  paintrace run study.yaml --config calibration=subject
  paintrace run study.yaml --profile slurm
"""

import argparse
import gc
from importlib.util import find_spec
from pathlib import Path

from paintrace.cli.options import STUDY_NAME, study_file
from paintrace.errors import InputError, raise_problems
from paintrace.shipped import shipped

_STUDY_FLAGS = ("--configfile", "--configfiles")
_PROFILE_FLAGS = ("--profile", "--workflow-profile")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [STUDY] [--cores N] [Snakemake flags and targets]"
    parser.add_argument(
        "study",
        metavar="STUDY",
        nargs="?",
        help=f"a study file, or a folder with {STUDY_NAME}; of several, the last wins",
    )
    parser.add_argument("-c", "--cores", metavar="N", help="how many cores to use (default: all)")
    parser.add_argument("-n", "--dry-run", action="store_true", help="list the jobs, and run none")
    parser.add_argument("--profile", metavar="NAME", help="a Snakemake profile; `slurm` submits to a SLURM cluster")


def execute(arguments: argparse.Namespace) -> int:
    gc.set_threshold(100_000)  # Snakemake's modules and jobs are many objects that stay, so collecting often is wasted
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception
    from snakemake.utils import available_cpu_count

    studies, others = split_studies(arguments.words)
    for study in studies:
        _require_readable(study)
    words = snakemake_words(studies, others)
    try:
        parser, settings = parse_args(words)
        if settings.cores is None and settings.jobs is None:  # known only now, since a profile may set them
            settings.cores = available_cpu_count()
        return 0 if args_to_api(settings, parser) else 1
    except Exception as error:
        print_exception(error)
        return 1


def _require_readable(study: Path) -> None:
    """Snakemake opens the file before the workflow does, and would answer a mistake with a traceback."""
    from snakemake.common.configfile import load_configfile

    from paintrace.study.yaml_file import read_yaml

    read_yaml(study)
    try:
        load_configfile(study)
    except Exception as error:
        raise InputError(f"Snakemake cannot read {study} ({error}). Save it as UTF-8, with names in quotes.") from None


def split_studies(words: list[str]) -> tuple[list[Path], list[str]]:
    """The study files, wherever they stand, and the words that are left for Snakemake."""
    words = [part for word in words for part in _flag_and_value(word)]
    studies, others = [], []
    for before, word in zip([None, *words], words, strict=False):
        if _is_study(word, before):
            studies.append(study_file(word).absolute())
        elif word not in _STUDY_FLAGS:
            others.append(word)
    return studies, others


def _flag_and_value(word: str) -> list[str]:
    return word.split("=", 1) if word.partition("=")[0] in _STUDY_FLAGS + _PROFILE_FLAGS else [word]


def _is_study(word: str, before: str | None) -> bool:
    if before in _STUDY_FLAGS + _PROFILE_FLAGS:
        return before in _STUDY_FLAGS
    if word.lower().endswith((".yaml", ".yml")):
        return "=" not in word or Path(word).is_file()
    # Taken for a target, a sheet given by mistake would be "up to date", and the demo would be planned.
    return before is None and Path(word).exists() and "results" not in Path(word).parts


def snakemake_words(studies: list[Path], words: list[str]) -> list[str]:
    """Targets come first and studies last, where no flag can swallow them."""
    from snakemake.cli import get_argument_parser

    known, unknown = get_argument_parser().parse_known_args(words)
    targets = [word for word in [*known.targets, *unknown] if word != "--"]
    raise_problems([f"{word} is not a flag. `snakemake --help` lists them." for word in targets if word[:1] == "-"])
    flags = [
        _profile(word) if before == "--profile" else word
        for before, word in zip([None, *words], words, strict=False)
        if word != "--" and not any(word is target for target in targets)  # a flag's value may be spelt the same
    ]
    ours = ["--snakefile", str(shipped("Snakefile")), "--workflow-profile", str(shipped("profiles/default"))]
    return [*targets, *ours, *flags, *(["--configfile", *map(str, studies)] if studies else [])]


def _profile(name: str) -> str:
    """The user's own profile of this name comes before ours."""
    from snakemake.cli import get_profile_dir

    ours = shipped("profiles") / name
    if get_profile_dir(name) or not ours.is_dir():
        return name
    if name == "slurm" and not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("`--profile slurm` needs a plugin: pip install snakemake-executor-plugin-slurm")
    return str(ours)
