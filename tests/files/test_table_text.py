"""The front end that sheets and tables of landmarks share."""

import io

import numpy as np
import pandas as pd
import pytest

from paintrace.errors import InputError
from paintrace.files.table_cells import as_flag, as_number, is_missing
from paintrace.files.table_text import DELIMITERS, decode, find_header, likely_delimiter, split_lines

TEXTS = ["é", "name;note\nMüller;€2 – ½\n", "id,note\n1,µ°±\n", "Øre\t¿qué?\t“x”\n", "x,y\n" + "1,2\n" * 5000 + "é,3\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, ending):
    assert [decode(text.replace("\n", ending).encode(encoding)) for text in TEXTS] == TEXTS


@pytest.mark.parametrize("text", ["\u202aP01\u202c,a\n", "id\n张伟\n", "e\u0301,\u200b😀\n"])
def test_odd_looking_utf8_stays_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_short_texts_come_back_as_written(encoding):
    rng = np.random.default_rng(0)
    pieces = ["Zoë", "é", "Müller", "€2", "“x”", "½", "a", "1", ";", "\t", "\n", "\xa0", "charset=windows-1252 "]
    texts = [";".join(rng.choice(pieces, rng.integers(1, 5))) for _ in range(300)]
    assert [decode(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("content", [b"PK\3\4\0\0", b"\x81\x8d\x90", "a,b".encode("utf-16-le")])
def test_what_is_no_text(content):
    with pytest.raises(InputError, match="is not text"):
        decode(content)


@pytest.mark.parametrize("delimiter", DELIMITERS)
def test_cells_are_those_that_pandas_wrote(delimiter):
    rng = np.random.default_rng(0)
    cells = [["a" + "".join(rng.choice(list('ab ,"\n1'), 3)) + "z" for _ in range(4)] for _ in range(20)]
    stream = io.StringIO()
    pd.DataFrame(cells, columns=list("wxyz")).to_csv(stream, sep=delimiter, index=False, lineterminator="\n")
    text = "A title\n\n" + stream.getvalue()
    assert likely_delimiter(text) == delimiter
    lines = split_lines(text, delimiter)
    assert find_header(lines, lambda names: "x" in names) == (3, list("wxyz"))
    assert [row for _, row in lines] == cells


def test_an_open_quote_names_its_line():
    with pytest.raises(InputError, match="line 2: a cell never ends"):
        list(split_lines('a,b\n"1,2\n3,4\n', ","))


def test_cells():
    assert [as_number(cell) for cell in ("−1,5", ".5", "1E3", "1e999", "1_0", "nan")] == [-1.5, 0.5, 1000, *[None] * 3]
    assert [as_flag(cell) for cell in ("WAHR", "n", "1,0", ".00", "maybe")] == [True, False, True, False, None]
    assert [is_missing(cell) for cell in ("", "NA", "#N/A", "-nan(ind)", "0")] == [True, True, True, True, False]
