"""Which partners share a SIMD vector. A pack takes as long as its longest partner, however many lanes are idle."""

from collections.abc import Sequence
from itertools import pairwise

JUMP = 2  # a partner this many times as long as the one before it starts a new pack


def packs_of(lengths: Sequence[float], lanes: int, symmetric: bool) -> list[slice]:
    """Of partners with these ascending lengths. If `symmetric`, a pack meets only itself and the longer partners."""
    jumps = [i for i in range(1, len(lengths)) if lengths[i] > JUMP * lengths[i - 1]]
    packs = []
    # Idle lanes go to the cheapest pack: the last, which meets the fewest sequences, or else the shortest.
    for first, end in pairwise([0, *jumps, len(lengths)]):
        if symmetric:
            packs += [slice(start, min(start + lanes, end)) for start in range(first, end, lanes)]
        else:
            packs += [slice(max(stop - lanes, first), stop) for stop in range(end, first, -lanes)]
    return packs
