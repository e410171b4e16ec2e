import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from kernel.shapes import faces

from paintrace import InputError, log_gak
from paintrace.kernel import self_log_gak


def test_values_in_the_simulator():
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("in_simulator.py"),
    ]
    run = subprocess.run(command, env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("function", [log_gak, self_log_gak])
@pytest.mark.parametrize(
    ("device", "implementation", "fix"),
    [("gpu", "NVIDIA", "cpu or cuda"), ("cuda", "Built-in", "pip install"), ("cuda", "NVIDIA", "nvidia-smi")],
)
def test_a_missing_device_names_the_fix(function, device, implementation, fix, monkeypatch):
    absent = SimpleNamespace(implementation=implementation, is_available=lambda: False)
    monkeypatch.setattr("numba.cuda", absent, raising=False)
    with pytest.raises(InputError, match=fix):
        function(faces([3], 2), sigmas=1, device=device)


@pytest.mark.skipif(
    not (find_spec("numba_cuda") or os.environ.get("PAINTRACE_TEST_CUDA")),  # with this, a missing extra fails
    reason="needs the cuda extra, though no GPU",
)
@pytest.mark.parametrize("d", [1, 2, 3])
def test_compiles_for_an_h100_with_float64_only_in_the_last_logarithm(d, monkeypatch):
    from numba import cuda
    from numba.cuda import types
    from numba.cuda.np.numpy_support import from_dtype

    from paintrace.kernel.features import SPAN
    from paintrace.kernel.gpu import alignment

    h100 = SimpleNamespace(compute_capability=(9, 0))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: h100)
    single, whole = types.float32, types.int64
    flat, table = single[::1], whole[:, ::1]
    spans = types.Array(from_dtype(SPAN), 2, "C")
    signature = (flat, table, flat, table, table, whole[::1], spans, flat, single[:, :, ::1])
    signature += (types.Array(single, 6, "C"), types.float64[:, :, ::1], single, types.boolean)
    kernel = alignment.aligner(d, np.float32, 1).py_func
    ptx, _ = cuda.compile_ptx(kernel, signature, cc=(9, 0), fastmath=alignment.FAST_MATH)
    assert len(re.findall(r"cvt\S*\.f64\.f32", ptx)) == 2  # a mantissa and an exponent
    assert "fma.rn.ftz.f32" in ptx
    assert "ld.global" in cuda.compile_ptx(alignment.gather.py_func, (single[:, ::1], table, flat), cc=(9, 0))[0]
