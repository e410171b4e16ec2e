"""The action units that some trackers give, and Prkachin and Solomon's pain intensity (PSPI)."""

import numpy as np

from paintrace.recordings.layouts import UNIT_NAMES
from paintrace.recordings.recording import Recording
from paintrace.trajectories.filters import Clock, without_brief_peaks

BLINK = 0.5  # seconds; eyes that stay shut for longer count as closed
GREATEST_INTENSITY = 5
GIVE_PROBABILITIES = ("py-feat",)
PSPI_TERMS = (("AU04",), ("AU06", "AU07"), ("AU09", "AU10"))  # and closed eyes


def unit_shares(recording: Recording) -> dict[str, np.ndarray]:
    """Each action unit over time, as a share of the tracker's scale."""
    if recording.action_unit_values is None:
        return {}
    top = 1 if recording.tracker in GIVE_PROBABILITIES else GREATEST_INTENSITY
    return dict(zip(recording.action_unit_names, recording.action_unit_values.T / top, strict=True))


def every_unit(recording: Recording) -> np.ndarray:
    """(frames, UNIT_NAMES), which stand in for blendshapes where there is nothing else. A missing unit is 0."""
    shares = unit_shares(recording)
    return np.column_stack([shares.get(name, np.zeros(len(recording))) for name in UNIT_NAMES])


def pspi(recording: Recording) -> np.ndarray | None:
    """AU4 + max(AU6, AU7) + max(AU9, AU10) + AU43, on the tracker's scale; None if one of the first three is absent."""
    if recording.action_unit_values is None:
        return None
    units = dict(zip(recording.action_unit_names, recording.action_unit_values.T, strict=True))
    terms = [[units[name] for name in term if name in units] for term in PSPI_TERMS]
    if not all(terms):
        return None
    return np.sum([np.max(term, axis=0) for term in terms], axis=0) + _eyes_closed(recording)


def _eyes_closed(recording: Recording) -> np.ndarray:
    """AU43, which is 0 or 1. OpenFace has only AU45, blinking, which counts where it lasts."""
    shares = unit_shares(recording)
    if "AU43" in shares:
        return shares["AU43"] >= 0.5
    if "AU45" in shares:
        return without_brief_peaks(shares["AU45"], Clock(recording.fps, recording.stretches), BLINK) >= 0.5
    return np.zeros(len(recording))
