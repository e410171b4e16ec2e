"""Time every command and public function on a small and a large simulated input: python benchmarks/interfaces.py

Commands include their start-up. Functions are timed once their code is loaded. `workflow.py` times `run`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import paintrace
from paintrace.methods.frames.features import frame_features
from paintrace.simulate import simulate_cohort

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from running import run_study, sheet_rows, write_study

SIZES = {"small": (4, 5, 50), "large": (20, 15, 330)}  # subjects, recordings of each, frames


def measure(folder: Path, subjects: int, sequences: int, frames: int) -> dict[str, float]:
    seconds = {}

    def timed(name: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        seconds[name] = time.perf_counter() - start

    def command(*words: object) -> None:
        line = [sys.executable, "-m", "paintrace", *map(str, words)]
        timed(f"paintrace {words[0]}", lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True))

    cohort = simulate_cohort(subjects=subjects, sequences=sequences, frames=frames, seed=77)
    rows = sheet_rows(folder / "clips", cohort)
    command("--help")
    command("init", "clips")
    study = write_study(folder / "clips", rows, protocols="3-fold", dataset={"reading": {"fps": 30}})
    results = run_study(study, folder / "results", until="model")
    command("check", study)
    command("view", *(folder / "clips" / row["path"] for row in rows[:sequences]))
    command("predict", results / "model.npz", folder / "clips" / "samples.csv")
    command("actions", folder / "clips" / "samples.csv")
    command("simulate", "lee", "ward", "--subjects", 3, "--sequences", sequences, "--frames", frames)
    command("export", "ward", "handover")

    points = [recording.points for recording in cohort.recordings]
    features, labels = list(map(frame_features, cohort.recordings)), np.array(cohort.labels)
    mouths = paintrace.open_study(results).trajectories("mouth")
    timed("read_recording, all", lambda: [paintrace.read_recording(folder / "clips" / row["path"]) for row in rows])
    timed("open_study and a kernel", lambda: paintrace.open_study(results).kernel("mouth"))
    timed("load_model", lambda: paintrace.load_model(results / "model.npz"))
    timed("log_gak, one region", lambda: paintrace.log_gak(mouths, sigmas=0.7))
    timed("facial_actions, all", lambda: list(map(paintrace.facial_actions, cohort.recordings)))
    recommended = paintrace.RecommendedRegressor()
    timed("RecommendedRegressor.fit", lambda: recommended.fit(cohort.recordings, labels, groups=cohort.subjects))
    timed("RecommendedRegressor.predict, 10", lambda: recommended.predict(cohort.recordings[:10]))
    gram, network, bags = paintrace.GramGAKRegressor(), paintrace.DeepFaceLIFT(), paintrace.MISVM()
    timed("GramGAKRegressor.fit", lambda: gram.fit(points, labels, cohort.subjects))
    timed("GramGAKRegressor.predict, 10", lambda: gram.predict(points[:10]))
    timed("DeepFaceLIFT.fit", lambda: network.fit(features, labels, cohort.subjects))
    timed("DeepFaceLIFT.predict, 10", lambda: network.predict(features[:10]))
    timed("MISVM.fit, 30 frames a bag", lambda: bags.fit([each[:30] for each in features], labels > 4))
    timed("MISVM.predict, 10", lambda: bags.predict([each[:30] for each in features[:10]]))
    return seconds


if __name__ == "__main__":
    columns = []
    for size in SIZES.values():
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(Path(scratch), *size))
    print(f"{'seconds':34}", *(f"{name:>8}" for name in SIZES))
    for name in columns[0]:
        print(f"{name:34}", *(f"{column[name]:8.3f}" for column in columns))
