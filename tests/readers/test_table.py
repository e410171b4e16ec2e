"""Tables as spreadsheets and people save them."""

import re
import tracemalloc

import pytest
from numpy.testing import assert_allclose
from readers import written as w

from paintrace.errors import InputError
from paintrace.recordings.readers import read_recording

POINTS = w.moving_face(5)
EDITS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Séance 1, caméra 2\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n", 2) + ",,,\n\n",
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "trailing delimiter": lambda text: text.replace("\n", ",\n"),
    "spaces": lambda text: text.replace(",", "  "),
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "units": lambda text: text.replace("\n", "\n" + "px," * text.split("\n")[0].count(",") + "px\n", 1),
    "index column": lambda text: "".join(f"{n or ''},{line}\n" for n, line in enumerate(text.splitlines())),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("write", [w.write_openface, w.write_wide, w.write_long])
def test_edited_tables_give_the_same_points(tmp_path, write, edit):
    path = write(tmp_path / "a.csv", POINTS)
    path.write_bytes(EDITS[edit](path.read_text()).encode())
    assert_allclose(read_recording(path).points, POINTS, atol=1e-4)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.encode("utf-32"), "is not text"),
        (lambda text: text.replace("\n2,0,", "\n2,").encode(), "line 3 has 142 cells"),
        (lambda text: text.replace("0.98", "high").encode(), "line 2, column `confidence`, holds 'high'"),
        (lambda text: text.replace("y_12,", "why,").encode(), "column `y_12`"),
        (lambda text: text.replace(",0.067,", ",0.01,").encode(), "timestamps that go back"),
        (lambda text: text.splitlines()[0].encode(), "no rows"),
        (lambda text: (text + text.split("\n", 1)[1]).encode(), "one recording per file"),
        (lambda text: text.replace(".", ",").encode(), "decimal commas"),
        (lambda text: text.replace(",", "\t").replace("\t0.98\t", "\t1,234\t").encode(), "thousands or decimals"),
        (lambda text: re.sub(r",[\d.]+\n", ",\n", text).encode(), "no value in the column `y_67`"),
        (lambda text: b"", "holds no table"),
        (lambda text: b"a,b\n1,2\n", "known format"),
    ],
)
def test_broken_tables_name_the_cause(tmp_path, edit, message):
    path = w.write_openface(tmp_path / "a.csv", POINTS)
    path.write_bytes(edit(path.read_text()))
    with pytest.raises(InputError, match=f"a.csv: .*{message}"):
        read_recording(path)


def test_milliseconds_are_not_taken_for_seconds(tmp_path):
    with pytest.raises(InputError, match="timestamp_ms"):
        read_recording(w.write_wide(tmp_path / "a.csv", POINTS, timestamp=[0, 33, 67, 100, 133]))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_excel_encodings(tmp_path, encoding):
    path = w.write_wide(tmp_path / "a.csv", POINTS, **{"Zeit (µs)": [0, 40_000, 80_000, 120_000, 160_000]})
    path.write_bytes(path.read_bytes().decode().encode(encoding))
    assert read_recording(path, column_roles={"Zeit (µs)": "microseconds"}).fps == 25


def test_rows_are_the_same_across_the_pieces_of_a_long_file(tmp_path):
    points = w.moving_face(700, fps=700)
    lines = w.write_wide(tmp_path / "a.csv", points).read_text().splitlines()
    lines[400] = "," * 135
    (tmp_path / "a.csv").write_text("\n".join(lines))
    recording = read_recording(tmp_path / "a.csv")
    assert_allclose(recording.points, points)
    assert recording.filled.nonzero()[0].tolist() == [399]
    (tmp_path / "a.csv").write_text("\n".join([*lines[:650], "oops" + lines[650], *lines[651:]]))
    with pytest.raises(InputError, match="line 651, column `x_0`"):
        read_recording(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("", "known format"),
        ("x,y\n", "no column that numbers the points"),
        (",".join(f"x_{n},y_{n}" for n in range(68)) + "\n", "limit of 40,000 rows"),
    ],
    ids=["no header", "long", "wide"],
)
def test_millions_of_short_rows_are_refused_in_little_memory(tmp_path, header, message):
    (tmp_path / "a.csv").write_text(header + "1,2\n" * 3_999_000)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_recording(tmp_path / "a.csv")
        assert tracemalloc.get_traced_memory()[1] < 64e6
    finally:
        tracemalloc.stop()
