"""Pack subjects into groups; a kernel block is a pair of groups. Larger groups fill the SIMD lanes better."""

from collections.abc import Iterable, Mapping

LEAST_RECORDINGS = 128  # of a full group
MOST_RECORDINGS = 3000  # which bounds a block's memory
USUAL_GROUPS = 8  # 36 blocks, each of which prepares its recordings anew


def group_subjects(sizes: Mapping[str, int], earlier: Iterable[list[str]]) -> list[list[str]]:
    """`sizes` counts each subject's recordings. Earlier groups that are still whole stay, and keep their blocks."""
    free, groups = dict(sizes), []
    for group in earlier:
        if all(subject in free for subject in group):
            groups.append(group)
            for subject in group:
                del free[subject]
    most = min(max(LEAST_RECORDINGS, sum(sizes.values()) / USUAL_GROUPS), MOST_RECORDINGS)
    total = sum(free.values())
    count, packed = -(-total // most), 0
    new: dict[int, list[str]] = {}
    for subject, size in free.items():
        new.setdefault(int((packed + size / 2) * count / total), []).append(subject)
        packed += size
    return groups + list(new.values())
