"""How many cores a command may use."""

import os
from pathlib import Path

_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")  # "QUOTA PERIOD" in microseconds, or "max PERIOD"


def usable_cores() -> int:
    """In a cluster's allocation or a container, these are far fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if _CONTAINER_QUOTA.exists():
        quota, period = _CONTAINER_QUOTA.read_text().split()
        if quota != "max":
            return max(1, min(cores, int(quota) // int(period)))
    return cores
