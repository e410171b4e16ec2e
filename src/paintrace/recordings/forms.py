"""A recording's form: its layout and dimensions."""

from dataclasses import replace

from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording


def form_of(recording: Recording) -> str:
    return recording.layout.name + ("" if recording.points is None else f" {recording.points.shape[2]}D")


def on_points_of(layout: Layout, recording: Recording) -> Recording:
    if recording.points is None:
        return recording
    indices = [recording.layout.standard[number] for number in layout.standard]
    return replace(recording, points=recording.points[:, indices], confidences=None)
