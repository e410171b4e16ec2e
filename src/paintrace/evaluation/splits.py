"""Who is tested, who validates and who trains. Every set is made of whole subjects."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from paintrace.errors import InputError

Subjects = frozenset[str]
EXTERNAL = "external"
MOST_INNER_FOLDS = 40  # pairs of folds grow as the square
INNER_FOLDS_OF_A_SPLIT = 3


class Protocol(Struct, frozen=True):
    name: str
    validation_subjects: int | None = None
    repeats: int = 1
    shuffle: bool = False
    seed: int = 0


class Inner(NamedTuple):
    """A model that is trained without `held_out` validates on `scored`."""

    held_out: Subjects
    scored: Subjects


class Split(NamedTuple):
    test: Subjects
    inner: list[Inner]


def require_enough_subjects(protocol: str, count: int) -> None:
    folds = protocol.removesuffix("-fold")
    least = max(int(folds), 4 if folds == "2" else 3) if folds.isdigit() else 3
    if count < least:
        raise InputError(
            f"Too few subjects for the protocol `{protocol}`: it needs {least}, to test, validate and train on "
            f"different people, and there are {count}. Add subjects, or choose a protocol with fewer folds."
        )


def make_splits(
    protocol: Protocol, subjects: Sequence[str], external: Sequence[str] = (), inner_folds: int | None = None
) -> list[Split]:
    """The splits of the sorted subjects. Test sets do not depend on `inner_folds`.

    A method that is dear to fit, or that learns from its validation outputs, gives `inner_folds`: every
    training subject then validates once, in about that many folds.
    """
    require_enough_subjects(protocol.name, len(subjects))
    rng = np.random.default_rng(protocol.seed)
    splits = []
    for _ in range(protocol.repeats):
        order = [subjects[i] for i in rng.permutation(len(subjects))] if protocol.shuffle else list(subjects)
        folds = _test_sets(protocol.name, order, external)
        for test in folds:
            rest = [subject for subject in order if subject not in test]
            if inner_folds is None and protocol.validation_subjects:
                inner = [_following(test, order, min(protocol.validation_subjects, len(rest) // 2))]
            elif len(folds) > 2:
                inner = _other_folds(test, folds, inner_folds or MOST_INNER_FOLDS)
            else:
                count = inner_folds or INNER_FOLDS_OF_A_SPLIT
                count = min(count, INNER_FOLDS_OF_A_SPLIT) if protocol.name == "splits" else count
                inner = [Inner(test | part, part) for part in map(frozenset, _runs(rest, count))]
            splits.append(Split(test, inner))
    return splits


def held_out_sets(splits: Sequence[Split]) -> list[Subjects]:
    """Each once: the model without folds a and b serves both "test a, validate b" and the reverse."""
    return list(dict.fromkeys(held for split in splits for held in (split.test, *(i.held_out for i in split.inner))))


def _runs(items: Sequence, count: int) -> list[Sequence]:
    """Consecutive runs, the longer ones first."""
    size, extra = divmod(len(items), count)
    edges = [i * size + min(i, extra) for i in range(min(count, len(items)) + 1)]
    return [items[start:stop] for start, stop in pairwise(edges)]


def _test_sets(name: str, order: list[str], external: Sequence[str]) -> list[Subjects]:
    if name == EXTERNAL:
        return [frozenset(external)]
    if name == "splits":
        return [frozenset(order[: max(round(len(order) / 4), 1)])]
    return list(map(frozenset, _runs(order, len(order) if name == "loso" else int(name.removesuffix("-fold")))))


def _following(test: Subjects, order: list[str], count: int) -> Inner:
    after = max((i + 1 for i, subject in enumerate(order) if subject in test), default=0)
    scored = frozenset([subject for subject in order[after:] + order[:after] if subject not in test][:count])
    return Inner(test | scored, scored)


def _other_folds(test: Subjects, folds: list[Subjects], most: int) -> list[Inner]:
    """Each other fold in turn. Many folds are first joined into a few blocks, so that folds share models."""
    blocks = [frozenset().union(*run) for run in _runs(folds, most + 1)]
    own = next(block for block in blocks if test <= block)
    return [Inner(own | block, block - test) for block in blocks if block != test]
