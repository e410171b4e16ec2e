"""Put subjects into groups; a kernel block is a pair of groups. Larger groups fill the SIMD lanes better."""

import math
from collections.abc import Iterable, Mapping

LEAST_RECORDINGS = 256  # of a full group
MOST_RECORDINGS = 3000  # which bounds a block's memory
USUAL_GROUPS = 8  # 36 blocks, each of which prepares its recordings anew
SPARE_GROUPS = 1  # for subjects who join later


def group_subjects(sizes: Mapping[str, int], earlier: Iterable[list[str]]) -> list[list[str]]:
    """`sizes` counts each subject's recordings, in order of name.

    Earlier groups that are still whole stay, and so keep their blocks. If there are too many, the smallest join.
    """
    free, groups = dict(sizes), []
    for group in earlier:
        if all(subject in free for subject in group):
            groups.append(group)
            for subject in group:
                del free[subject]
    total = sum(sizes.values())
    full = min(max(LEAST_RECORDINGS, total / USUAL_GROUPS), MOST_RECORDINGS)
    groups += _even_runs(free, full)
    while len(groups) > math.ceil(total / full) + SPARE_GROUPS:
        smallest = sorted(groups, key=lambda group: sum(sizes[subject] for subject in group))[:2]
        joined = [subject for subject in sizes if any(subject in group for group in smallest)]
        groups = [*(group for group in groups if group not in smallest), joined]
    return groups


def _even_runs(sizes: Mapping[str, int], most: float) -> list[list[str]]:
    """Runs of subjects, with about as many recordings in each."""
    total, before = sum(sizes.values()), 0
    count = math.ceil(total / most)
    runs: dict[int, list[str]] = {}
    for subject, size in sizes.items():
        middle = before + size / 2
        runs.setdefault(int(middle * count / total), []).append(subject)
        before += size
    return list(runs.values())
