"""The register tile, where most of the kernel's time goes."""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from paintrace.numerics.lanes import REGISTERS, Lanes, address, intrinsic, lane_count, splat
from paintrace.numerics.register_tile import emit_products

# As many running sums as fit in the registers beside their operands.
ROWS, COLUMNS = (4, 4) if REGISTERS == 32 else (6, 2)


@intrinsic
def multiply_tile(
    _: Any, sums: Any, slot: Any, rows: Any, first_row: Any, strip: Any, floats: Any, pairs: Any, unit: Any
) -> Any:
    """For all r < ROWS and c < COLUMNS, and for the spans `floats` and `pairs`, each (row, column, length):

    sums[slot, r, c] = Σ rows[first_row + r, row + k] · strip[column + k, c] over k < length, the pairs' times `unit`.

    `sums` and `strip` hold vectors and `rows` plain numbers.
    """
    lanes = Lanes(rows.dtype, lane_count(rows.dtype.name))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _, slot, _, first_row, _, floats, pairs, unit = args
        sums_array, rows_array, strip_array = ((args[i], signature.args[i]) for i in (0, 2, 4))
        vector, index = context.get_value_type(lanes), slot.type

        def accumulate(starts: list[list], span: Any) -> list[list]:
            row, column, length = cgutils.unpack_tuple(builder, span)

            def row_at(r: int, k: Any) -> Any:
                position = [builder.add(first_row, index(r)), builder.add(row, k)]
                return builder.load(address(context, builder, rows_array, position))

            def column_at(c: int, k: Any) -> Any:
                # A stride that is a constant makes the loop quicker to set up.
                first = address(context, builder, strip_array, [index(0), index(0)], lanes.count)
                offset = builder.add(builder.mul(builder.add(column, k), index(COLUMNS)), index(c))
                return builder.load(builder.gep(first, [offset], inbounds=True), align=4)

            return emit_products(builder, starts, length, row_at, column_at)

        totals = [[ir.Constant(vector, 0.0)] * COLUMNS] * ROWS
        if lanes.dtype == types.float32:
            zero = ir.Constant(ir.VectorType(ir.IntType(32), lanes.count), 0)
            scale = splat(builder, unit, lanes.count)
            whole = accumulate([[zero] * COLUMNS] * ROWS, pairs)
            totals = [[builder.fmul(builder.sitofp(each, vector), scale) for each in row] for row in whole]
        totals = accumulate(totals, floats)
        for r, c in product(range(ROWS), range(COLUMNS)):
            target = address(context, builder, sums_array, [slot, index(r), index(c)], lanes.count)
            builder.store(totals[r][c], target, align=4)

    return types.void(sums, types.intp, rows, types.intp, strip, floats, pairs, rows.dtype), generate
