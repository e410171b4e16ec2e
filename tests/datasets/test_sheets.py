import zipfile

import openpyxl
import pytest

from paintrace.datasets import cells
from paintrace.datasets.sheets import read_sheet
from paintrace.errors import InputError

EXPECTED = [("007", 2.5), ("NA", 0), ("Zoë M", 10)]


def read(path):
    sheet = read_sheet(path, ["subject", "pain_score"])
    values = [(row.text("subject"), row.number("pain_score")) for row in sheet.rows]
    return values, [text for row in sheet.rows for text in row.problems]


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "sheet.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    "text",
    [
        "subject,pain_score\n007,2.5\nNA,0\nZoë M,10",
        "subject;pain_score\n007;2,5\nNA;0\nZoë M;10\n",
        "subject\tpain_score\n007\t2,5\nNA\t0\nZoë M\t1e1\n",
        "\ufeffsubject,pain_score\r\n007,2.5\r\nNA,0\r\nZoë M,10\r\n",
        "subject,pain_score\r007,2.5\rNA,0\rZoë M,10\r",
        " Subject , Pain  Score \n 007 , 2.5\n NA, 0\n Zoë M, 10\n",
        "\n\nsubject,pain_score,,\n007,2.5,,\n,,,\n\nNA,0,,\nZoë M,10\n,,,\n",
        "Ward 3, spring; all visits\n;\nsubject;pain_score\n007;2,5\nNA;0\nZoë M;10\n",
        "sep=;\nsubject;pain_score\n007;2,5\nNA;0\nZoë M;10\n",
        '"subject","pain_score"\n"007","2,5"\n"NA","0"\n"Zoë M","10"\n',
        ",subject,pain_score\n0,007,2.5\n1,NA\u200b,0\n2,Zoe\u0308\u00a0M,10\n",
    ],
)
def test_sheets_as_people_save_them(tmp_path, text):
    assert read(saved(tmp_path, text)) == (EXPECTED, [])


@pytest.mark.parametrize(("encoding", "delimiter"), [("cp1252", ";"), ("utf-16", "\t")])
def test_excels_own_encodings(tmp_path, encoding, delimiter):
    text = "subject;pain_score\r\n007;2,5\r\nNA;0\r\nZoë M;10\r\n".replace(";", delimiter)
    assert read(saved(tmp_path, text, encoding)) == (EXPECTED, [])


@pytest.mark.parametrize("cell", ["", "NA", "n/a", "NaN", "#N/A", "."])
def test_a_missing_number(tmp_path, cell):
    assert read(saved(tmp_path, f"subject,pain_score\na,{cell}\n")) == ([("a", None)], [])


def test_columns_that_nobody_needs_may_share_a_name(tmp_path):
    assert read(saved(tmp_path, "subject,Complete?,pain_score,Complete?\na,2,1,0\n")) == ([("a", 1)], [])


def workbook(tmp_path, *titles):
    book = openpyxl.Workbook()
    book.active.append(["Notes about the study"])
    for title in titles:
        sheet = book.create_sheet(title)
        for row in (["Scores"], [], ["Subject", "Pain score"], [7, 2.5], ["NA", 0], ["Zoë M", 10.0]):
            sheet.append(row)
        sheet["A4"].number_format = "000"
    book.save(tmp_path / "sheet.xlsx")
    return tmp_path / "sheet.xlsx"


def test_workbook_is_read_as_excel_shows_it(tmp_path):
    assert read(workbook(tmp_path, "Scores")) == (EXPECTED, [])


def test_two_fitting_worksheets_are_ambiguous(tmp_path):
    with pytest.raises(InputError, match=r"\[Old\] and .*\[New\]"):
        read(workbook(tmp_path, "Old", "New"))


def test_damaged_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "sheet.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", "<")
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "sheet.xlsx")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("subject,pain_score\na,1.234\n", 1.234),
        ("subject;pain_score\na;1,234\n", 1.234),
        ("subject\tpain_score\na\t1,234\nb\t0,5\n", 1.234),
        ("subject\tpain_score\na\t1,234\n", None),
        ('subject,pain_score\na,"1,234"\nb,0.5\n', None),
        ("subject;pain_score\na;1.234\nb;0,5\n", None),
    ],
)
def test_a_possible_thousands_separator_is_never_guessed(tmp_path, text, value):
    values, problems = read(saved(tmp_path, text))
    assert values[0][1] == value
    assert ["1.234 or 1234" in problem for problem in problems] == ([] if value else [True])


@pytest.mark.parametrize("cell", ["inf", "1e999", "1_0", "3-4", "4/10", "None", "#VALUE!"])
def test_not_a_number(tmp_path, cell):
    values, (problem,) = read(saved(tmp_path, f"Title\n\nsubject,pain_score\na,{cell}\n"))
    assert values == [("a", None)]
    assert "sheet.csv, line 4" in problem and repr(cell) in problem


def test_unquoted_decimal_comma_is_noticed(tmp_path):
    _, (problem,) = read(saved(tmp_path, "subject,pain_score\na,2,5\n"))
    assert "'5' lies past the last named column" in problem


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("subject,pain_score\na,1\n", "utf-16-le", "CSV UTF-8"),
        ("", "utf-8", "is empty"),
        ("subject,pain_score\n", "utf-8", "no rows"),
        ("Title\nsubject;pian\na;1\n", "utf-8", "no column `pain_score`. It has `subject`, `pian`"),
        ("subject,pain_score,Subject\na,1,b\n", "utf-8", "several columns are named `subject`"),
        ('subject,pain_score,note\na,1,"open\nb,2,\n', "utf-8", "line 2: a cell never ends"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, encoding, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, text, encoding))


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_UNPACKED_BYTES", "MOST_ROWS", "MOST_CELLS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(cells, limit, 3)
    with pytest.raises(InputError, match="past the limit"):
        read(workbook(tmp_path, "Scores"))


def test_empty_cells_count_before_they_are_built(tmp_path):
    with pytest.raises(InputError, match="5,000,000 cells"):
        read(saved(tmp_path, "," * 5_000_001))
