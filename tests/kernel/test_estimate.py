import pytest
from msgspec.structs import replace

from paintrace.kernel.estimate import block_megabytes, block_seconds
from paintrace.recordings.layouts import REGIONS
from paintrace.trajectories.specs import PRODUCT, WHOLE_FACE, GramSpec

SPEC = GramSpec(features="2d", channels=(*REGIONS, PRODUCT, WHOLE_FACE), sigmas=(0.5, 0.7), step=1, smoothing=None)


def test_one_long_recording_among_short_ones_counts():
    short, long = [100] * 39, [18000]
    assert block_seconds(SPEC, short + long) > 20 * block_seconds(SPEC, [*short, 100])
    assert block_seconds(SPEC, long * 2) > 10 * block_seconds(SPEC, long)  # alone, it needs only a narrow band
    assert block_megabytes(SPEC, short + long) > 5 * block_megabytes(SPEC, [*short, 100])


def test_follows_sampling_mirrors_and_sides():
    lengths = [300] * 200
    alone = block_seconds(SPEC, lengths)
    assert block_seconds(replace(SPEC, step=2), [600] * 200) == pytest.approx(alone)
    assert block_seconds(replace(SPEC, mirror=True), lengths) == pytest.approx(block_seconds(SPEC, lengths * 2))
    assert block_seconds(SPEC, lengths, lengths) == pytest.approx(2 * alone, rel=0.1)
    assert block_seconds(SPEC, []) == 0
