import numba
import numpy as np
import pytest
from llvmlite import ir

from paintrace.numerics import pairs
from paintrace.numerics.lanes import intrinsic, lane_count, load, store, vectors


@pytest.mark.parametrize("portable", [False, True])
def test_products_are_those_of_whole_numbers(portable, monkeypatch):
    if portable:
        monkeypatch.setattr(pairs, "_FEATURES", [])

    @intrinsic
    def products(_, a, b):
        def generate(context, builder, signature, args):
            return builder.bitcast(pairs.emit_pair_products(builder, *args), ir.VectorType(ir.FloatType(), a.count))

        return a(a, b), generate

    @numba.njit
    def multiply(a, b, out):
        for i in range(len(out)):
            store(out, i, products(load(a, i), load(b, i)))

    shape = (2, 50, lane_count(np.float32), 2)
    numbers = np.random.default_rng(0).integers(-pairs.LONGEST, pairs.LONGEST + 1, shape).astype(np.int16)
    out = vectors([50], np.float32)
    multiply(*numbers.view(np.float32)[..., 0], out)
    np.testing.assert_array_equal(out.view(np.int32), numbers.astype(int).prod(axis=0).sum(axis=-1))
