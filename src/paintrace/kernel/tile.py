"""The register tile, where nearly all of the kernel's time goes."""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types

from paintrace.numerics.lanes import REGISTERS, Lanes, address, intrinsic, splat
from paintrace.numerics.register_tile import emit_products

# As many running sums as fit in the registers beside their operands.
ROWS, COLUMNS = (4, 4) if REGISTERS == 32 else (6, 2)


@intrinsic
def multiply_tile(_: Any, sums: Any, slot: Any, rows: Any, first_row: Any, strip: Any, span: Any, unit: Any) -> Any:
    """For all r < ROWS and c < COLUMNS, with span = (a, b, length) of floats and then of pairs:

    sums[slot, r, c] = Σ rows[first_row + r, a + k] · strip[b + k, c] over k < length, the pairs' sum times `unit`.

    `sums` and `strip` hold vectors and `rows` plain numbers.
    """
    lanes = Lanes(rows.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sums, slot, rows, first_row, strip, span, unit = zip(args, signature.args, strict=True)
        floats, index = context.get_value_type(lanes), slot[0].type
        places = [builder.load(address(context, builder, span, [index(i)])) for i in range(6)]

        def accumulate(starts: list[list], place: list) -> list[list]:
            a, b, length = place

            def row_at(r: int, k: Any) -> Any:
                position = [builder.add(first_row[0], index(r)), builder.add(a, k)]
                return builder.load(address(context, builder, rows, position))

            def column_at(c: int, k: Any) -> Any:
                return builder.load(
                    address(context, builder, strip, [builder.add(b, k), index(c)], lanes.count), align=4
                )

            return emit_products(builder, starts, length, row_at, column_at)

        totals = [[ir.Constant(floats, 0.0)] * COLUMNS] * ROWS
        if lanes.dtype == types.float32:
            zero = ir.Constant(ir.VectorType(ir.IntType(32), lanes.count), 0)
            scale = splat(builder, unit[0], lanes.count)
            whole = accumulate([[zero] * COLUMNS] * ROWS, places[3:])
            totals = [[builder.fmul(builder.sitofp(each, floats), scale) for each in row] for row in whole]
        totals = accumulate(totals, places[:3])
        for r, c in product(range(ROWS), range(COLUMNS)):
            target = address(context, builder, sums, [slot[0], index(r), index(c)], lanes.count)
            builder.store(totals[r][c], target, align=4)

    return types.void(sums, types.intp, rows, types.intp, strip, span, rows.dtype), generate
