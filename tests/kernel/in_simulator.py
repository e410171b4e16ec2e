"""The GPU kernel's values. test_gpu.py runs these in numba's simulator, which must be chosen before numba loads.

On a machine with a GPU, `pytest tests/kernel/in_simulator.py` runs them on it.
"""

import literal
import numpy as np
import pytest
from kernel.shapes import faces

from paintrace import InputError
from paintrace.kernel import log_gak, self_log_gak
from paintrace.kernel.gpu import panels

ALL_COSTS = pytest.mark.parametrize("d", [1, 2, 3])


def assert_matches_literal(xs, ys, sigmas):
    expected = literal.log_gak(xs, ys or xs, sigmas)
    found = log_gak(xs, ys, sigmas=sigmas, device="cuda")
    assert np.max(np.abs(found - expected) / literal.tolerance(expected, xs, ys or xs, sigmas)) < 1
    return found


@ALL_COSTS
@pytest.mark.parametrize(("sigmas", "dtype"), [([0.05, 0.7], np.float32), ([1e-6], np.float64)])
def test_matches_the_literal_version_across_tiles(d, sigmas, dtype, monkeypatch):
    precisions, aligner = [], panels.aligner
    monkeypatch.setattr(panels, "aligner", lambda *key: precisions.append(key[1]) or aligner(*key))
    found = assert_matches_literal(faces([4, 9, 1], d, rows=5), None, sigmas)
    np.testing.assert_array_equal(found, found.transpose(0, 2, 1))
    assert precisions == [dtype]


def test_long_sequences_leave_the_range_of_floats():
    x, y, z = faces([150, 4, 21], 1, rows=2, motion=0.03)
    assert assert_matches_literal([x], [y], [0.01, 1])[0].item() < -1000
    assert_matches_literal([y], [z], [0.01])


@pytest.mark.parametrize("d", [2, 3])
def test_far_from_the_mean_shape(d):
    x, y = faces([3, 4], d, rows=4)
    x[1], y[2] = 0, y[2] * [-1, 1, 1][:d]
    assert_matches_literal([x, y], None, [0.1])


@ALL_COSTS
def test_the_costs_of_parts_add(d):
    x, y = faces([5, 6], d, rows=7)
    costs = literal.frame_costs(x[:, :3], y[:, :3]) + literal.frame_costs(x[:, 3:], y[:, 3:])
    found = log_gak([x], [y], sigmas=[0.05], parts=[3, 4], device="cuda")
    np.testing.assert_allclose(found.ravel(), literal.log_gak_of_costs(costs, [0.05]), atol=1e-3)
    on_cpu, on_gpu = (log_gak([x, y], sigmas=0.05, parts=[3, 4], each_part=True, device=on) for on in ("cpu", "cuda"))
    np.testing.assert_allclose(on_gpu, on_cpu, atol=1e-3)


def test_more_partners_than_a_warp_and_more_sigmas_than_a_launch():
    sequences = faces([1, 2, 5] * 12, 1, rows=2)
    assert_matches_literal(sequences[:1], sequences, np.geomspace(0.02, 2, panels.SIGMAS_AT_ONCE + 1))


def test_symmetric_tasks_cover_each_pair_in_about_half_of_the_blocks():
    side = panels.Side(None, np.ones((320, 4), int), 310)
    covered, tasks = np.zeros((320, 320), bool), panels._tasks(side, side, symmetric=True)
    for i, j in tasks:
        covered[i : i + panels.RUN, j : j + panels.WARP] = True
    assert covered[np.triu_indices(310)].all()
    assert covered.mean() < 0.56


@pytest.mark.parametrize("limits", [{"PANEL": 3, "DIAGONAL_PANEL": 3}, {"SIDE_BYTES": 60}, {"FRONTIER_BYTES": 1}])
def test_memory_limits_change_nothing(limits, monkeypatch):
    for name, value in limits.items():
        monkeypatch.setattr(panels, name, value)
    sequences = faces([2, 4, 1, 4, 3], 1, rows=1)
    whole = assert_matches_literal(sequences, None, [0.05])
    assert_matches_literal(sequences[:4], sequences[2:], [0.05])
    np.testing.assert_allclose(self_log_gak(sequences, sigmas=0.05, device="cuda"), np.einsum("sii->si", whole))


@pytest.mark.parametrize("error", [0.01, np.nan])
@pytest.mark.parametrize("call", ["alone", "against others", "each part", "diagonal"])
def test_results_that_differ_from_the_cpus_are_refused(call, error, monkeypatch):
    def faulty_panel(encoding, sequences, partners, symmetric):
        return log_gak(xs, ys, sigmas=0.5) + error

    monkeypatch.setattr(panels, "_panel", faulty_panel)
    xs, ys = faces([2, 3], 1, rows=2), faces([4], 1, rows=2) if call == "against others" else None
    with pytest.raises(InputError, match="device: cpu"):
        if call == "diagonal":
            self_log_gak(xs, sigmas=0.5, device="cuda")
        else:
            log_gak(xs, ys, sigmas=0.5, each_part=call == "each part", device="cuda")
