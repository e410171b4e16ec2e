from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import astuple
from scipy.spatial.transform import Rotation

from paintrace.recordings.pose import view_of
from paintrace.simulate import simulate_cohort


@pytest.mark.parametrize(
    ("axis", "degrees", "change"), [("y", -30, (30, 0, 0)), ("x", -20, (0, 20, 0)), ("z", 15, (0, 0, 15))]
)
def test_the_angles_follow_a_turned_head(axis, degrees, change):
    recording = simulate_cohort(subjects=1, sequences=1, frames=5, features="3d").recordings[0]
    turned = recording.points @ Rotation.from_euler(axis, degrees, degrees=True).as_matrix().T
    before, after = (astuple(view_of(replace(recording, points=each[..., :2]))) for each in (recording.points, turned))
    assert np.subtract(after[1:], before[1:]) == pytest.approx(change, abs=6)
    assert after[0] == pytest.approx(np.median(np.linalg.norm(turned[:, 36, :2] - turned[:, 45, :2], axis=1)))
