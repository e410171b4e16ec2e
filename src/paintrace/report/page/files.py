"""The report stage: fill the page's template."""

import base64
import hashlib
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import msgspec
import yaml

from paintrace.files.storage import PathLike, write_text
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.page.answer import answers
from paintrace.report.page.methods_text import methods_paragraph
from paintrace.report.results import Results
from paintrace.report.tables import checks
from paintrace.report.tables.comparison import all_variants

PACKAGES = ("paintrace", "snakemake", "numpy", "scipy", "scikit-learn", "numba", "pandas", "matplotlib")
MOST_CHECKSUMS = 1000


def write_report(
    job: ReportJob, cohort: PathLike, files: Sequence[PathLike], png: Sequence[PathLike], page: PathLike
) -> None:
    results = Results(job, cohort, files)
    tables = {item.name: item.make(results) for item in job.items}
    tables |= {
        "quality": checks.quality(results),
        "remarks": checks.remarks(results),
        "variants": all_variants(results),
    }
    if "recommended" in job.study.methods:
        tables["coverage"] = checks.coverage(results)
    if "gram_gak" in job.study.methods:
        tables["health"] = checks.health(results)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text = templates.get_template("report.html.jinja").render(
        study=job.study,
        mark=SIMULATED if results.roster.simulated else "",
        answers=list(answers(results)),
        tables=tables,
        figures={Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in png},
        methods=methods_paragraph(results, job.protocols),
        **_provenance(job, results),
    )
    write_text(page, text, private=job.study.show_faces)


def _provenance(job: ReportJob, results: Results) -> dict[str, Any]:
    read = results.read("quality").dropna(subset="sha256")[["sequence", "sha256"]].drop_duplicates()
    together = "".join(f"{checksum}\n" for checksum in sorted(set(read["sha256"])))
    return {
        "versions": {"Python": platform.python_version()} | {name: version(name) for name in PACKAGES},
        "config": yaml.safe_dump(
            msgspec.json.decode(msgspec.json.encode(job.study)),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
        "label_checksums": list(job.checksums.items()),
        "recording_checksums": read.head(MOST_CHECKSUMS).to_numpy().tolist(),
        "checksum_count": len(read),
        "joint_checksum": hashlib.sha256(together.encode()).hexdigest(),
    }
