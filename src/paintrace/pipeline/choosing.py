"""Which study a Snakefile was asked to run."""

from pathlib import Path
from typing import Any

from paintrace.pipeline.adapter import Host
from paintrace.pipeline.demo import demo_file, demo_study
from paintrace.study.loading import load_study
from paintrace.study.settings import Study
from paintrace.study.tidying import tidied
from paintrace.study.yaml_file import read_yaml


def choose_study(host: Host, config: dict[str, Any]) -> tuple[Study, Path | None]:
    """The study, and the file that its results belong to, if it has one.

    It is read from the files themselves: Snakemake's merged config has lost their folders, and read `007` as 7.
    """
    if host.is_module:
        files = [Path(config["study"])] if "study" in config else []
        overrides = {key: value for key, value in config.items() if key not in ("study", "pathvars")}
    else:
        files, overrides = host.config_files, host.config_flags
        is_demo = all(file.resolve() == demo_file().resolve() for file in files)
        if is_demo and "path" not in overrides.get("dataset", {}):
            return demo_study(host.results, overrides), None
    return load_study(files, overrides), _naming_the_data(files)


def _naming_the_data(files: list[Path]) -> Path | None:
    """Two sites may each lay their own data over the same settings."""
    for file in reversed(files[1:]):
        settings, _ = tidied(read_yaml(file))
        if "path" in settings.get("dataset", {}):
            return file.absolute()
    return files[0].absolute() if files else None
