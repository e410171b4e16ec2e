"""The jobs that turn results into tables, figures and the report."""

import hashlib
import platform
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from paintrace import __version__
from paintrace.errors import InputError
from paintrace.evaluation.predictions import PredictionJob
from paintrace.evaluation.threshold import threshold_of
from paintrace.methods.base import Method, encode_for_job
from paintrace.pipeline.code import versions_of
from paintrace.pipeline.first_answer import FirstAnswerJob
from paintrace.pipeline.plan import Files, Needs, flat
from paintrace.pipeline.study_jobs import StudyJobs, modules_of
from paintrace.report import contents
from paintrace.report.contents import Item, ReportJob
from paintrace.study.checks import is_outside_predictions
from paintrace.study.data import PATH_KEYS, Dataset
from paintrace.study.settings import Study


def add_reporting(jobs: StudyJobs) -> list[str]:
    """Gives the paths of all that it adds."""
    planner, study, protocols = jobs.planner, _without_places(jobs.study), jobs.intake.protocols
    modules, two_valued = contents.modules_of(study), threshold_of(jobs.intake.roster).two_valued
    needs = Needs(3 + len(jobs.intake.roster.members) / 500, 400, per_input_megabyte=10)
    faces: Files = {"cohort": jobs.cohort, "trajectories": jobs.trajectories()}
    associating = study.features[0], study.seed
    jobs.results.update(planner.add("associations", associating, faces, replace(needs, per_input_megabyte=0)).outputs)

    tables = contents.tables_of(study, two_valued)
    made: list[str] = []
    for table in filter(lambda item: item.alone, tables):
        settings, wildcards = ReportJob(study, protocols, [table]), {"table": table.name}
        job = planner.add("table", settings, _inputs(jobs, [table]), needs, wildcards=wildcards, modules=modules)
        made += flat(job.outputs)

    def add_together(stage: str, items: list[Item], folder: str, kinds: str, needs: Needs) -> Files:
        outputs: Files = {k: [f"{study.name}/{folder}/{item.name}.{k}" for item in items] for k in kinds.split()}
        settings = ReportJob(study, protocols, items)
        planner.add(stage, settings, _inputs(jobs, items), needs, modules=modules, outputs=outputs)
        made.extend(flat(outputs))
        return outputs

    add_together("tables", [table for table in tables if not table.alone], "tables", "csv md tex", needs)
    early, late = contents.data_figures_of(study, two_valued), contents.result_figures_of(study, two_valued)
    figures = [
        add_together("data_figures", early, "figures", "png pdf", Needs(4, 700)),
        add_together("figures", late, "figures", "png pdf", replace(needs, seconds=needs.seconds + 5)),
    ]

    outside = [path for path in jobs.study.methods if is_outside_predictions(path)]
    checksums = _by_short_name(checksums_of_files(jobs.intake.label_files + outside))
    settings = ReportJob(study, protocols, [], checksums)
    inputs: Files = {
        "cohort": jobs.cohort,
        "files": [path for path in flat(jobs.results) if path.endswith(".csv")],
        "png": [path for outputs in figures for path in outputs["png"]],
    }
    named_versions = __version__, platform.python_version(), versions_of("snakemake")
    report = planner.add("report", settings, inputs, needs, identity=(settings, named_versions), modules=modules)
    return flat(report.outputs) + made


def add_first_answer(jobs: StudyJobs, methods: list[Method]) -> list[str]:
    """The main method against the controls, if the report would wait for other methods."""
    study, protocols = jobs.study, jobs.intake.protocols
    if len(study.methods) < 2 or is_outside_predictions(study.methods[0]):
        return []
    early = [method for method in methods if method.is_control or method.name == study.methods[0]]
    alone = _without_places(replace(study, methods=study.methods[:1]))
    predicting = PredictionJob(list(map(encode_for_job, early)), protocols, alone.methods)
    settings = FirstAnswerJob(predicting, ReportJob(alone, protocols, []))
    inputs: Files = {"cohort": jobs.cohort, "fits": jobs.add_fits(early, protocols)}
    needs = Needs(3 + len(jobs.intake.roster.members) / 400, 600, 10)
    modules = modules_of(early) | set(contents.modules_of(alone))
    return flat(jobs.planner.add("first_answer", settings, inputs, needs, modules=modules).outputs)


def checksums_of_files(paths: Iterable[str]) -> dict[str, str]:
    try:
        return {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in paths}
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}. Correct its path in the study.") from None


def _inputs(jobs: StudyJobs, items: list[Item]) -> Files:
    names = {name for item in items for name in item.needs.split()}
    tables = flat({name: jobs.results[name] for name in sorted(names - {"trajectories"})})
    return {
        "cohort": jobs.cohort,
        "files": tables,
        "trajectories": jobs.trajectories() if "trajectories" in names else [],
    }


def _by_short_name(checksums: dict[str, str]) -> dict[str, str]:
    """Files of one name are numbered."""
    named: dict[str, str] = {}
    for number, (path, checksum) in enumerate(checksums.items(), start=1):
        name = Path(path).name
        named[f"{name} ({number})" if name in named else name] = checksum
    return named


def _without_places(study: Study) -> Study:
    """With the names of files for their paths: a study that is moved keeps its report, which is safer to pass on."""

    def placeless(dataset: Dataset) -> Dataset:
        paths = {key: Path(path) for key in PATH_KEYS if (path := getattr(dataset, key))}
        return replace(dataset, **{key: "." if path.is_dir() else path.name for key, path in paths.items()})

    return replace(
        study,
        dataset=placeless(study.dataset),
        test_dataset=placeless(study.test_dataset) if study.test_dataset else None,
        methods=[Path(method).name for method in study.methods],
        python_path=[],
    )
