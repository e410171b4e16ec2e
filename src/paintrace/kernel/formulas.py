"""The kernel's formulas for one cell (one pair of frames), in every SIMD lane or GPU thread at once.

Two faces are nearly equal, so ‖F‖² + ‖G‖² − 2 max tr(QᵀFᵀG) cancels badly in float32. Instead each frame
is first rotated onto a mean shape M and held as a small residual: F = M + U and G = M + V. Then

    D / 2 = ‖U − V‖² / 2 − gain,

where `gain` is what one further rotation of F onto G adds to tr(FᵀG). No term is large.
docs/kernel.md derives the gain, and defines the own terms, the twist and the stiffness.
"""

import math

import numpy as np

from paintrace.numerics.compiled import inlined
from paintrace.numerics.lane_math import (
    Number,
    exponent_of,
    greater_of,
    if_greater,
    lesser_of,
    mantissa_of,
    nearest_whole,
    power_of_two,
)
from paintrace.numerics.lanes import all_positive

TINY = 1e-30  # turns 0/0 into 0
NEGLIGIBLE = -60.0  # 2**-60 of a sum is below its rounding
# mantissa · 2**exponent. One row of the recursion spans hundreds of orders of magnitude, so every cell
# has its own exponent; unlike logarithms, this needs no exp or log to add.
Wide = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Symmetric = tuple[Number, Number, Number, Number, Number, Number]  # xx, yy, zz, yz, zx, xy
# 2**f = 1 + f · (P0 + P1 f + ... + P4 f⁴) within 2e-7 for |f| ≤ ½: a fit at Chebyshev nodes.
_NODES = np.cos(np.pi * (np.arange(20) + 0.5) / 20) / 2
P4, P3, P2, P1, P0 = np.polyfit(_NODES, (2**_NODES - 1) / _NODES, 4)
LN2 = math.log(2)
NEAR = -0.5 / LN2  # the least power at which `near_local_kernel` is within 4e-7 of k
LEAST_POWER = -100.0  # of a k that is held as a plain float


@inlined
def euclidean_cost(own: Number, product: Number) -> Number:
    """D / 2, like the other costs, from the sum of the two frames' own terms and their dot product."""
    return greater_of(own - product, 0.0)


@inlined
def planar_cost(own: tuple[Number, Number], products: Triple, tolerance: float) -> Number:
    half_squares, own_trace = own
    shared, rest_of_real, rest_of_twist = products
    real, twist = shared + rest_of_real, shared + rest_of_twist
    return greater_of(half_squares - real - _planar_gain(own_trace + real, twist, tolerance), 0.0)


@inlined
def spatial_cost(
    own: tuple[Number, Triple, Triple], products: tuple[Triple, Triple, Triple], tolerance: float
) -> Number:
    half_squares, diagonal, coupling = own
    (xx, yy, zz), mixed, (yz, zx, xy) = products
    twist = (mixed[0] + (zz - yy), mixed[1] + (xx - zz), mixed[2] + (yy - xx))
    unrotated = greater_of(half_squares - (xx + yy + zz), 0.0)
    stiffness = (
        diagonal[0] + 2.0 * (yy + zz),
        diagonal[1] + 2.0 * (zz + xx),
        diagonal[2] + 2.0 * (xx + yy),
        coupling[0] + (twist[0] - 2.0 * yz),
        coupling[1] + (twist[1] - 2.0 * zx),
        coupling[2] + (twist[2] - 2.0 * xy),
    )
    return greater_of(unrotated - _spatial_gain(stiffness, twist, unrotated, tolerance), 0.0)


@inlined
def _planar_gain(trace: Number, twist: Number, tolerance: float) -> Number:
    """√(trace² + twist²) − trace, where trace = a + d and twist = c − b in eq. 4."""
    square = twist * twist
    # Similar faces: the series' first term errs by at most gain² / (2 trace), and needs no root.
    doubled = trace + trace
    gain = square / doubled
    if all_positive(tolerance * doubled - gain * gain):
        return gain
    return square / (math.sqrt(trace * trace + square) + (abs(trace) + TINY)) + (abs(trace) - trace)


@inlined
def _dot(a: Triple, b: Triple) -> Number:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _times(matrix: Symmetric, vector: Triple) -> Triple:
    xx, yy, zz, yz, zx, xy = matrix
    return _dot((xx, xy, zx), vector), _dot((xy, yy, yz), vector), _dot((zx, yz, zz), vector)


@inlined
def _spatial_gain(stiffness: Symmetric, twist: Triple, most: Number, tolerance: float) -> Number:
    """The greatest root of g = zᵀ(B + gI)⁻¹z, which is Horn's quaternion eigenvalue less tr(H).

    With H = FᵀG, the stiffness B is 2 tr(H) I − H − Hᵀ and the twist z is the axial vector of H − Hᵀ.
    The root is known to be at most `most`.
    """
    xx, yy, zz, yz, zx, xy = stiffness
    minors = (yy * zz - yz * yz, zz * xx - zx * zx, xx * yy - xy * xy)
    adjugate = (minors[0], minors[1], minors[2], zx * xy - xx * yz, xy * yz - yy * zx, yz * zx - zz * xy)
    determinant = _dot((xx, xy, zx), (adjugate[0], adjugate[5], adjugate[4]))
    turn = _times(adjugate, twist)  # determinant · tan(half the angle) · axis
    c0, turn_square = _dot(twist, turn), _dot(turn, turn)
    # Similar faces: B is positive definite, and one Newton step from 0 errs by at most g² · turn² / λmin(B).
    inverse = 1.0 / (determinant * determinant + turn_square)
    gain = c0 * determinant * inverse
    minor_sum = minors[0] + minors[1] + minors[2]
    margin = tolerance * determinant - gain * gain * (turn_square * inverse) * minor_sum
    if all_positive(lesser_of(lesser_of(lesser_of(xx, minors[2]), determinant), margin)):
        return gain
    square, c3 = _dot(twist, twist), xx + yy + zz
    c1 = determinant - c3 * square + _dot(twist, _times(stiffness, twist))
    return _greatest_root((c3, minor_sum - square, c1, c0), most, tolerance)


@inlined
def _greatest_root(coefficients: tuple[Number, Number, Number, Number], most: Number, tolerance: float) -> Number:
    """Of g⁴ + c3 g³ + c2 g² + c1 g − c0. All roots are real, so Newton falls to it in ever shorter steps."""
    c3, c2, c1, c0 = coefficients
    root = step = most
    for _ in range(200):
        value = (((root + c3) * root + c2) * root + c1) * root - c0
        slope = ((4.0 * root + 3.0 * c3) * root + 2.0 * c2) * root + c1
        step = lesser_of(greater_of(value, 0.0) / greater_of(slope, TINY), lesser_of(step, root))
        root = root - step
        if all_positive(tolerance - step):
            break
    return root


@inlined
def local_kernel(power: Number) -> Wide:
    """k = k̃ / (1 − k̃), where k̃ = ½ · 2**power (eqs. 9 and 10)."""
    whole = nearest_whole(power)
    f = power - whole
    mantissa = ((((P4 * f + P3) * f + P2) * f + P1) * f + P0) * f + 1.0
    return mantissa / (2.0 - mantissa * power_of_two(greater_of(whole, NEGLIGIBLE))), whole


@inlined
def plain_local_kernel(power: Number) -> Number:
    """k as a plain float, or NaN where it is too small for one."""
    mantissa, whole = local_kernel(power)
    return if_greater(whole, LEAST_POWER, mantissa * power_of_two(whole), math.nan)


@inlined
def near_local_kernel(power: Number) -> Number:
    """k for a power above NEAR, with no exponential.

    With x = D / σ² = −power · ln 2, 1 − k is x / (x + ½ x / (eˣ − 1)), and x / (eˣ − 1) ≈ 1 − x/2 + x²/12 − x⁴/720.
    """
    square = power * power
    even = (LN2**3 / 1440) * square - LN2 / 24
    return 1.0 - power / (even * square + (0.75 * power - 0.5 / LN2))


@inlined
def _at_exponent(value: Wide, exponent: Number) -> Number:
    return value[0] * power_of_two(greater_of(value[1] - exponent, NEGLIGIBLE))


@inlined
def next_cell(k: Wide, diagonal: Wide, above: Wide, left: Wide) -> Wide:
    """k · (diagonal + above + left), eq. 11. The mantissa drifts by at most a factor of 3 a cell."""
    exponent = greater_of(greater_of(diagonal[1], above[1]), left[1])
    total = _at_exponent(diagonal, exponent) + _at_exponent(above, exponent) + _at_exponent(left, exponent)
    return k[0] * total, k[1] + exponent


@inlined
def normalised(value: Wide) -> Wide:
    return mantissa_of(value[0]), value[1] + exponent_of(value[0])


@inlined
def logarithm(mantissa: float, exponent: float) -> float:
    return math.log(np.float64(mantissa)) + np.float64(exponent) * math.log(2.0)
