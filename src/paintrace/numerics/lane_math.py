"""Arithmetic on `Lanes`. Each function's body says what it does to one lane; its decorator, how.

Plain numbers may stand in for any operand but one, and are repeated across the lanes.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from paintrace.numerics.compiled import inlined
from paintrace.numerics.lanes import Lanes, call, largest, splat

Number = Any  # a float, or Lanes of them
EMITTERS: dict[Callable, Callable] = {}  # each function's instructions, which the GPU applies to plain floats


def _lanewise(emit: Callable[..., Any]) -> Callable[[Callable[..., Number]], Callable[..., Number]]:
    """Teach numba to compile a function on Lanes as emit(builder, *vectors)."""

    def generate(context: Any, builder: Any, call_types: Any, args: Any) -> Any:
        lanes = call_types.return_type
        operands = [
            arg if kind == lanes else splat(builder, context.cast(builder, arg, kind, lanes.dtype), lanes.count)
            for arg, kind in zip(args, call_types.args, strict=True)
        ]
        return emit(builder, *operands)

    def register(function: Callable[..., Number]) -> Callable[..., Number]:
        class Typing(AbstractTemplate):
            key = function

            def generic(self, args: Any, kws: Any) -> Any:
                return next((signature(kind, *args) for kind in args if isinstance(kind, Lanes)), None)

        EMITTERS[function] = emit
        infer_global(function, types.Function(Typing))
        lower_builtin(function, Lanes, types.VarArg(types.Any))(generate)
        lower_builtin(function, types.Number, Lanes, types.VarArg(types.Any))(generate)
        return function

    return register


def _arithmetic(instruction: str) -> Callable[..., Any]:
    # "contract" fuses a * b + c but allows no reordering, which would undo cancellation-free formulas.
    return lambda builder, *operands: getattr(builder, instruction)(*operands, flags=["contract"])


_lanewise(_arithmetic("fadd"))(operator.add)
_lanewise(_arithmetic("fsub"))(operator.sub)
_lanewise(_arithmetic("fmul"))(operator.mul)
_lanewise(_arithmetic("fdiv"))(operator.truediv)
_lanewise(lambda builder, x: call(builder, "fabs", x))(abs)
_lanewise(lambda builder, x: call(builder, "sqrt", x))(math.sqrt)


@_lanewise(lambda builder, a, b, *choices: builder.select(builder.fcmp_ordered(">", a, b), *choices))
def if_greater(a: Number, b: Number, then: Number, otherwise: Number) -> Number:
    return then if a > b else otherwise


@_lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
def greater_of(a: Number, b: Number) -> Number:
    return a if a > b else b


@_lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
def lesser_of(a: Number, b: Number) -> Number:
    return a if a < b else b


@_lanewise(lambda builder, x: call(builder, "rint", x))
def nearest_whole(x: Number) -> Number:
    return round(x, 0)


@inlined
def position_of_largest(values: Number, positions: Number) -> int:
    """The entry of `positions` in the lane where `values` is greatest."""
    return int(largest(if_greater(largest(values), values, -1.0, positions)))


def _integers(floats: Any) -> tuple[Any, int, int]:
    """The integer type as wide as these floats, and their format's fraction bits and exponent bias."""
    is_vector = isinstance(floats.type, ir.VectorType)
    element = floats.type.element if is_vector else floats.type
    single = element == ir.FloatType()
    integer, fraction, bias = (ir.IntType(32), 23, 127) if single else (ir.IntType(64), 52, 1023)
    if is_vector:
        integer = ir.VectorType(integer, floats.type.count)
    return integer, fraction, bias


def _emit_power_of_two(builder: Any, whole: Any) -> Any:
    # Adding 2**fraction leaves the whole number in the lowest bits, ready to shift into the exponent.
    integers, fraction, bias = _integers(whole)
    bits = builder.bitcast(builder.fadd(whole, ir.Constant(whole.type, 2.0**fraction + bias)), integers)
    return builder.bitcast(builder.shl(bits, ir.Constant(integers, fraction)), whole.type)


@_lanewise(_emit_power_of_two)
def power_of_two(whole: Number) -> Number:
    """For whole numbers from -126 to 127."""
    return 2.0**whole


def _emit_exponent(builder: Any, positive: Any) -> Any:
    integers, fraction, bias = _integers(positive)
    biased = builder.lshr(builder.bitcast(positive, integers), ir.Constant(integers, fraction))
    return builder.sitofp(builder.sub(biased, ir.Constant(integers, bias)), positive.type)


@_lanewise(_emit_exponent)
def exponent_of(positive: Number) -> Number:
    return math.frexp(positive)[1] - 1


def _emit_mantissa(builder: Any, positive: Any) -> Any:
    integers, fraction, bias = _integers(positive)
    kept = builder.and_(builder.bitcast(positive, integers), ir.Constant(integers, (1 << fraction) - 1))
    return builder.bitcast(builder.or_(kept, ir.Constant(integers, bias << fraction)), positive.type)


@_lanewise(_emit_mantissa)
def mantissa_of(positive: Number) -> Number:
    return 2 * math.frexp(positive)[0]
