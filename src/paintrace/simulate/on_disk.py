"""Writing a simulated data set, with its marker and a study that runs on it."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

import numpy as np
import yaml
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from paintrace.datasets.folders import SIMULATED_MARKER
from paintrace.errors import InputError
from paintrace.simulate.biovid import Biovid
from paintrace.simulate.design import Simulation
from paintrace.simulate.lee import Lee
from paintrace.simulate.unbc import Unbc
from paintrace.simulate.ward import Ward


class Simulator(Protocol):
    """A data set that is planned when it is made, so that its size is known before anything is written."""

    lengths: np.ndarray  # frames of each recording
    frame_bytes: int  # roughly
    study: dict

    def write(self, folder: Path) -> Iterator[None]:
        """Write the files, yielding after each recording."""


SIMULATORS: dict[str, Callable[[Simulation], Simulator]] = {"ward": Ward, "unbc": Unbc, "biovid": Biovid, "lee": Lee}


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
    """Write a simulated data set, and a study that runs on it.

    Parameters
    ----------
    kind : {"ward", "unbc", "biovid", "lee"}
        The layout: a clinic's sample sheet, or that of a published data set.
    folder : str or Path
        A new or empty folder.
    subjects, sequences, frames : int, optional
        The number of people, the recordings of each, and their typical length. Without them, a published data set
        has its real size, and the ward has 40 patients with one to six clips of 240 frames.
    signal : float, default=1.0
        The strength of the pain expression. At 0 no face shows pain.
    seed : int, default=0
        The same seed gives the same files.
    openpose : bool, default=False
        For "unbc", also write OpenPose folders. For "ward" and "biovid", write OpenPose zips instead of tables or
        arrays. "lee" always has OpenPose files.
    stage : bool, default=False
        For "lee", write the stage layout instead of the raw one.
    report : callable, optional
        Such as `print`. It is given the size before anything is written, and a terminal then shows progress.

    Returns
    -------
    study : Path
        The study.yaml in `folder`.

    Raises
    ------
    InputError
        If a setting is out of range, or the folder is not empty or has too little room.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     study = simulate("ward", folder, subjects=3, frames=30)
    ...     sorted(path.name for path in study.parent.iterdir())
    ['SIMULATED', 'recordings', 'samples.csv', 'study.yaml']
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
            recordings = "1 recording" if count == 1 else f"{count:,} recordings"
            report(f"Simulating {recordings}, {total:,} frames, about {_size_text(size)}, in {folder}")
        # The marker comes first and the study last, so an interrupted run is marked and cannot be run.
        marker = f"Everything in this folder is simulated. It shows no real person.\n{kind}: {design}\n"
        (folder / SIMULATED_MARKER).write_text(marker, encoding="utf-8")
        with threadpool_limits(1):  # on products this small, more threads only spin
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
    free = shutil.disk_usage(folder).free
    if free < size:
        raise InputError(
            f"The data would take about {_size_text(size)}, and {folder} has {_size_text(free)} free. "
            "Choose another disk, or fewer subjects, sequences or frames."
        )


def _size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, round(size / 1e6))} MB"
