"""A grimace that is held through a whole window. The window has no rest of its own to measure it from."""

from collections.abc import Mapping

import numpy as np

from paintrace.trajectories.actions import INDEX_VECTOR
from paintrace.trajectories.description import Description, at_rest

LEAST_HELD = 1.0  # of the pain index: about a fifth of a full wince, and more than a turn of the head gives


def with_held_grimaces(windows: Mapping[str, Description]) -> dict[str, Description]:
    """One recording's windows. Where one rests far above the recording's own rest, its wince is measured from that."""
    rests = np.array([window.rest for window in windows.values()])
    calm = at_rest(rests[np.argsort(rests @ INDEX_VECTOR, kind="stable")])
    return {name: _raised(window, window.rest - calm) for name, window in windows.items()}


def _raised(window: Description, held: np.ndarray) -> Description:
    if held @ INDEX_VECTOR < LEAST_HELD:
        return window
    statistics, rises = window.statistics.copy(), window.rises.copy()
    statistics[: len(held)] += held  # the wince comes first
    rises[: len(held)] += np.maximum(held, 0)
    return window._replace(statistics=statistics, rises=rises)
