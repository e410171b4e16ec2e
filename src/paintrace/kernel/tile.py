"""The register tile, where nearly all of the kernel's time goes."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from paintrace.numerics.lanes import REGISTERS, Lanes, address, call, intrinsic, splat
from paintrace.numerics.pairs import emit_pair_products

# As many running sums as fit in the registers beside their operands.
ROWS, COLUMNS = (4, 4) if REGISTERS == 32 else (6, 2)


@intrinsic
def multiply_tile(_: Any, sums: Any, slot: Any, rows: Any, first_row: Any, strip: Any, span: Any, unit: Any) -> Any:
    """For all r < ROWS and c < COLUMNS, with span = (a, b, length) of floats and then of pairs:

    sums[slot, r, c] = Σ rows[first_row + r, a + k] · strip[b + k, c] over k < length, the pairs' sum times `unit`.

    `sums` and `strip` hold vectors and `rows` plain numbers. The loops over r and c are unrolled here, as
    the code is generated, so that every running sum stays in a register.
    """
    lanes = Lanes(rows.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sums, slot, rows, first_row, strip, span, unit = zip(args, signature.args, strict=True)
        floats, index = context.get_value_type(lanes), slot[0].type
        places = [builder.load(address(context, builder, span, [index(i)])) for i in range(6)]
        cells = list(product(range(ROWS), range(COLUMNS)))

        def accumulate(starts: list, place: list, add_product: Callable) -> list:
            a, b, length = place
            running = dict(zip(cells, (cgutils.alloca_once_value(builder, each) for each in starts), strict=True))
            with cgutils.for_range(builder, length) as loop:
                row_k, strip_k = builder.add(a, loop.index), builder.add(b, loop.index)
                columns = [
                    builder.load(address(context, builder, strip, [strip_k, index(c)], lanes.count), align=4)
                    for c in range(COLUMNS)
                ]
                for r in range(ROWS):
                    number = address(context, builder, rows, [builder.add(first_row[0], index(r)), row_k])
                    row = splat(builder, builder.load(number), lanes.count)
                    for c, column in enumerate(columns):
                        builder.store(add_product(row, column, builder.load(running[r, c])), running[r, c])
            return [builder.load(running[cell]) for cell in cells]

        totals = [ir.Constant(floats, 0.0)] * len(cells)
        if lanes.dtype == types.float32:
            zeros = [ir.Constant(ir.VectorType(ir.IntType(32), lanes.count), 0)] * len(cells)
            whole = accumulate(
                zeros, places[3:], lambda a, b, total: builder.add(emit_pair_products(builder, a, b), total)
            )
            totals = [
                builder.fmul(builder.sitofp(each, floats), splat(builder, unit[0], lanes.count)) for each in whole
            ]
        totals = accumulate(totals, places[:3], partial(call, builder, "fmuladd"))
        for (r, c), total in zip(cells, totals, strict=True):
            builder.store(total, address(context, builder, sums, [slot[0], index(r), index(c)], lanes.count), align=4)

    return types.void(sums, types.intp, rows, types.intp, strip, span, rows.dtype), generate
