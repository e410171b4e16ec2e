"""Frame costs on the GPU: each thread holds a tile of ROWS × COLUMNS of them in its registers.

The 32 threads of a warp share one sequence, and each has its own partner. `rows` is a flat
(tiles, terms, ROWS), which a warp reads as a broadcast. `columns` is a flat
(strips, terms, WARP, COLUMNS), which it reads as one run of memory.
"""

from typing import Any

from paintrace.kernel import formulas
from paintrace.kernel.gpu.translate import loader, on_device, translator, unrolled

WARP = 32
ROWS, COLUMNS = 8, 4
STRIP = WARP * COLUMNS
PRODUCTS = {1: 1, 2: 3, 3: 9}  # dot products in a cost, by d
_load_rows, _load_columns = loader(ROWS), loader(COLUMNS)

Place = tuple[Any, int, Any, int]  # `rows` and where this tile starts in it; `columns` and where this thread does


@on_device
def _multiply_tile(slot: int, arguments: Any) -> None:
    sums, (rows, row, columns, column), spans = arguments
    row, column = row + spans[slot]["row"] * ROWS, column + spans[slot]["column"] * STRIP
    stop = row + spans[slot]["length"] * ROWS
    for r in range(ROWS):
        for c in range(COLUMNS):
            sums[slot, r, c] = 0
    while row < stop:
        left, right = _load_rows(rows, row), _load_columns(columns, column)
        for r in range(ROWS):
            for c in range(COLUMNS):
                sums[slot, r, c] += left[r] * right[c]
        row, column = row + ROWS, column + STRIP


@on_device
def _own(place: Place, term: int, r: int, c: int) -> float:
    """The sum of the two frames' own terms."""
    rows, row, columns, column = place
    return _load_rows(rows, row + term * ROWS)[r] + _load_columns(columns, column + term * STRIP)[c]


@on_device
def _three_own(place: Place, first: int, r: int, c: int) -> formulas.Triple:
    return _own(place, first, r, c), _own(place, first + 1, r, c), _own(place, first + 2, r, c)


@on_device
def _three_sums(sums: Any, slot: int, r: int, c: int) -> formulas.Triple:
    return sums[slot, r, c], sums[slot + 1, r, c], sums[slot + 2, r, c]


def cost_adder(d: int, dtype: Any) -> Any:
    """Make add_half_costs(half_costs, sums, place, own_start, spans, tolerance), to add a part's D / 2 to a tile."""
    formula = translator(dtype)({1: formulas.euclidean_cost, 2: formulas.planar_cost, 3: formulas.spatial_cost}[d])

    def euclidean(sums: Any, place: Place, first: int, r: int, c: int, tolerance: float) -> float:
        return formula(_own(place, first, r, c), sums[0, r, c])

    def planar(sums: Any, place: Place, first: int, r: int, c: int, tolerance: float) -> float:
        own = _own(place, first, r, c), _own(place, first + 1, r, c)
        return formula(own, _three_sums(sums, 0, r, c), tolerance)

    def spatial(sums: Any, place: Place, first: int, r: int, c: int, tolerance: float) -> float:
        own = _own(place, first, r, c), _three_own(place, first + 1, r, c), _three_own(place, first + 4, r, c)
        dots = _three_sums(sums, 0, r, c), _three_sums(sums, 3, r, c), _three_sums(sums, 6, r, c)
        return formula(own, dots, tolerance)

    half_cost = on_device({1: euclidean, 2: planar, 3: spatial}[d])

    @on_device
    def add_row(r: int, arguments: Any) -> None:
        half_costs, sums, place, first, tolerance = arguments
        for c in range(COLUMNS):
            half_costs[r, c] += half_cost(sums, place, first, r, c, tolerance)

    multiply_tiles, add_rows = unrolled(PRODUCTS[d], _multiply_tile), unrolled(ROWS, add_row)

    @on_device
    def add_half_costs(half_costs: Any, sums: Any, place: Place, own_start: int, spans: Any, tolerance: float) -> None:
        multiply_tiles((sums, place, spans))
        add_rows((half_costs, sums, place, own_start, tolerance))

    return add_half_costs
