"""Which points of a recording the methods use, and the regions among them."""

import re

from paintrace.errors import InputError
from paintrace.recordings.layouts import BLENDSHAPE_NAMES, BLENDSHAPES, Layout

CustomRegions = dict[str, list[str]] | None


def used_points(layout: Layout, custom: CustomRegions = None) -> tuple[list[int], Layout]:
    """The indices of the face and its regions in `layout`, and the layout of those points alone."""
    regions = layout.regions
    if custom is not None:
        regions = {name: _members(name, words, layout) for name, words in custom.items()}
    indices = list(dict.fromkeys([*layout.face, *(i for members in regions.values() for i in members)]))
    new = {old: position for position, old in enumerate(indices)}
    return indices, Layout(
        layout.name,
        len(indices),
        {number: new[old] for number, old in layout.standard.items()},
        {name: tuple(new[old] for old in members) for name, members in regions.items()},
        {new[old]: new[partner] for old, partner in layout.mirror.items()},
    )


def _members(region: str, words: list[str], layout: Layout) -> tuple[int, ...]:
    names = [name.lower() for name in BLENDSHAPE_NAMES] if layout is BLENDSHAPES else []
    members: list[int] = []
    for word in words:
        span = _span(word)
        if word.lower() in names:
            members.append(names.index(word.lower()))
        elif span and not names and span[-1] < layout.size:
            members += span
        else:
            fix = "ARKit's names, such as browDownLeft" if names else f"points from 0 to {layout.size - 1}"
            raise InputError(f"`regions.{region}` has {word!r}, which {layout.name} data lacks. Use {fix}.")
    if not names and len(set(members)) < 2:
        raise InputError(f"`regions.{region}` has one point, which centring turns into nothing. Add others.")
    return tuple(dict.fromkeys(members))


def _span(word: str) -> range:
    """The points that "7" or "0-16" names; none for any other word."""
    found = re.fullmatch(r"(\d+)(?:\s*[-–]\s*(\d+))?", word.strip())
    if found is None:
        return range(0)
    first, last = found.groups(default=found[1])
    return range(int(first), int(last) + 1)
