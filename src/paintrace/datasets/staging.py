"""Writing the stage layout of Lee et al.'s Appendix A.4, which `lee.py` lists."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

Files = Iterable[tuple[str, bytes]]  # names and contents
_ENDINGS = {"face": "face.zip", "pose": "pose.zip", "clip": "clip.json"}


def zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files:
            entry = zipfile.ZipInfo(name)  # its fixed date makes the same files give the same bytes every time
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as stream:
                # Encoded floats hardly repeat: not searching for repeats is three times as fast, and nearly as small.
                # zipfile has no option for it. Should it rename this attribute, it deflates in its own way again.
                vars(stream)["_compressor"] = zlib.compressobj(1, zlib.DEFLATED, -15, 9, zlib.Z_HUFFMAN_ONLY)
                stream.write(member)
    return content.getvalue()


def write_staged(stage: Path, take: str, part: str, content: bytes, encrypted: bool = False) -> None:
    """`take` is A_B_C_DATE_TIME, and `part` is face, pose or clip."""
    patient = stage / f"p{take.partition('_')[0]}"
    patient.mkdir(parents=True, exist_ok=True)
    (patient / f"{take}-{_ENDINGS[part]}{'.gpg' * encrypted}").write_bytes(content)
