"""The table stage: one table as CSV, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence

from paintrace.files.csv_files import write_csv
from paintrace.files.storage import PathLike, write_text
from paintrace.report.contents import SIMULATED, ReportJob
from paintrace.report.results import Results
from paintrace.report.tables.latex import latex_text
from paintrace.report.tables.table import Table


def write_table(
    job: ReportJob, cohort: PathLike, files: Sequence[PathLike], csv: PathLike, md: PathLike, tex: PathLike
) -> None:
    results = Results(job, cohort, files)
    table, mark = job.items[0].make(results), SIMULATED if results.roster.simulated else ""
    keys = [key for column in table.columns for key in column.keys]
    write_csv(csv, keys + ["data"] * bool(mark), (row | {"data": mark} for row in table.rows))
    table.title = f"{mark} data. {table.title}" if mark else table.title
    write_text(md, markdown_text(table))
    write_text(tex, latex_text(table))


def markdown_text(table: Table) -> str:
    headings, sections = table.grid()
    lines = [_line(map(_escaped, headings)), _line("--:" if cell.is_number else ":--" for cell in headings)]
    for section, rows in sections.items():
        if section:
            lines.append(_line([f"**{_escaped(section)}**", *[""] * (len(headings) - 1)]))
        lines += [_line(map(_escaped, row)) for row in rows]
    return "\n\n".join([f"**{_escaped(table.title)}**", "\n".join(lines), *map(_escaped, table.notes)]) + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: object) -> str:
    """Entities for what could open a tag, as not every renderer lets a backslash stop one."""
    text = re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", " ".join(str(text).split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
