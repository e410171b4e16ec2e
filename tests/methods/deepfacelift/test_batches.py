import numpy as np
import pytest

from paintrace.errors import InputError
from paintrace.methods.deepfacelift.batches import batches
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.frames.scaling import fit_scaling

SETTINGS = DeepFaceLIFTSettings(epochs=2, frames_per_epoch=25, batch_size=10)
PERSONAL = np.arange(6, dtype=np.float32).reshape(3, 2)


def drawn(recordings, scaling):
    found = batches(recordings, scaling, PERSONAL, SETTINGS, np.random.default_rng(1))
    return [(drawn_owners, inputs.copy()) for drawn_owners, inputs in found]


@pytest.mark.parametrize("features", [1, 52, 300])
@pytest.mark.parametrize("lengths", [(1, 4, 2), (20, 1, 30)])
@pytest.mark.parametrize("odd", [np.asarray, np.asfortranarray, np.float64, lambda frames: frames[::-1]])
def test_batches_equal_those_drawn_from_the_joined_frames(features, lengths, odd):
    recordings = [np.random.default_rng(n).standard_normal((n, features), np.float32) + 9 for n in lengths]
    recordings[2] = odd(recordings[2])
    scaling, owners, rng = fit_scaling(recordings), np.arange(3).repeat(lengths), np.random.default_rng(1)
    rows = np.concatenate([rng.choice(len(owners), 25, replace=len(owners) < 25) for _ in range(2)])
    expected = np.hstack([(np.concatenate(recordings) - scaling.mean) * scaling.factor, PERSONAL[owners]])
    drawn_owners, inputs = zip(*drawn(recordings, scaling), strict=True)
    assert list(map(len, inputs)) == [10, 10, 5] * 2
    np.testing.assert_array_equal(np.concatenate(drawn_owners), owners[rows])
    np.testing.assert_allclose(np.concatenate(inputs), expected[rows], atol=1e-6)
    assert recordings[0].flags.writeable


def test_an_unusable_frame_is_refused():
    recordings = list(np.random.default_rng(0).standard_normal((3, 8, 300)))
    scaling = fit_scaling(recordings)
    recordings[1][:, 5] = np.nan
    with pytest.raises(InputError, match="NaN"):
        drawn(recordings, scaling)
