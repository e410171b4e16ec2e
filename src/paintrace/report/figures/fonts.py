"""The figures' fonts: a small one that is quick to embed, and others for the users' names that it lacks."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from fontTools import subset
from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font

USUAL = "DejaVu Sans"
SMALL = "Paintrace Sans"
_OUR_CHARACTERS = "".join(map(chr, range(32, 127))) + "−–…“”λσ"
_FAMILY_NAME, _FULL_NAME, _POSTSCRIPT_NAME, _PREFERRED_FAMILY_NAME = 1, 4, 6, 16  # in a font's table of names


def font_style(text: str) -> dict[Any, Any]:
    """The settings that add installed fonts until they cover the text."""
    _install_small_font()
    missing, added = _lacking(findfont(USUAL), set(filter(str.isprintable, text))), []
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        # Last-resort fonts have a box for every character.
        if missing and font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", ""):
            still = _lacking(font.fname, missing)
            if still != missing:
                added.append(font.name)
            missing = still
    # Type 42 holds TrueType outlines only, and many of the added fonts have PostScript ones.
    return {"font.family": [SMALL, USUAL, *added], "pdf.fonttype": 3 if added else 42}


@cache
def _install_small_font() -> tempfile.TemporaryDirectory[str]:
    """Cutting the usual font down for each PDF takes half of a figure's time, so most of that is done here, once.

    The cache keeps the folder until the process ends.
    """
    folder = tempfile.TemporaryDirectory(prefix="paintrace-")
    options = subset.Options(legacy_kern=True, glyph_names=True, notdef_outline=True)
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM"]
    for weight in ("normal", "bold"):
        cutter, path = subset.Subsetter(options), Path(folder.name, f"{weight}.ttf")
        cutter.populate(text=_OUR_CHARACTERS)
        with subset.load_font(findfont(FontProperties(family=[USUAL], weight=weight)), options) as font:
            cutter.subset(font)
            for record in font["name"].names:
                if record.nameID in (_FAMILY_NAME, _FULL_NAME, _POSTSCRIPT_NAME, _PREFERRED_FAMILY_NAME):
                    record.string = str(record).replace("DejaVu", "Paintrace")
            font.save(path)
        fontManager.addfont(path)
    return folder


def _lacking(path: str, characters: set[str]) -> set[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # matplotlib's list may name a font that was removed since
        return characters
    return {character for character in characters if not font.get_char_index(ord(character))}
