import random

import pytest

from paintrace.datasets.conflicts import lookalikes


@pytest.mark.parametrize(
    "names",
    ["P-07|p7", "007|7", "7|7.0", "12|12,00", "S 1|s_01", "Mary-Ann|maryann", "1-12|01_012", "10-01|1001", "p7|Ｐ–7"],
)
def test_one_person(names):
    assert len(list(lookalikes(names.split("|")))) == 1


@pytest.mark.parametrize("names", ["1-12|11-2", "p7|p70", "1.1|1.10", "p1|q1", "10|1", "1-0|1", "A+|A", "कमल|कमला"])
def test_two_people(names):
    assert not list(lookalikes(names.split("|")))


def test_respellings_are_paired_exactly_when_their_numbers_agree():
    rng = random.Random(0)

    def spelt(site, number):
        padded = [str(value).zfill(rng.randint(1, 4)) for value in (site, number)]
        return rng.choice("pP") + rng.choice(["", "-", " "]) + rng.choice("-_ /").join(padded) + rng.choice(["", ".0"])

    for _ in range(500):
        people = [(rng.choice([1, 11]), rng.choice([1, 2, 10, 12])) for _ in range(2)]
        names = {spelt(*person) for person in people}
        assert bool(list(lookalikes(names))) == (people[0] == people[1] and len(names) == 2)
