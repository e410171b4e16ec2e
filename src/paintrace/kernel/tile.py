"""The register tile, where nearly all of the kernel's time goes."""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from paintrace.numerics.lanes import REGISTERS, Lanes, address, call, intrinsic, splat

# As many running sums as fit in the registers beside their operands.
ROWS, COLUMNS = (4, 4) if REGISTERS == 32 else (6, 2)


@intrinsic
def multiply_tile(_: Any, sums: Any, slot: Any, rows: Any, first_row: Any, strip: Any, span: Any) -> Any:
    """For all r < ROWS and c < COLUMNS, with span = (a, b, length):

    sums[slot, r, c] = Σ rows[first_row + r, a + k] · strip[b + k, c] over k < length.

    `sums` and `strip` hold vectors and `rows` plain numbers. The loops over r and c are unrolled here, as
    the code is generated, so that every running sum stays in a register.
    """
    lanes = Lanes(rows.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sums, slot, rows, first_row, strip, span = zip(args, signature.args, strict=True)
        a, b, length = cgutils.unpack_tuple(builder, span[0])
        zero = ir.Constant(context.get_value_type(lanes), 0.0)
        cells = list(product(range(ROWS), range(COLUMNS)))
        running = {cell: cgutils.alloca_once_value(builder, zero) for cell in cells}
        with cgutils.for_range(builder, length) as loop:
            row_k, strip_k = builder.add(a, loop.index), builder.add(b, loop.index)
            columns = [
                builder.load(address(context, builder, strip, [strip_k, a.type(c)], lanes.count), align=4)
                for c in range(COLUMNS)
            ]
            for r in range(ROWS):
                index = [builder.add(first_row[0], a.type(r)), row_k]
                row = splat(builder, builder.load(address(context, builder, rows, index)), lanes.count)
                for c, column in enumerate(columns):
                    so_far = builder.load(running[r, c])
                    builder.store(call(builder, "fmuladd", row, column, so_far), running[r, c])
        for r, c in cells:
            target = address(context, builder, sums, [slot[0], a.type(r), a.type(c)], lanes.count)
            builder.store(builder.load(running[r, c]), target, align=4)

    return types.void(sums, types.intp, rows, types.intp, strip, types.UniTuple(types.intp, 3)), generate
