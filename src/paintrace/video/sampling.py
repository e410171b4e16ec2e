"""Compiled: sample a network's input straight from a decoded frame, which is never converted whole."""

import numpy as np
from numba import float32, int64, uint64

from paintrace.numerics.compiled import compiled, inlined

# Positions are integers with this many binary places, which is quicker than rounding floats.
_PLACES = 16
_ONE = 1 << _PLACES
_HALF = _ONE // 2


@compiled
def sample_plane(plane: np.ndarray, width: int, mapping: np.ndarray, smooth: bool, out: np.ndarray) -> None:
    """Samples of the first `width` columns of `plane`, whose edges repeat outwards.

    `out[row, column]` is taken at the position `mapping @ (column, row, 1)`: bilinearly if `smooth`, or else from the
    nearest pixel.
    """
    last_x, last_y = (width - 1) * _ONE - 1, (len(plane) - 1) * _ONE - 1
    step_x, step_y = round(mapping[0, 0] * _ONE), round(mapping[1, 0] * _ONE)
    values, stride, columns = plane.ravel(), plane.shape[1], out.shape[1]
    for row in range(len(out)):
        first_x = round((mapping[0, 1] * row + mapping[0, 2]) * _ONE)
        first_y = round((mapping[1, 1] * row + mapping[1, 2]) * _ONE)
        end_x, end_y = first_x + step_x * columns, first_y + step_y * columns
        is_inside = min(first_x, first_y, end_x, end_y) >= 0
        is_inside = is_inside and max(first_x, end_x) <= last_x and max(first_y, end_y) <= last_y
        line = out[row]
        if is_inside:
            for column in range(columns):
                line[column] = _sample(values, stride, first_x + column * step_x, first_y + column * step_y, smooth)
        else:
            for column in range(columns):
                x = min(max(first_x + column * step_x, 0), last_x)
                y = min(max(first_y + column * step_y, 0), last_y)
                line[column] = _sample(values, stride, x, y, smooth)


@inlined
def _sample(values: np.ndarray, stride: int, x: int, y: int, smooth: bool) -> int:
    """Indices are unsigned, so that numba does not test for negative ones."""
    if not smooth:
        return int64(values[uint64(((y + _HALF) >> _PLACES) * stride + ((x + _HALF) >> _PLACES))])
    corner = (y >> _PLACES) * stride + (x >> _PLACES)
    right, down = x & (_ONE - 1), y & (_ONE - 1)
    top_left, top_right = int64(values[uint64(corner)]), int64(values[uint64(corner + 1)])
    low_left, low_right = int64(values[uint64(corner + stride)]), int64(values[uint64(corner + stride + 1)])
    top = top_left * _ONE + (top_right - top_left) * right
    low = low_left * _ONE + (low_right - low_left) * right
    return (top * _ONE + (low - top) * down + _HALF * _ONE) >> (2 * _PLACES)


@compiled
def mix_colours(planes: np.ndarray, colours: np.ndarray, out: np.ndarray) -> None:
    """Red, green and blue from 0 to 1, as `colours @ (the three planes' values, 1)`.

    `planes` is (3, pixels), `colours` is (3, 4), and `out` is (pixels * 3,) with a pixel's colours side by side.
    """
    red = colours[0, 0], colours[0, 1], colours[0, 2], colours[0, 3]
    green = colours[1, 0], colours[1, 1], colours[1, 2], colours[1, 3]
    blue = colours[2, 0], colours[2, 1], colours[2, 2], colours[2, 3]
    for pixel in range(planes.shape[1]):
        values = float32(planes[0, pixel]), float32(planes[1, pixel]), float32(planes[2, pixel])
        out[3 * pixel] = _mixed(red, values)
        out[3 * pixel + 1] = _mixed(green, values)
        out[3 * pixel + 2] = _mixed(blue, values)


@inlined
def _mixed(weights: tuple[float, ...], values: tuple[float, ...]) -> float:
    colour = weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2] + weights[3]
    return np.minimum(np.maximum(colour, float32(0)), float32(1))
