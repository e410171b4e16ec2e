"""The table stages: each table as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence

from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike, write_text
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.results import Results
from paintrace.report.tables.latex import latex_text
from paintrace.report.tables.table import Table


def write_tables(
    job: ReportJob,
    cohort: PathLike,
    files: Sequence[PathLike],
    csv: Sequence[PathLike],
    md: Sequence[PathLike],
    tex: Sequence[PathLike],
) -> None:
    """Write the job's tables. `csv`, `md` and `tex` each have a path for every one of its items."""
    results = Results(job, cohort, files)
    for item, csv_path, md_path, tex_path in zip(job.items, csv, md, tex, strict=True):
        table = item.make(results)
        keys = [key for column in table.columns for key in column.keys]
        if results.roster.simulated:
            keys.append("data")
            table.title = f"{SIMULATED} data. {table.title}"
        write_csv(csv_path, keys, (row | {"data": SIMULATED} for row in table.rows))
        write_text(md_path, markdown_text(table))
        write_text(tex_path, latex_text(table))


def write_table(
    job: ReportJob, cohort: PathLike, files: Sequence[PathLike], csv: PathLike, md: PathLike, tex: PathLike
) -> None:
    """As `write_tables`, for a job of one item."""
    write_tables(job, cohort, files, [csv], [md], [tex])


def markdown_text(table: Table) -> str:
    headings, sections = table.grid()
    lines = [_line(map(_escaped, headings)), _line("--:" if cell.is_number else ":--" for cell in headings)]
    for section, rows in sections.items():
        if section:
            lines.append(_line([f"**{_escaped(section)}**", *("" for _ in headings[1:])]))
        lines += [_line(map(_escaped, row)) for row in rows]
    sentences = map(_escaped, table.findings + table.notes)
    return "\n\n".join([f"**{_escaped(table.title)}**", "\n".join(lines), *sentences]) + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: object) -> str:
    """Entities for what could open a tag, as not every renderer lets a backslash stop one."""
    text = re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", " ".join(str(text).split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
