"""The register tile of a matrix product, for floats and for pairs of 16-bit numbers."""

from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from paintrace.numerics.lanes import REGISTERS, VECTOR_BYTES, call, intrinsic, splat
from paintrace.numerics.pairs import emit_pair_products

# As many running sums as fit in the registers beside their operands.
ROWS, VECTORS = 6, REGISTERS // 8


@intrinsic
def fill_tile(_: Any, left: Any, panel: Any, row_units: Any, column_units: Any, out: Any) -> Any:
    """out = left @ panel, cut to the shape of `out`: at most ROWS rows, and VECTORS vectors of columns.

    An int32 holds a pair of numbers. Only such sums are multiplied by their row's and column's unit.
    `left` may have any strides. The loops are unrolled as the code is generated, so that sums stay in registers.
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

    def repeated(self, index: tuple, lanes: int) -> Any:
        return splat(self.builder, self.builder.load(self.pointer(index, self.item)), lanes)

    def vector(self, row: tuple, column: int, lanes: int) -> Any:
        start = self.builder.gep(self.pointer((*row, 0), self.item), [cgutils.intp_t(column)])
        return self.builder.load(self.builder.bitcast(start, ir.VectorType(self.item, lanes).as_pointer()), align=4)

    def store(self, row: Any, column: int, vector: Any) -> None:
        """Leaves out the lanes that lie past the row's end."""
        builder, lanes = self.builder, vector.type.count
        columns = ir.Constant(ir.VectorType(cgutils.int32_t, lanes), list(range(column, column + lanes)))
        inside = builder.icmp_signed("<", columns, splat(builder, builder.trunc(self.shape[1], cgutils.int32_t), lanes))
        args = [vector, self.pointer((row, column), vector.type), cgutils.int32_t(4), inside]
        call_void(builder, f"llvm.masked.store.v{lanes}{self.item.intrinsic_name}.p0", args)


def call_void(builder: Any, name: str, args: list) -> None:
    kind = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _emit_tile(builder: Any, columns: range, *arrays: Any) -> None:
    left, panel, row_units, column_units, out = arrays
    lanes, paired = columns.step, left.item == cgutils.int32_t
    last = builder.sub(out.shape[0], cgutils.intp_t(1))
    # Rows past the end repeat the last.
    rows = [builder.select(builder.icmp_signed("<", r, last), r, last) for r in map(cgutils.intp_t, range(ROWS))]
    zero = ir.Constant(ir.VectorType(left.item, lanes), None)
    sums = {cell: cgutils.alloca_once_value(builder, zero) for cell in product(range(ROWS), columns)}
    with cgutils.for_range(builder, left.shape[1]) as loop:
        vectors = {column: panel.vector((loop.index,), column, lanes) for column in columns}
        for r, row in enumerate(rows):
            factor = left.repeated((row, loop.index), lanes)
            for column, vector in vectors.items():
                total = builder.load(sums[r, column])
                if paired:
                    total = builder.add(total, emit_pair_products(builder, factor, vector))
                else:
                    total = call(builder, "fmuladd", factor, vector, total)
                builder.store(total, sums[r, column])
    for (r, column), cell in sums.items():
        total = builder.load(cell)
        if paired:
            unit = row_units.repeated((rows[r],), lanes)
            total = builder.fmul(builder.sitofp(total, unit.type), unit)
            total = builder.fmul(total, column_units.vector((), column, lanes))
        out.store(rows[r], column, total)
