"""Writing a simulated data set, with its marker and a study that runs on it."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

import numpy as np
import yaml
from tqdm import tqdm

from paintrace.datasets.folders import SIMULATED_MARKER
from paintrace.errors import InputError
from paintrace.simulate.biovid import Biovid
from paintrace.simulate.design import Simulation
from paintrace.simulate.lee import Lee
from paintrace.simulate.unbc import Unbc


class Simulator(Protocol):
    """A data set that is planned when it is made, so that its size is known before anything is written."""

    lengths: np.ndarray  # frames of each recording
    frame_bytes: int  # roughly
    study: dict

    def write(self, folder: Path) -> Iterator[None]:
        """Write the files, yielding after each recording."""


SIMULATORS: dict[str, Callable[[Simulation], Simulator]] = {"unbc": Unbc, "biovid": Biovid, "lee": Lee}


def simulate(
    kind: str,
    folder: str | Path,
    *,
    subjects: int | None = None,
    sequences: int | None = None,
    frames: int | None = None,
    signal: float = 1.0,
    seed: int = 0,
    openpose: bool = False,
    stage: bool = False,
    report: Callable[[str], object] | None = None,
) -> Path:
    """Write a data set of the real one's size, or less, into an empty folder; return its study.yaml.

    `sequences` is per subject and `frames` the typical length. With `report`, such as `print`, the size is
    announced first and a terminal shows progress.
    """
    if kind not in SIMULATORS:
        raise InputError(f"There is no simulator for {kind!r}. Use one of {', '.join(SIMULATORS)}.")
    if stage and kind != "lee":
        raise InputError(f"`stage` is a layout of lee, not of {kind}. Leave it out.")
    design = Simulation(
        subjects=subjects,
        sequences=sequences,
        frames=frames,
        signal=signal,
        seed=seed,
        openpose=openpose,
        stage=stage,
    )
    simulator = SIMULATORS[kind](design)
    folder = Path(folder)
    count, total = len(simulator.lengths), int(simulator.lengths.sum())
    size = total * simulator.frame_bytes
    try:
        _claim(folder, size)
        if report:
            report(f"Simulating {count:,} recordings, {total:,} frames, about {_size_text(size)}, in {folder}")
        # The marker comes first and the study last, so an interrupted run is marked and cannot be run.
        marker = f"Everything in this folder is simulated. It shows no real person.\n{kind}: {design}\n"
        (folder / SIMULATED_MARKER).write_text(marker, encoding="utf-8")
        for _ in tqdm(simulator.write(folder), total=count, unit="recording", disable=None if report else True):
            pass
        study = yaml.safe_dump({"name": f"simulated_{kind}", **simulator.study}, sort_keys=False)
        (folder / "study.yaml").write_text(study, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
    return folder / "study.yaml"


def _claim(folder: Path, size: int) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one, so that nothing is overwritten.")
    folder.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(folder).free) < size:
        raise InputError(
            f"The data would take about {_size_text(size)}, and {folder} has {_size_text(free)} free. "
            "Choose another disk, or fewer subjects, sequences or frames."
        )


def _size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
