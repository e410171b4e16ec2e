"""Dot products of numbers rounded to 16 bits, which a CPU multiplies two at a time in each 32-bit lane.

A pair is the bits of any 32-bit type, so it can share an array with floats.
"""

from typing import Any

from llvmlite import ir

from paintrace.numerics.compiled import cpu_features
from paintrace.numerics.lanes import call_named

# A number up to this large fits in 16 bits, and twice the dot product of vectors up to this long fits in 32.
LONGEST = 32000
_FEATURES = cpu_features()
_X86 = {16: ("+avx512bw", "avx512.pmaddw.d.512"), 8: ("+avx2", "avx2.pmadd.wd"), 4: ("+sse2", "sse2.pmadd.wd")}


def emit_pair_products(builder: Any, a: Any, b: Any) -> Any:
    """a.low · b.low + a.high · b.high in each lane, as 32-bit integers."""
    count = a.type.count
    sums = ir.VectorType(ir.IntType(32), count)
    feature, name = _X86[count]
    if feature in _FEATURES:
        halves = ir.VectorType(ir.IntType(16), 2 * count)
        return call_named(builder, f"llvm.x86.{name}", [builder.bitcast(each, halves) for each in (a, b)], sums)
    shift = ir.Constant(sums, 16)
    words = [builder.bitcast(each, sums) for each in (a, b)]
    low = [builder.ashr(builder.shl(word, shift), shift) for word in words]
    high = [builder.ashr(word, shift) for word in words]
    return builder.add(builder.mul(*low), builder.mul(*high))
