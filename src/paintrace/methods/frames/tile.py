"""The register tile of a matrix product, for floats and for pairs of 16-bit numbers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from paintrace.numerics.lanes import REGISTERS, VECTOR_BYTES, call_named, intrinsic, splat
from paintrace.numerics.register_tile import emit_products

# As many running sums as fit in the registers beside their operands.
ROWS, VECTORS = 6, REGISTERS // 8


@intrinsic
def fill_tile(_: Any, left: Any, panel: Any, row_units: Any, column_units: Any, out: Any) -> Any:
    """out = left @ panel, cut to the shape of `out`: at most ROWS rows, and VECTORS vectors of columns.

    An int32 holds a pair of numbers. Only such sums are multiplied by their row's and column's unit.
    `left` may have any strides.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays = [_Array(context, builder, kind, value) for kind, value in zip(signature.args, args, strict=True)]
        lanes, width = 8 * VECTOR_BYTES // out.dtype.bitwidth, arrays[-1].shape[1]
        needed = builder.udiv(builder.add(width, width.type(lanes - 1)), width.type(lanes))
        for vectors in range(1, VECTORS + 1):
            with builder.if_then(builder.icmp_signed("==", needed, needed.type(vectors))):
                _emit_tile(builder, range(0, vectors * lanes, lanes), *arrays)

    return types.void(left, panel, row_units, column_units, out), generate


class _Array:
    """Emits an array's loads and stores. Vectors lie along the last axis."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        self.builder, self.data, self.item = builder, array.data, context.get_data_type(kind.dtype)
        self.shape, self.strides = (cgutils.unpack_tuple(builder, each) for each in (array.shape, array.strides))

    def pointer(self, index: tuple, kind: Any) -> Any:
        builder, address = self.builder, self.builder.bitcast(self.data, cgutils.voidptr_t)
        for position, stride in zip(index, self.strides, strict=True):
            position = stride.type(position) if isinstance(position, int) else position
            address = builder.gep(address, [builder.mul(position, stride)])
        return builder.bitcast(address, kind.as_pointer())

    def number(self, index: tuple) -> Any:
        return self.builder.load(self.pointer(index, self.item))

    def vector(self, row: tuple, column: int, lanes: int) -> Any:
        start = self.builder.gep(self.pointer((*row, 0), self.item), [cgutils.intp_t(column)])
        return self.builder.load(self.builder.bitcast(start, ir.VectorType(self.item, lanes).as_pointer()), align=4)

    def store(self, row: Any, column: int, vector: Any) -> None:
        """Leaves out the lanes that lie past the row's end."""
        builder, lanes = self.builder, vector.type.count
        columns = ir.Constant(ir.VectorType(cgutils.int32_t, lanes), list(range(column, column + lanes)))
        inside = builder.icmp_signed("<", columns, splat(builder, builder.trunc(self.shape[1], cgutils.int32_t), lanes))
        args = [vector, self.pointer((row, column), vector.type), cgutils.int32_t(4), inside]
        call_named(builder, f"llvm.masked.store.v{lanes}{self.item.intrinsic_name}.p0", args)


def _emit_tile(builder: Any, columns: range, *arrays: Any) -> None:
    left, panel, row_units, column_units, out = arrays
    lanes, paired = columns.step, left.item == cgutils.int32_t
    last = builder.sub(out.shape[0], cgutils.intp_t(1))
    # Rows past the end repeat the last.
    rows = [builder.select(builder.icmp_signed("<", r, last), r, last) for r in map(cgutils.intp_t, range(ROWS))]
    zero = ir.Constant(ir.VectorType(left.item, lanes), None)
    sums = emit_products(
        builder,
        [[zero] * len(columns)] * ROWS,
        left.shape[1],
        lambda r, k: left.number((rows[r], k)),
        lambda c, k: panel.vector((k,), columns[c], lanes),
    )
    for row, totals in zip(rows, sums, strict=True):
        for column, total in zip(columns, totals, strict=True):
            value = total
            if paired:
                unit = splat(builder, row_units.number((row,)), lanes)
                value = builder.fmul(builder.sitofp(total, unit.type), unit)
                value = builder.fmul(value, column_units.vector((), column, lanes))
            out.store(row, column, value)
