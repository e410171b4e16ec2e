"""A table for pdflatex, with booktabs. The file compiles alone, and also through \\input."""

import unicodedata
from collections.abc import Iterable, Iterator

from paintrace.report.tables.table import Cell, Table

ROWS_A_PAGE = 48
_OPENING = r"""% Compile this file, or \input it with booktabs loaded (and graphicx, to shrink wide tables).
\expandafter\ifx\csname @nodocument\endcsname\relax\def\paintraceend{}\else
\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=15mm]{geometry}
\def\paintraceend{\end{document}}\begin{document}\fi"""
_SYMBOLS = {
    **{character: f"\\{character}" for character in "_%&#{}$"},
    # In braces, these form no ligature, and no argument of the line break before them.
    **{character: f"{{{character}}}" for character in "[]*!?"},
    **{character: character for character in "ßøØłŁæÆœŒ§°“”‘’–—"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "−": "$-$",
    "λ": r"$\lambda$",
    "σ": r"$\sigma$",
    "µ": r"$\mu$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "±": r"$\pm$",
    "×": r"$\times$",
}
_ACCENTS = {
    unicodedata.normalize("NFD", example)[1]: command
    for example, command in zip("àáâãāăżäåőšạç", "`'^~=u.\"rHvdc", strict=True)
}


def escaped(text: object) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", " ".join(str(text).split())))).replace("--", "-{}-")


def _character(character: str) -> str:
    """What pdflatex's standard fonts lack is given as its code point."""
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    parts = unicodedata.normalize("NFD", character)
    base, marks = parts[0], parts[1:]
    is_plain = " " <= character <= "~"
    is_accented = base.isascii() and base.isalpha() and set(marks) <= set(_ACCENTS)
    if not (is_plain or is_accented):
        return f"(U+{ord(character):04X})"
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base


def latex_text(table: Table) -> str:
    headings, sections = table.grid()
    body: list[str] = []
    for section, rows in sections.items():
        if section:
            space = r"\addlinespace" if body else ""
            body.append(rf"{space}\multicolumn{{{len(headings)}}}{{l}}{{\emph{{{escaped(section)}}}}} \\")
        body += map(_line, rows)
    pages = [
        "\n".join(_float(table, headings, body[start : start + ROWS_A_PAGE], continued=start > 0))
        for start in range(0, max(len(body), 1), ROWS_A_PAGE)
    ]
    return "\n".join([_OPENING, "\n\\clearpage\n".join(pages), "\\paintraceend\n"])


def _float(table: Table, headings: list[Cell], body: list[str], continued: bool) -> Iterator[str]:
    title = f"{table.title} (continued)" if continued else table.title
    yield r"\begin{table}[htbp]\centering\footnotesize\providecommand{\resizebox}[3]{#3}"
    yield rf"\caption{{{escaped(title)}}}\smallskip"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{''.join('r' if cell.is_number else 'l' for cell in headings)}}}"
    yield from (r"\toprule", _line(headings), r"\midrule", *body, r"\bottomrule", r"\end{tabular}}")
    yield rf"\par\smallskip\raggedright {escaped(' '.join(table.findings + table.notes))}"
    yield r"\end{table}"


def _line(cells: Iterable[Cell]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"
