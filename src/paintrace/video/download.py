"""Fetch the face model. This is paintrace's only use of the network."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from paintrace.errors import InputError
from paintrace.files.storage import writing
from paintrace.video.face_model import FACE_MODEL_BYTES, FACE_MODEL_SHA256, VARIABLE

ADDRESS = (
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/face_landmarker.task"
)
_PATIENCE_SECONDS = 30


def download(address: str, path: Path) -> None:
    """Save the face model at `path`, and nothing at all unless it has the right SHA-256."""
    offline = f"Try again, or fetch it on another machine and set {VARIABLE} to your copy."
    try:
        with urlopen(address, timeout=_PATIENCE_SECONDS) as response:
            content = response.read(FACE_MODEL_BYTES + 1)
    except (OSError, HTTPException) as error:
        raise InputError(f"Cannot fetch {address} ({error}). {offline}") from None
    if hashlib.sha256(content).hexdigest() != FACE_MODEL_SHA256:
        raise InputError(
            f"What came from {address} does not have the face model's SHA-256, and was not kept. {offline}"
        )
    with writing(path) as file:
        file.write(content)
