import numpy as np
import pytest

from paintrace.kernel.packs import packs_of


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_each_partner_is_in_one_pack_and_a_long_one_holds_up_no_other(seed, symmetric):
    rng = np.random.default_rng(seed)
    lengths = [*np.sort(rng.integers(60, 120, rng.integers(1, 40))), 18000]
    packs = [range(len(lengths))[pack] for pack in packs_of(lengths, 8, symmetric)]
    assert sorted(i for pack in packs for i in pack) == list(range(len(lengths)))
    assert max(map(len, packs)) <= 8 and len(packs) == 1 + np.ceil((len(lengths) - 1) / 8)
    assert range(len(lengths) - 1, len(lengths)) in packs
