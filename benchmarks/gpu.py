"""Time BioVid's four regional kernels on the GPU, beside pysdtw: python benchmarks/gpu.py

It needs the `cuda` extra and, for the peer, torch and pysdtw.
"""

import argparse
import time
from typing import Any

import numpy as np
from kernel import SIGMA, Sequences, cells, show, simulated, trajectories

from paintrace import InputError, log_gak
from paintrace.recordings.layouts import IBUG68

CHECKED = 64  # clips that are compared with the CPU, against all the others
PEER_BATCH, PEER_BATCHES = 4096, 8  # pairs at once: pysdtw's result is the diagonal of a matrix of that size


def share_of_tolerance(found: np.ndarray, expected: np.ndarray, length: int) -> float:
    return np.max(np.abs(found - expected) / (1e-3 + 1e-5 * np.abs(expected) + 4e-8 * length / SIGMA**2))


def time_paintrace(clips: Sequences, threads: int) -> tuple[float, float]:
    """Seconds from frames to L, both in the host's memory, and the greatest difference from the CPU."""
    sample = np.random.default_rng(0).permutation(len(clips))[:CHECKED]
    log_gak([clips[i] for i in sample], sigmas=SIGMA, device="cuda")  # compiles
    start = time.perf_counter()
    logs = log_gak(clips, sigmas=SIGMA, threads=threads, device="cuda")
    seconds = time.perf_counter() - start
    on_cpu = log_gak([clips[i] for i in sample], clips, sigmas=SIGMA, threads=threads)
    return seconds, share_of_tolerance(logs[:, sample], on_cpu, len(clips[0]))


def minus_log_local_kernel(x: Any, y: Any) -> Any:
    """Eqs. 4, 9 and 10 for batches of flat 2D frames. Soft-DTW with γ = 1 on this cost is −L."""
    import torch

    turned = torch.stack([y[..., 1::2], -y[..., ::2]], dim=-1).flatten(-2)
    best = torch.hypot(x @ y.mT, x @ turned.mT)
    exponent = (x.square().sum(-1)[:, :, None] + y.square().sum(-1)[:, None] - 2 * best).clamp(min=0) / SIGMA**2
    return exponent + torch.log(2 - torch.exp(-exponent))


def time_pysdtw(clips: Sequences, device: str = "cuda") -> tuple[float, float]:
    """Seconds for all pairs, from a sample of them on frames already on the GPU; and the difference from ours."""
    import pysdtw
    import torch

    frames = torch.tensor(np.array(clips), dtype=torch.float32, device=device).flatten(2)
    soft_dtw = pysdtw.SoftDTW(gamma=1.0, dist_func=minus_log_local_kernel, use_cuda=device == "cuda")
    pairs = torch.randint(len(clips), (PEER_BATCHES, 2, PEER_BATCH), device=device)
    first = -soft_dtw(frames[pairs[0, 0]], frames[pairs[0, 1]]).cpu().numpy()  # compiles
    start = time.perf_counter()
    for xs, ys in pairs:
        soft_dtw(frames[xs], frames[ys]).cpu()
    seconds = (time.perf_counter() - start) * cells(clips) / (PEER_BATCHES * PEER_BATCH * len(clips[0]) ** 2)
    xs, ys = ([clips[i] for i in side[:CHECKED].tolist()] for side in pairs[0])
    return seconds, share_of_tolerance(first[:CHECKED], np.diag(log_gak(xs, ys, sigmas=SIGMA)[0]), len(clips[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=8700)
    parser.add_argument("--frames", type=int, default=138, help="of a recording; every second one is kept")
    parser.add_argument("--threads", type=int, default=8, help="that prepare the frames")
    parser.add_argument("--no-peer", action="store_true", help="leave pysdtw out")
    options = parser.parse_args()
    log_gak([], sigmas=SIGMA, device="cuda")  # fails early without a GPU
    faces = simulated(options.clips, options.frames)
    ours, theirs, total_cells = [], [], 0.0
    for name, members in IBUG68.regions.items():
        clips = trajectories(faces, members, step=2)
        total_cells += cells(clips)
        ours.append(time_paintrace(clips, options.threads))
        show(f"{name}: {len(clips):,} clips of {len(clips[0])} frames", f"{ours[-1][0]:.2f} s")
        if not options.no_peer:
            theirs.append(time_pysdtw(clips))
    seconds, differences = np.transpose(ours)
    rate = total_cells / seconds.sum() / 1e9
    show(f"four regions, {rate:.3g} G cells/s", f"{seconds.sum():.2f} s", "full size on an H100: at most 8 s, goal 4 s")
    show("difference from the CPU, as a share of the tolerance", f"{differences.max():.3f}", "below 1")
    if theirs:
        peer_seconds, peer_differences = np.transpose(theirs)
        show("pysdtw, scaled from a sample of the pairs", f"{peer_seconds.sum():.1f} s")
        show("its difference from the CPU, as a share of the tolerance", f"{peer_differences.max():.3f}")
    if not differences.max() < 1:
        raise SystemExit("The GPU and the CPU disagree.")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        raise SystemExit(str(error)) from None
