"""The jobs that turn results into tables, figures and the report."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from paintrace.evaluation.intake import Intake
from paintrace.pipeline.data_jobs import CELLS_A_SECOND, DataJobs
from paintrace.pipeline.plan import Files, Needs, flat
from paintrace.report.contents import Item, ReportJob, data_figures_of, result_figures_of, tables_of
from paintrace.study.settings import Study

TIMING_THREADS = 6  # as the paper's laptop had; on a small machine the job then runs alone


def add_reporting(study: Study, intake: Intake, data: DataJobs, results: Files, outside: dict[str, str]) -> list[str]:
    """Gives the paths of all that it adds. `outside` has the checksums of outside predictions."""
    plan, recordings = data.plan, len(intake.roster.members)
    trajectories = list(data.trajectories(study.features[0]).values())
    cohort: Files = {"cohort": results["cohort"]}
    needs = Needs(5 + recordings / 500, 600, per_input_megabyte=10)

    def inputs(items: Iterable[Item]) -> Files:
        names = sorted({name for item in items for name in item.needs.split()} - {"trajectories"})
        return cohort | {"files": flat({name: results[name] for name in names})}

    tables, targets = list(tables_of(study)), []
    if any("timings" in table.needs for table in tables):
        seconds = 5 + 3 * (recordings * data.typical_frames) ** 2 / CELLS_A_SECOND
        timed = plan.add(
            "timings", None, cohort | {"trajectories": trajectories}, Needs(seconds, 1500, threads=TIMING_THREADS)
        )
        results = results | {"timings": timed}
    for table in tables:
        targets += flat(
            plan.add("table", ReportJob(study, intake.protocols, [table]), inputs([table]), needs, table.name)
        )

    figures: list[str] = []
    for stage, items in (("data_figures", list(data_figures_of(study))), ("figures", list(result_figures_of(study)))):
        faces: Files = {"trajectories": trajectories} if stage == "data_figures" else {}
        job = ReportJob(study, intake.protocols, items)
        paths = {kind: [f"{study.name}/figures/{item.name}.{kind}" for item in items] for kind in ("png", "pdf")}
        plan.add(stage, job, inputs(items) | faces, Needs(10, 1000) if faces else needs, outputs={**paths})
        figures += paths["png"]
        targets += paths["png"] + paths["pdf"]

    checksums = {path: hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in intake.label_files} | outside
    files = [path for path in flat(results) if path.endswith(".csv")]
    job = ReportJob(study, intake.protocols, tables, checksums)
    return [plan.add("report", job, cohort | {"files": files, "png": figures}, needs), *targets]
