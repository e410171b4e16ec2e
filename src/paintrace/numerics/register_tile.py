"""The innermost loop of a matrix product.

It is unrolled as the code is generated, so that every running sum stays in a register.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from paintrace.numerics.lanes import call, splat
from paintrace.numerics.pairs import emit_pair_products

Loader = Callable[[int, Any], Any]


def emit_products(builder: Any, starts: list[list], depth: Any, row_at: Loader, column_at: Loader) -> list[list]:
    """starts[r][c] + Σ row_at(r, k) · column_at(c, k) over k < depth, where a row is a number and a column a vector.

    If the sums are whole numbers, rows and columns hold pairs.
    """
    sums = [[cgutils.alloca_once_value(builder, start) for start in row] for row in starts]
    kind = starts[0][0].type
    with cgutils.for_range(builder, depth) as loop:
        columns = [column_at(c, loop.index) for c in range(len(sums[0]))]
        for r, cells in enumerate(sums):
            row = splat(builder, row_at(r, loop.index), kind.count)
            for cell, column in zip(cells, columns, strict=True):
                if isinstance(kind.element, ir.IntType):
                    builder.store(builder.add(builder.load(cell), emit_pair_products(builder, row, column)), cell)
                else:
                    builder.store(call(builder, "fmuladd", row, column, builder.load(cell)), cell)
    return [[builder.load(cell) for cell in cells] for cells in sums]
