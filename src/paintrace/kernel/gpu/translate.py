"""Turn functions written for SIMD lanes into functions for one GPU thread, so that no formula is stated twice."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba.cuda
import numpy as np
from llvmlite import ir
from numba import config, types

from paintrace.numerics import lane_math, lanes

cuda: Any = numba.cuda  # one of three implementations, whose signatures differ
SIMULATED = getattr(config, "ENABLE_CUDASIM", False)
# Fused products, and division and roots within 2 ulps. No reordering: it would undo cancellation-free formulas.
FAST_MATH = {"contract"}


def on_device(function: Callable) -> Any:
    """A helper that becomes part of the kernels that call it."""
    return function if SIMULATED else cuda.jit(function, device=True, forceinline=True, fastmath=FAST_MATH)


def unrolled(count: int, body: Callable) -> Any:
    """Make run(arguments), which calls body(i, arguments) for each i < count, with no loop.

    An array stays in registers only if all of its indices are constants, and the compiler leaves long loops rolled.
    """
    last = count - 1
    if last == 0:
        return on_device(lambda arguments: body(0, arguments))
    earlier = unrolled(last, body)

    def run(arguments: Any) -> None:
        earlier(arguments)
        body(last, arguments)

    return on_device(run)


def translator(dtype: Any, **constants: int) -> Callable:
    """Make translate(function), which copies an `inlined` function and all that it calls.

    Beside Lanes, a float literal takes their precision. Beside a plain float32 it would promote the
    arithmetic to float64, so the copies hold every literal as `dtype`. `constants` replace globals by name.
    """
    zero = dtype(0)
    one_lane = {
        lanes.load: on_device(lambda array, index: array[index]),
        lanes.store: on_device(_store),
        lanes.all_positive: on_device(lambda value: value > zero),
    }

    def converted(value: Any) -> Any:
        if isinstance(value, float):
            return dtype(value)
        if not callable(value):
            return value
        if value in one_lane:
            return one_lane[value]
        if isinstance(value, FunctionType) and value in lane_math.EMITTERS:
            return value if SIMULATED else _on_floats(value, dtype)
        return translate(value) if hasattr(value, "py_func") else value

    @cache
    def translate(function: Any) -> Any:
        code, scope = function.py_func.__code__, function.py_func.__globals__
        used = {name: constants.get(name, converted(scope[name])) for name in code.co_names if name in scope}
        return on_device(FunctionType(code.replace(co_consts=tuple(map(converted, code.co_consts))), scope | used))

    return translate


def _store(array: Any, index: Any, value: Any) -> None:
    array[index] = value


def _on_floats(function: Callable, dtype: Any) -> Any:
    """A function of `lane_math` with one or two operands, as the same instructions on plain floats."""
    from numba.cuda import libdevice
    from numba.cuda.extending import intrinsic

    if function is lane_math.greater_of:
        return max  # one instruction, where a comparison and a choice are two
    if function is lane_math.nearest_whole:  # NVIDIA's compiler lacks LLVM's rint
        return libdevice.rintf if dtype is np.float32 else libdevice.rint

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return lane_math.EMITTERS[function](builder, *args)

    if function.__code__.co_argcount == 1:
        return intrinsic(lambda _, x: (x(x), generate))
    return intrinsic(lambda _, x, y: (x(x, x), generate))


def loader(count: int) -> Any:
    """Make load(array, start), which reads this many numbers of a flat array as a tuple, 16 bytes at a time.

    `start` is a multiple of 4. numba's own indexing does not know that, and reads each number separately.
    """
    if SIMULATED:
        return lambda array, start: tuple(array[start + i] for i in range(count))
    from numba.cuda.extending import intrinsic

    def load(_: Any, array: Any, start: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            first = lanes.address(context, builder, (args[0], array), [args[1]])
            vector = ir.VectorType(context.get_value_type(array.dtype), count)
            loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=16)
            values = [builder.extract_element(loaded, ir.IntType(32)(i)) for i in range(count)]
            return context.make_tuple(builder, signature.return_type, values)

        return types.UniTuple(array.dtype, count)(array, types.intp), generate

    return intrinsic(load)
