"""Explicit SIMD for numba: `Lanes` is one machine vector of floats, and acts like a number.

This file has the type and its memory access, and `lane_math` its arithmetic. Both emit portable LLVM
vector instructions, so the same code serves AVX-512, AVX2 and NEON.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from paintrace.numerics.compiled import cpu_features

_FEATURES = cpu_features()
if "+avx512f" in _FEATURES:
    VECTOR_BYTES, REGISTERS = 64, 32
elif "+avx" in _FEATURES:
    VECTOR_BYTES, REGISTERS = 32, 16
elif "+sse2" in _FEATURES:
    VECTOR_BYTES, REGISTERS = 16, 16
else:  # ARM's NEON
    VECTOR_BYTES, REGISTERS = 16, 32
# The function under @intrinsic takes types and its callers pass values, so its signature would mislead mypy.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: types.Float, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype} x {self.count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).be_type, lanes.count))


def lane_count(dtype: Any) -> int:
    return VECTOR_BYTES // np.dtype(dtype).itemsize


def vectors(shape: Sequence[int], dtype: Any, lanes: int | None = None) -> np.ndarray:
    """Zeros of shape (*shape, lanes), aligned so that no vector straddles a cache line. One register's, by default."""
    lanes = lanes or lane_count(dtype)
    size = math.prod(shape) * lanes * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(*shape, lanes)


# LLVM helpers


def splat(builder: Any, scalar: Any, count: int) -> Any:
    first = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, count), None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), count), None))


def call_named(builder: Any, name: str, args: Sequence[Any], returns: Any = None) -> Any:
    signature = ir.FunctionType(returns or ir.VoidType(), [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def call(builder: Any, name: str, *args: Any, returns: Any = None) -> Any:
    """One of LLVM's functions on vectors of floats."""
    vector = args[0].type
    return call_named(builder, f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}", args, returns or vector)


def address(context: Any, builder: Any, typed_array: Any, index: Sequence[Any], count: int = 0) -> Any:
    """Of array[index]: a plain number, or with `count` the vector that is the array's last axis."""
    value, kind = typed_array
    array = context.make_array(kind)(context, builder, value)
    offset = context.get_constant(types.intp, 0)
    for size, position in zip(cgutils.unpack_tuple(builder, array.shape), index, strict=False):
        offset = builder.add(builder.mul(offset, size), position)
    item = context.get_data_type(kind.dtype)
    start = builder.bitcast(array.data, (ir.VectorType(item, count) if count else item).as_pointer())
    return builder.gep(start, [offset], inbounds=True)


def _indexed_address(context: Any, builder: Any, kinds: Any, args: Any, count: int) -> Any:
    """`args` starts with an array and an index or a tuple of them, and `kinds` with their types."""
    index = [args[1]] if isinstance(kinds[1], types.Integer) else cgutils.unpack_tuple(builder, args[1])
    return address(context, builder, (args[0], kinds[0]), index, count)


# Memory. Arrays are C-contiguous, and nothing checks an index.


def _emit_load(context: Any, builder: Any, kinds: Any, args: Any, lanes: Lanes) -> Any:
    return builder.load(_indexed_address(context, builder, kinds, args, lanes.count), align=4)


def loader(registers: int) -> Any:
    """Make load(array, index), which reads array[index]: this many consecutive vectors, as one value.

    Each operation on such a value is several independent instructions, which hides their latency.
    """

    @intrinsic
    def load(_: Any, array: Any, index: Any) -> Any:
        lanes = Lanes(array.dtype, registers * lane_count(array.dtype.name))

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _emit_load(context, builder, signature.args, args, lanes)

        return lanes(array, index), generate

    return load


load = loader(1)


@intrinsic
def load_like(_: Any, like: Any, array: Any, index: Any) -> Any:
    """array[index], with as many lanes as `like` has, though their types may differ."""
    lanes = Lanes(array.dtype, like.count)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_load(context, builder, signature.args[1:], args[1:], lanes)

    return lanes(like, array, index), generate


@intrinsic
def in_type_of(_: Any, like: Any, lanes: Any) -> Any:
    """`lanes`, widened if `like` is float64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return args[1] if like == lanes else builder.fpext(args[1], args[0].type)

    return like(like, lanes), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching the number array[index], which may lie past the array's end."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = builder.bitcast(_indexed_address(context, builder, signature.args, args, 0), cgutils.voidptr_t)
        hints = map(cgutils.int32_t, (0, 2, 1))  # for reading, into the second level, as data
        call_named(builder, "llvm.prefetch.p0", [place, *hints])

    return types.void(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _indexed_address(context, builder, signature.args, args, value.count), align=4)

    return (types.void(array, index, value), generate) if value.dtype == array.dtype else None


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    """The greatest lane, as a plain number. No lane may be NaN."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        greatest = call(builder, "vector.reduce.fmax", args[0], returns=args[0].type.element)
        greatest.fastmath.add("nnan")
        return greatest

    return lanes.dtype(lanes), generate


@intrinsic
def all_positive(_: Any, lanes: Any) -> Any:
    """Whether every lane is above zero, which NaN is not."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.fcmp_ordered(">", args[0], ir.Constant(args[0].type, 0.0))
        bits = ir.IntType(lanes.count)
        return builder.icmp_signed("==", builder.bitcast(mask, bits), bits(-1))

    return types.boolean(lanes), generate
