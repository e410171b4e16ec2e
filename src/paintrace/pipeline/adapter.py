"""All that reads Snakemake's own objects. pyproject.toml bounds its version to those that this is tested on."""

import logging
import math
import os
import re
import shlex
import socket
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = "<results>"  # a path variable, which an importing workflow can move


class Host:
    """The workflow that runs our rules: our own, or one that imports them as a module."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.is_module = not workflow.modifier.is_main_snakefile()
        self.is_main_process = workflow.is_main_process  # and not a job on a cluster
        self.is_dry_run = workflow.output_settings.dryrun
        self.results = Path(workflow.modifier.path_modifier.modify(workflow.pathvars.apply(RESULTS), "output"))
        self.config_files = [Path(file) for file in workflow.config_settings.configfiles]
        self.config_flags = dict(workflow.config_settings.config)
        self.uses_conda = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)

    @property
    def submits_jobs(self) -> bool:
        """Known only once the Snakefile has been read."""
        return self._workflow.non_local_exec

    @property
    def forces_rules(self) -> bool:
        """Whether `--forcerun` names any. Known only once the Snakefile has been read."""
        return bool(self._workflow.dag_settings.forcerun)

    def limit_resource(self, name: str, amount: int) -> None:
        """As `--resources` does, unless that names it. A profile's list would be lost to any such flag."""
        if name not in self._workflow.global_resources:
            self._workflow.register_resource(name, amount)

    def quote_python(self) -> None:
        """Snakemake puts sys.executable into shell commands unquoted, which breaks on a space."""
        if shlex.quote(sys.executable) == sys.executable or not Path(sys.executable).exists():
            return
        # A process that submits jobs joins the path to their commands unformatted, so there it must hold the quotes.
        may_submit = self._workflow.resource_settings.nodes is not None
        sys.executable = shlex.quote(sys.executable) if may_submit else _QuotedPath(sys.executable)


class _QuotedPath(str):
    def __format__(self, spec: str) -> str:
        return shlex.quote(str.__str__(self))


def ancient(paths: str | list[str]) -> Any:
    """Inputs whose times do not count."""
    from snakemake.io import ancient

    return ancient(paths)


def announce(message: str) -> None:
    """In Snakemake's log, even if that is `--quiet`."""
    from snakemake.logging import logger

    logger.warning(message)


def stay_offline() -> None:
    """For a run on this machine. Call it before Snakemake is imported, which would otherwise open two sockets."""
    os.environ.setdefault("SLURM_CONF", os.devnull)  # its SLURM plugin runs `scontrol`, which would ask DNS for one
    socket.has_ipv6 = False  # or urllib3 binds an address, to see if it can


class Flag(NamedTuple):
    """What may follow one of Snakemake's flags."""

    needs_one: bool  # exactly one value, whatever it looks like
    most_values: float
    choices: list[str]  # if it takes no others
    takes_pairs: bool  # as in KEY=VALUE


def command_flags() -> dict[str, Flag]:
    """By each of their spellings."""
    from snakemake.cli import get_argument_parser

    flags: dict[str, Flag] = {}
    for action in get_argument_parser()._actions:
        most = {None: 1, "?": 1, "*": math.inf, "+": math.inf}.get(action.nargs, action.nargs)
        flag = Flag(action.nargs is None, most, list(map(str, action.choices or ())), "=" in str(action.metavar))
        flags |= dict.fromkeys(action.option_strings, flag)
    return flags


def has_profile(name: str) -> bool:
    from snakemake.cli import get_profile_dir

    return bool(get_profile_dir(name))


def require_config(path: Path) -> None:
    """Raises whatever Snakemake would on reading it."""
    from snakemake.common.configfile import load_configfile

    load_configfile(path)


def parse_command(words: list[str]) -> tuple[Any, Any]:
    """Snakemake's parser, and the settings that these words and their profiles give."""
    from snakemake.cli import parse_args

    return parse_args(words)


def run_command(parser: Any, settings: Any) -> bool:
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception

    try:
        return bool(args_to_api(settings, parser))
    except Exception as error:
        print_exception(error)
        return False


class Event(NamedTuple):
    """A line of Snakemake's log."""

    kind: str  # as in `job_finished`, or empty
    message: str
    is_error: bool
    details: Mapping[str, Any]


def listen(listener: Callable[[Event], bool]) -> Callable[[], None]:
    """The listener hears each event first, and says whether Snakemake may print it. Gives the call that ends this."""
    from snakemake.logging import logger

    def hear(record: logging.LogRecord) -> bool:
        kind = str(getattr(getattr(record, "event", None), "value", ""))
        details = dict(vars(record))
        for name in details.keys() & {"input", "log"}:  # Snakemake adds remarks, as in "PATH (ancient)"
            details[name] = [re.sub(r" \([^/]*\)$", "", path) for path in details[name]]
        return listener(Event(kind, record.getMessage(), record.levelno >= logging.ERROR, details))

    logger.addFilter(hear)
    return lambda: logger.removeFilter(hear)
