"""Run a study's jobs in this process, as the workflow would, without Snakemake's start-up for each."""

import csv
import gc
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import yaml

from paintrace import InputError
from paintrace.pipeline.run import plan_run
from paintrace.pipeline.stages import STAGES
from paintrace.pipeline.starting import start_run
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.shipped import shipped
from paintrace.study.loading import load_study


class Files(dict):
    """As `snakemake.input`, in which a rule names all that any of its jobs may read."""

    def __getattr__(self, name):
        return self.get(name, [])


def placed(files, results):
    return Files(
        (name, str(results / value) if isinstance(value, str) else [str(results / path) for path in value])
        for name, value in files.items()
    )


def run_job(job, results, python_path=()):
    """By its rule's own script."""
    (results / job.log).parent.mkdir(parents=True, exist_ok=True)
    snakemake = SimpleNamespace(
        input=placed(job.inputs, results),
        output=placed(job.outputs, results),
        params=SimpleNamespace(settings=job.settings, results=str(results), python_path=python_path),
        log=[results / job.log],
        threads=1,
    )
    thresholds = gc.get_threshold()
    try:
        runpy.run_path(str(shipped(f"workflow/scripts/{job.stage}.py")), {"snakemake": snakemake})
    except SystemExit as exit:
        raise InputError(str(exit.code).removeprefix("paintrace: ")) from None
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def start_study(study_file, results, overrides=None):
    """Plan it, and do what the rule `start` does. Gives the plan."""
    run = plan_run(load_study([study_file], overrides), Path(results))
    start_run(run.start, Path(results))
    return run.start.plan


def run_study(study_file, results, overrides=None, until=None):
    """Run every stage, or those up to `until`. Gives the study's results folder."""
    results, plan = Path(results), start_study(study_file, results, overrides)
    stages = list(STAGES)[: list(STAGES).index(until) + 1] if until else STAGES
    python_path = load_study([study_file], overrides).python_path
    for job in plan.jobs_for(plan.targets):
        if job.stage in stages and not all((results / path).exists() for path in job.written):
            run_job(job, results, python_path)
    return results / plan.name


def write_recording(path, recording):
    """As a bare array, or as a CSV of blendshapes. Gives the file's name."""
    if recording.points is not None:
        np.save(path.with_suffix(".npy"), recording.points)
        return path.with_suffix(".npy").name
    header = ",".join(BLENDSHAPE_NAMES)
    np.savetxt(path.with_suffix(".csv"), recording.blendshape_values, "%.6f", ",", header=header, comments="")
    return path.with_suffix(".csv").name


def write_sheet(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def sheet_rows(folder, cohort):
    folder.mkdir(parents=True, exist_ok=True)
    columns = zip(cohort.sequences, cohort.subjects, cohort.labels, cohort.recordings, strict=True)
    return [
        {
            "sequence": sequence,
            "subject": subject,
            "path": write_recording(folder / sequence, recording),
            "pain": label,
            "reference": "yes" if is_reference else "",
        }
        for (sequence, subject, label, recording), is_reference in zip(columns, cohort.references, strict=True)
    ]


def write_study(folder, rows, dataset=None, **keys):
    """A sheet of these rows and a study of it, with one setting of the Gram grid unless told otherwise."""
    write_sheet(folder / "samples.csv", rows)
    study = {
        "name": "test",
        "dataset": {"path": "samples.csv", "label": "pain", "scale": [0, 10], "simulated": True} | (dataset or {}),
        "gram_gak": {"lambda": 100, "sigma": 0.7, "sampling": 0.5},
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys, sort_keys=False))
    return folder / "study.yaml"
