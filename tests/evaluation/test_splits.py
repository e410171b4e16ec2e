import pytest

from paintrace import InputError
from paintrace.evaluation.splits import Protocol, held_out_sets, make_splits


def names(count):
    return [f"s{i:03}" for i in range(count)]


@pytest.mark.parametrize("count", [5, 26, 90])
@pytest.mark.parametrize("inner_folds", [None, 2, 9])
@pytest.mark.parametrize(
    "protocol",
    [
        Protocol("loso"),
        Protocol("2-fold"),
        Protocol("5-fold", None, 3, True),
        Protocol("splits", None, 4, True),
        Protocol("loso", 10),
    ],
)
def test_roles_never_overlap(protocol, inner_folds, count):
    everyone, splits = set(names(count)), make_splits(protocol, names(count), (), inner_folds)
    assert [s.test for s in splits] == [s.test for s in make_splits(protocol, names(count))]
    if protocol.name != "splits":
        assert sorted(s for split in splits for s in split.test) == sorted(names(count) * protocol.repeats)
    for split in splits:
        for inner in split.inner:
            assert inner.scored and not inner.scored & split.test
            assert inner.scored | split.test <= inner.held_out < everyone
        if inner_folds or not protocol.validation_subjects:
            assert sorted(s for inner in split.inner for s in inner.scored) == sorted(everyone - split.test)


def test_a_pair_of_folds_is_fitted_once():
    assert len(held_out_sets(make_splits(Protocol("loso"), names(25)))) == 25 + 300


def test_folds_are_runs_and_the_following_subjects_validate():
    splits = make_splits(Protocol("3-fold", validation_subjects=2), list("abcdefg"))
    found = [("".join(sorted(split.test)), "".join(sorted(split.inner[0].scored))) for split in splits]
    assert found == [("abc", "de"), ("de", "fg"), ("fg", "ab")]


def test_shuffles_follow_the_seed():
    tests = [[s.test for s in make_splits(Protocol("3-fold", None, 2, True, seed), names(12))] for seed in (1, 1, 2)]
    assert tests[0] == tests[1] != tests[2]
    assert tests[0][:3] != tests[0][3:]


@pytest.mark.parametrize(("name", "count"), [("loso", 2), ("5-fold", 4), ("2-fold", 3)])
def test_too_few_subjects(name, count):
    with pytest.raises(InputError, match="Too few subjects"):
        make_splits(Protocol(name), names(count))
