"""The demo: a small simulated cohort in UNBC's layout."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from paintrace.pipeline.code import Code
from paintrace.shipped import shipped
from paintrace.study.loading import load_study
from paintrace.study.settings import Study

_VERSION_DIGITS = 8


def demo_file() -> Path:
    return shipped("config/demo.yaml")


def demo_study(results: Path, overrides: dict[str, Any]) -> Study:
    """The data is written while planning, and not by a checkpoint, so that a dry run shows every job."""
    code = Code()
    version = code.digest([Path(__file__).with_name("demo_data.py")])[:_VERSION_DIGITS]
    code.save()
    folder = (results / "demo" / f"data-{version}").absolute()
    if not folder.exists():
        from paintrace.pipeline.demo_data import simulate_demo

        folder.parent.mkdir(parents=True, exist_ok=True)
        for marker in folder.parent.glob(f"data-{'[0-9a-f]' * _VERSION_DIGITS}/SIMULATED"):
            shutil.rmtree(marker.parent)
        with tempfile.TemporaryDirectory(dir=folder.parent) as partial:
            simulate_demo(Path(partial, "data"))
            Path(partial, "data").rename(folder)
    return load_study([demo_file()], overrides | {"dataset": {"path": str(folder)} | overrides.get("dataset", {})})
