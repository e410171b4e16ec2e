"""The stages in the order of the flow: the function that does each, what it writes, and the code it rests on."""

import gc
import inspect
import sys
import traceback
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import msgspec

from paintrace.errors import InputError
from paintrace.files.storage import PathLike

SHARED = "_shared"  # the folder of what holds no label, which all studies use
TABLE_FORMATS = ("csv", "md", "tex")


class Stage(NamedTuple):
    function: str
    outputs: dict[str, str]  # by the function's parameter; relative to the results folder
    sources: str  # files and folders of the package


def _tables(names: str, folder: str = "") -> dict[str, str]:
    return {name: f"{{name}}/{folder}{name}.csv" for name in names.split()}


_READING = "recordings files video"
_GEOMETRY = "trajectories numerics"
_LEARNING = f"{_GEOMETRY} kernel evaluation/cohort.py methods recommended evaluation/runner.py evaluation/splits.py"
_SCORING = f"{_LEARNING} evaluation files"
_DRAWING = f"{_SCORING} report"
STAGES = {
    "read": Stage("recordings.read.read_subject", {"recordings": f"{SHARED}/recordings/{{key}}.npz"}, _READING),
    "read_encrypted": Stage(
        "recordings.read.read_subject", {"recordings": f"{SHARED}/decrypted/{{key}}.npz"}, _READING
    ),
    "check": Stage(
        "recordings.check.check_recordings", {"checked": f"{SHARED}/checked/{{key}}"}, "recordings/check.py"
    ),
    "quality": Stage("evaluation.cohort.write_quality", _tables("quality"), "evaluation/cohort.py files"),
    "trajectories": Stage(
        "trajectories.subject.write_trajectories",
        {"trajectories": f"{SHARED}/trajectories/{{key}}.npz"},
        _GEOMETRY,
    ),
    "frames": Stage(
        "methods.frames.subject.write_frames",
        {"frames": f"{SHARED}/frames/{{key}}.npy"},
        "methods/frames",
    ),
    "kernel": Stage("kernel.blocks.write_block", {"block": f"{SHARED}/kernels/{{key}}.npz"}, f"{_GEOMETRY} kernel"),
    "cohort": Stage(
        "evaluation.cohort.write_cohort", {"cohort": "{name}/work/cohort/{key}.json"}, "evaluation/cohort.py"
    ),
    "folds": Stage("evaluation.outside.write_folds", _tables("folds"), _SCORING),
    "fit": Stage("evaluation.runner.run_fits", {"fits": "{name}/work/fits/{key}.npz"}, _LEARNING),
    "predict": Stage(
        "evaluation.predictions.write_predictions",
        _tables("predictions variants choices intervals") | _tables("validation traces", "details/"),
        _SCORING,
    ),
    "metrics": Stage("evaluation.metrics.write_metrics", _tables("metrics strata comparisons"), _SCORING),
    "health": Stage("methods.gram.health.write_health", _tables("health", "details/"), _SCORING),
    "timings": Stage("methods.gram.timings.write_timings", _tables("timings", "details/"), _SCORING),
    "model": Stage("methods.recommended.final_model.write_model", {"model": "{name}/model.npz"}, _SCORING),
    "table": Stage(
        "report.tables.files.write_table", {each: f"{{name}}/tables/{{key}}.{each}" for each in TABLE_FORMATS}, _DRAWING
    ),
    "data_figures": Stage("report.figures.files.write_figures", {}, _DRAWING),  # planning names the figures
    "figures": Stage("report.figures.files.write_figures", {}, _DRAWING),
    "report": Stage("report.page.files.write_report", {"page": "{name}/report.html"}, _DRAWING),
}


class Call(msgspec.Struct):
    """A rule's one param. The digest covers all that Snakemake cannot see, so that nothing goes stale."""

    stage: str
    digest: str
    settings: msgspec.Raw


def call_stage(param: str, files: Mapping[str, Any], threads: int = 1) -> None:
    """Call the stage's function with those of the settings (`job`), files and threads that it takes."""
    call = msgspec.json.decode(param, type=Call)
    module, name = STAGES[call.stage].function.rsplit(".", 1)
    function = getattr(import_module(f"paintrace.{module}"), name)
    parameters = inspect.signature(function).parameters
    arguments = {key: value for key, value in {**files, "threads": threads}.items() if key in parameters}
    if "outputs" in parameters:
        arguments |= {key: files[key] for key in STAGES[call.stage].outputs}
    if "job" in parameters:
        arguments["job"] = msgspec.json.decode(call.settings, type=get_type_hints(function)["job"])
    function(**arguments)


def run_job(param: str, files: Iterable[tuple[str, Any]], threads: int, log: PathLike) -> None:
    """As `call_stage`, for a job of the workflow. What users can fix comes out as a message alone."""

    def leave(text: str) -> None:
        with suppress(OSError):  # the disk may be full
            Path(log).write_text(text, encoding="utf-8", errors="backslashreplace")

    gc.set_threshold(100_000)  # imports and figures make many objects that stay, so collecting often is wasted
    try:
        with Path(log).open("w", encoding="utf-8", errors="backslashreplace") as file, redirect_stdout(file):
            call_stage(param, dict(files), threads)
            for library in filter(None, map(sys.modules.get, ("numpy", "numba", "sklearn"))):
                print(f"Used {library.__name__} {library.__version__} from {library.__path__[0]}")
    except (InputError, OSError, MemoryError) as error:
        message = f"paintrace: {str(error) or 'out of memory'}"
        leave(message + "\n")
        sys.exit(message)
    except Exception:
        leave(traceback.format_exc())
        raise
