"""The float32 kernel between MI-SVM's instances, with each row computed when it is first needed."""

from dataclasses import dataclass

import numpy as np

from paintrace.errors import InputError
from paintrace.methods.frames.distances import rbf_kernel, squared_norms
from paintrace.methods.misvm.settings import MOST_KERNEL_BYTES, BagKernel
from paintrace.numerics.compiled import compiled

# A product with fewer rows takes about as long, because it still reads every instance.
FEWEST_ROWS_AT_ONCE = 16


@dataclass(frozen=True)
class InstanceKernel:
    """exp(−γ‖x − y‖²) for `rbf`; x·y for `linear`."""

    kind: BagKernel
    gamma: float

    def between(
        self, rows: np.ndarray, columns: np.ndarray, column_norms: np.ndarray, out: np.ndarray | None = None
    ) -> np.ndarray:
        """(rows, columns) between two sets of instances. `column_norms` is the `squared_norms` of the second."""
        if self.kind == "linear":
            return np.matmul(rows, columns.T, out=out)
        return rbf_kernel(rows, columns, self.gamma, column_norms, out)


class KernelRows:
    """After `fetch`, `values[slots[i], j]` is the kernel between instances i and j."""

    def __init__(self, kernel: InstanceKernel, instances: np.ndarray) -> None:
        count = len(instances)
        self.kernel = kernel
        self.instances = instances
        self.norms = squared_norms(instances)
        # Memory is only taken up by the rows that get written.
        self.values = np.empty((min(count, MOST_KERNEL_BYTES // (4 * count)), count), np.float32)
        self.slots = np.full(count, -1)
        self._used = 0

    def fetch(self, needed: np.ndarray, promise: np.ndarray) -> None:
        """Compute the missing rows among `needed`. A few are topped up with those of greatest `promise`."""
        missing = needed[self.slots[needed] < 0]
        if not len(missing):
            return
        room = len(self.values) - self._used
        if len(missing) > room:
            raise InputError(
                f"MI-SVM on {len(self.instances):,} instances needs more than {MOST_KERNEL_BYTES / 1e9:g} GB "
                f"for its kernel. Up to {int((MOST_KERNEL_BYTES / 4) ** 0.5):,} instances always fit: "
                "use a smaller bag size or fewer recordings."
            )
        spare = min(FEWEST_ROWS_AT_ONCE, room) - len(missing)
        if spare > 0:
            others = np.setdiff1d(np.flatnonzero(self.slots < 0), missing, assume_unique=True)
            missing = np.append(missing, others[np.argsort(-promise[others])[:spare]])
        block = self.values[self._used : self._used + len(missing)]
        self.kernel.between(self.instances[missing], self.instances, self.norms, out=block)
        self.slots[missing] = self._used + np.arange(len(missing))
        self._used += len(missing)

    def combine(self, weights: np.ndarray) -> np.ndarray:
        """(instances,) in float64: Σ_i weights_i · K_ij. Rows with a weight must have been fetched."""
        return _combine(self.values, self.slots, weights)


@compiled
def _combine(values: np.ndarray, slots: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(len(weights))
    for i in range(len(weights)):
        weight, slot = weights[i], slots[i]
        if weight != 0:
            for j in range(len(total)):
                total[j] += weight * values[slot, j]
    return total
