"""Hold each result of the GPU to the CPU's on a few pairs, since a driver or a compiler can be wrong in silence."""

import numpy as np

from paintrace.errors import InputError
from paintrace.kernel.alignment import align_whole
from paintrace.kernel.features import Encoding

CHECKED = 3  # sequences on each side


def picks(ranges: np.ndarray) -> np.ndarray:
    """The positions of the shortest sequence, the longest and some between, which run in different warps."""
    by_length = np.argsort(ranges[:, 1] - ranges[:, 0], kind="stable")
    return by_length[np.unique(np.linspace(0, len(ranges) - 1, CHECKED).astype(int))]


def verify(found: np.ndarray, encoding: Encoding, sequences: np.ndarray, partner: np.ndarray) -> None:
    """`found` is the GPU's L, shaped (σ, sequences), of these (start, stop) ranges with one partner."""
    expected = align_whole(encoding, sequences, partner[None])[:, :, 0]
    # Both read the same terms, so they differ only by rounding, which `log_gak`'s tolerance covers.
    wrong = ~(np.abs(found - expected) <= 1e-3 + 1e-5 * np.abs(expected))
    if wrong.any():
        raise InputError(
            f"The GPU gave {found[wrong][0]:.7g} for a log kernel where the CPU gives {expected[wrong][0]:.7g}, so its "
            "results cannot be trusted. Use `device: cpu`, and report this with the output of `nvidia-smi`."
        )
