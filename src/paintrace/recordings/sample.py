"""The rows of a data set. Labels travel apart from them, so that no reading job can see one."""

from pathlib import Path

from msgspec import Struct

TRIM_ENDING = "clip.json"


class Sample(Struct, frozen=True, omit_defaults=True):
    """Where to find one recording."""

    sequence: str
    subject: str
    sources: tuple[str, ...]  # absolute paths of files or folders
    start: float | None = None  # seconds
    end: float | None = None
    fps: float | None = None  # of sources that hold no times

    @property
    def encrypted(self) -> bool:
        return any(source.lower().endswith(".gpg") for source in self.sources)


def is_trim_file(path: str) -> bool:
    """Whether the path names the start and end that somebody marked in a recording, rather than a recording."""
    return _unpacked(path).endswith(TRIM_ENDING)


def side_files(source: str) -> list[str]:
    """Files beside a source that its reader may consult: Live Link Face's take.json, which tells a table's rate."""
    take = Path(source).parent / "take.json"
    return [str(take)] if _unpacked(source).endswith(".csv") and take.is_file() else []


def _unpacked(path: str) -> str:
    return path.lower().removesuffix(".gpg").removesuffix(".gz")
