"""Fonts for users' names in scripts that matplotlib's own font lacks."""

from typing import Any

from matplotlib.font_manager import findfont, fontManager
from matplotlib.ft2font import FT2Font

USUAL = "DejaVu Sans"


def font_style(text: str) -> dict[Any, Any]:
    """The settings that add installed fonts until they cover the text; none if the usual font does."""
    missing, families = _lacking(findfont(USUAL), set(filter(str.isprintable, text))), []
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        # Last-resort fonts have a box for every character.
        if missing and font.style == "normal" and "lastresort" not in font.name.lower().replace(" ", ""):
            still = _lacking(font.fname, missing)
            if still != missing:
                families.append(font.name)
            missing = still
    # Type 42 holds TrueType outlines only, and many of these fonts have PostScript ones.
    return {"font.family": [USUAL, *families], "pdf.fonttype": 3} if families else {}


def _lacking(path: str, characters: set[str]) -> set[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # matplotlib's list may name a font that was removed since
        return characters
    return {character for character in characters if not font.get_char_index(ord(character))}
