"""The compiled cut, against FFmpeg's colours and SciPy's interpolation."""

import av
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter, map_coordinates

from paintrace.video.picture import Picture, Square


def cut(frame, square, pixels=32):
    out = np.empty((pixels, pixels, 3), np.float32)
    Picture(frame).cut(square, out)
    return out


@pytest.mark.parametrize("seed", range(10))
def test_any_square_is_sampled_bilinearly_with_repeated_edges(seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(0, 256, (*rng.integers(8, 90, 2), 3), np.uint8)
    square = Square(*rng.uniform(-20, 100, 2), rng.uniform(5, 150), rng.uniform(-4, 4))
    columns, rows = np.meshgrid(np.arange(32) / 32 - 0.5, np.arange(32) / 32 - 0.5)
    places = complex(square.x, square.y) + square.side * np.exp(1j * square.angle) * (columns + 1j * rows)
    expected = [
        map_coordinates(colour / 255, [places.imag, places.real], order=1, mode="nearest")
        for colour in image.transpose(2, 0, 1)
    ]
    assert_allclose(cut(av.VideoFrame.from_ndarray(image, "rgb24"), square), np.stack(expected, axis=2), atol=0.003)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv444p", "yuv420p10le", "nv12"])
@pytest.mark.parametrize("standard", ["ITU601", "ITU709"])
@pytest.mark.parametrize("span", ["MPEG", "JPEG"])
def test_colours_come_back_from_each_coding(pixels, standard, span):
    smooth = gaussian_filter(np.random.default_rng(0).normal(size=(32, 32, 3)), (12, 12, 0))
    image = (np.array([200, 70, 120]) + 10 * smooth / smooth.std()).astype(np.uint8)
    frame = av.VideoFrame.from_ndarray(image, "rgb24")
    coded = frame.reformat(format=pixels, dst_colorspace=standard, dst_color_range=span)
    assert_allclose(cut(coded, Square(16, 16, 32)), image / 255, atol=0.015)
