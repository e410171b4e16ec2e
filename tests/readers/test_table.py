"""Tables as spreadsheets and people save them."""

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
