"""Time a study through Snakemake, from nothing: reading, the rest, and a run with nothing to do.

    python benchmarks/workflow.py STUDY.yaml [TARGET ...] [--cores 2] [--config KEY=VALUE ...] [--folder DIR]

Each stage's time is the sum over its jobs. Peak memory is that of the largest process.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path


def timed(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    with (folder / "workflow.log").open("a") as log:
        subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=True)
    return time.perf_counter() - start


def seconds_by_rule(folder: Path) -> dict[str, list[float]]:
    jobs = {}
    for path in (folder / ".snakemake" / "metadata").rglob("*"):
        if path.is_file() and (record := json.loads(path.read_text())).get("starttime"):
            jobs[record["rule"], record["job_hash"]] = record["endtime"] - record["starttime"]
    rules = defaultdict(list)
    for (rule, _), seconds in jobs.items():
        rules[rule].append(seconds)
    return rules


def measure(study: Path, folder: Path, targets: list[str], flags: list[str]) -> None:
    run = [sys.executable, "-m", "paintrace", "run", str(study.absolute()), *targets, *flags]
    reading = timed([*run, "--until", "check"], folder)
    rest = timed(run, folder)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    disk = sum(path.stat().st_size for path in (folder / "results").rglob("*")) / 1e9
    print(f"reading {reading:.0f} s, after reading {rest:.0f} s, in all {reading + rest:.0f} s")
    print(f"nothing to do {timed(run, folder):.1f} s, peak memory {peak:.2f} GB, results {disk:.2f} GB")
    for rule, seconds in sorted(seconds_by_rule(folder).items(), key=lambda item: -sum(item[1])):
        print(f"  {rule:14}{len(seconds):4} jobs {sum(seconds):7.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", type=Path)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--cores", default="2")
    parser.add_argument("--config", nargs="*", default=[])
    parser.add_argument("--folder", type=Path, help="keep the results in this new folder")
    options = parser.parse_args()
    flags = ["--cores", options.cores, *(["--config", *options.config] if options.config else [])]
    with tempfile.TemporaryDirectory() as scratch:
        if options.folder:
            options.folder.mkdir(parents=True)
        measure(options.study, options.folder or Path(scratch), options.targets, flags)
