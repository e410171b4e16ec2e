"""The demo's recordings. A digest of this file and its imports names their folder."""

from pathlib import Path

from paintrace.simulate import simulate


def simulate_demo(folder: Path) -> None:
    simulate("unbc", folder, subjects=8, sequences=6, frames=80)
