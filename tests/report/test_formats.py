import shutil
import subprocess

import pytest

from paintrace.report.tables.files import markdown_text
from paintrace.report.tables.latex import escaped, latex_text
from paintrace.report.tables.table import ACROSS, Column, Table

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")
NAMES = [
    "[a]_b",
    "*50% & #1",
    r"{x} \input{none} $y^2$ ~ <z> |",
    'José Müller Łukasz ñ ç ǘ ą "q" `t`',
    "痛み 🙂",
    "a\n\nb",
]


def names_table(repeats=1):
    rows = [{"name": name, "value": -1.5} for name in NAMES * repeats]
    return Table(NAMES[2], [Column("name", NAMES[0]), Column("value", "Value", ".1f")], rows, NAMES)


def compiled_log(folder, text):
    (folder / "document.tex").write_text(text)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "document.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def test_every_table_says_simulated(any_simulated):
    paths = list((any_simulated / "tables").iterdir())
    assert {path.suffix for path in paths} == {".csv", ".md", ".tex"}
    paths = [path for path in paths if path.read_text().count("\n") > 1]  # a CSV's mark is on its rows
    assert [path.name for path in paths if "SIMULATED" not in path.read_text()] == []


def test_unmarked_data_is_not_called_simulated(controls_only):
    paths = [controls_only / "report.html", *controls_only.glob("tables/*"), *controls_only.glob("figures/*")]
    assert len(paths) > 10
    assert [path.name for path in paths if b"SIMULATED" in path.read_bytes()] == []


@needs_latex
def test_all_tables_compile_inside_a_document_with_booktabs_alone(unbc, biovid, lee, awkward, tmp_path):
    paths = [path for folder in (unbc, biovid, lee, awkward) for path in sorted(folder.glob("tables/*.tex"))]
    body = "\n\\clearpage\n".join(path.read_text() for path in paths)
    log = compiled_log(
        tmp_path, f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"
    )
    assert "Error" not in log


@needs_latex
def test_a_long_table_of_odd_names_compiles_alone_and_fits_its_pages(tmp_path):
    log = compiled_log(tmp_path, latex_text(names_table(repeats=30)))
    assert "Float too large" not in log
    assert "Overfull" not in log


def test_latex_keeps_text_as_text():
    assert escaped(r"a_b 5% & #1 {c} \d $e$") == r"a\_b 5\% \& \#1 \{c\} \textbackslash{}d \$e\$"
    assert escaped("é ü 痛") == r"\'{e} \"{u} (U+75DB)"


def test_markdown_keeps_each_name_in_its_cell():
    lines = [line for line in markdown_text(names_table()).splitlines() if line.startswith("|")]
    assert [line.replace(r"\|", "").count("|") for line in lines] == [3] * (len(NAMES) + 2)
    assert lines[2] == r"| \[a\]\_b | −1.5 |"
    assert "<" not in "".join(lines)


def test_a_spreadsheet_runs_no_name_as_a_formula(awkward, awkward_text):
    text = (awkward / "tables/strata.csv").read_text()
    assert f",'{awkward_text}," in text


def test_rows_go_side_by_side_and_empty_columns_go():
    columns = [Column("name", "Name"), Column("x", "At {}", ".0f", interval=True), Column("published", "Theirs", "g")]
    rows = [{"name": "a", ACROSS: "p", "x": 2, "x_low": 1, "x_high": 3}, {"name": "a", ACROSS: "q", "x": 4}]
    headings, sections = Table("", columns, [*rows, {"name": "control", "x": 9}]).grid()
    assert list(map(str, headings)) == ["Name", "At p", "At q"]
    assert [list(map(str, row)) for row in sections[""]] == [["a", "2 (1, 3)", "4"], ["control", "9", "9"]]
