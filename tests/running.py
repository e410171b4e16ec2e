"""Run a study's jobs in this process, as the workflow would, without Snakemake's start-up for each."""

import csv
from pathlib import Path

import numpy as np
import yaml

from paintrace.pipeline.plan import flat
from paintrace.pipeline.stages import STAGES, call_stage
from paintrace.pipeline.store import plan_study, save_plan
from paintrace.recordings.layouts import BLENDSHAPE_NAMES
from paintrace.study.loading import load_study


def placed(files, results):
    return {
        name: str(results / value) if isinstance(value, str) else [str(results / path) for path in value]
        for name, value in files.items()
    }


def run_study(study_file, results, overrides=None, until=None):
    """Run every stage, or those up to `until`. Gives the study's results folder."""
    results = Path(results)
    plan = plan_study(load_study([study_file], overrides), results)
    save_plan(plan, results)
    for stage in STAGES:
        for key, job in plan.jobs.get(stage, {}).items():
            named_by_digest = len(key) == 20 and stage != "table"
            if not (named_by_digest and all((results / path).exists() for path in flat(job.outputs))):
                call_stage(job.param, placed(job.inputs | job.outputs, results))
        if stage == until:
            break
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
