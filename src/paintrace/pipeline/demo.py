"""The demo: a small simulated cohort in UNBC's layout."""

import shutil
import tempfile
from pathlib import Path

from paintrace.pipeline.plan import source_digest
from paintrace.shipped import shipped
from paintrace.study.loading import load_study
from paintrace.study.settings import Study

SIZE = {"subjects": 8, "sequences": 6, "frames": 80}


def demo_file() -> Path:
    return shipped("config/demo.yaml")


def demo_study(results: Path, overrides: dict) -> Study:
    """The data is written while planning, and not by a checkpoint, so that a dry run shows every job."""
    folder = (results / "demo" / f"data-{source_digest('simulate planning/demo.py')[:8]}").absolute()
    if not folder.exists():
        from paintrace.simulate import simulate

        folder.parent.mkdir(parents=True, exist_ok=True)
        for outdated in folder.parent.glob("data-????????"):
            shutil.rmtree(outdated)
        with tempfile.TemporaryDirectory(dir=folder.parent) as partial:
            simulate("unbc", Path(partial, "data"), **SIZE)  # type: ignore[arg-type]
            Path(partial, "data").rename(folder)
    return load_study([demo_file()], overrides | {"dataset": {"path": str(folder)} | overrides.get("dataset", {})})
