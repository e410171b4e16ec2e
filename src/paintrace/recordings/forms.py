"""A recording's form: its layout and dimensions."""

from dataclasses import replace

from paintrace.recordings.layouts import Layout
from paintrace.recordings.recording import Recording


def dimensions_of(recording: Recording) -> int:
    """Of its points; 1 for blendshapes and action units."""
    return 1 if recording.points is None else recording.points.shape[2]


def form_name(layout: str, dimensions: int) -> str:
    return layout if dimensions == 1 else f"{layout} {dimensions}D"


def form_of(recording: Recording) -> str:
    return form_name(recording.layout.name, dimensions_of(recording))


def on_points_of(layout: Layout, recording: Recording) -> Recording:
    if recording.points is None:
        return recording
    indices = [recording.layout.standard[number] for number in layout.standard]
    return replace(recording, points=recording.points[:, indices], confidences=None)
