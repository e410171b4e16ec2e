"""Writing the stage layout of Lee et al.'s Appendix A.4, which `lee.py` lists."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from paintrace.recordings.sample import TRIM_ENDING

Files = Iterable[tuple[str, bytes]]  # names and contents
_ENDINGS = {"face": "face.zip", "pose": "pose.zip", "clip": TRIM_ENDING}


def zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files:
            # ZipInfo's fixed date makes the same files give the same bytes every time.
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def write_staged(stage: Path, take: str, part: str, content: bytes, encrypted: bool = False) -> None:
    """`take` is A_B_C_DATE_TIME, and `part` is face, pose or clip."""
    patient = stage / f"p{take.partition('_')[0]}"
    patient.mkdir(parents=True, exist_ok=True)
    name = f"{take}-{_ENDINGS[part]}"
    (patient / (f"{name}.gpg" if encrypted else name)).write_bytes(content)
