"""Find the face model: Google's face landmarker, a zip of three networks."""

import hashlib
import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from paintrace.errors import InputError

FACE_MODEL_SHA256 = "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff"
FACE_MODEL_BYTES = 3_758_596
TRACKER = f"face_landmarker {FACE_MODEL_SHA256[:8]}"
VARIABLE = "PAINTRACE_FACE_MODEL"


class SetupError(InputError):
    """No video can be tracked on this machine yet. It says nothing about any one video."""


def require_extra() -> None:
    if not (find_spec("av") and find_spec("ai_edge_litert")):
        raise SetupError(
            "Video needs the `video` extra. In your copy of paintrace, run `pip install '.[video]'`, "
            "and then `paintrace download-model`."
        )


def cached_path() -> Path:
    """Where `paintrace download-model` puts the model."""
    return user_cache_path("paintrace") / "face_landmarker.task"


def is_face_model(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size != FACE_MODEL_BYTES:
        return False
    return hashlib.sha256(path.read_bytes()).hexdigest() == FACE_MODEL_SHA256


def face_model_path() -> Path:
    """The checked copy of the face model: the one that PAINTRACE_FACE_MODEL names, or else the downloaded one.

    Raises
    ------
    SetupError
        If the `video` extra or the model is missing, or the model is damaged. It gives the command that mends this.
    """
    require_extra()
    named = os.environ.get(VARIABLE)
    path = Path(named).expanduser().absolute() if named else cached_path()
    if is_face_model(path):
        return path
    if named:
        fault = f"is not the face model, whose SHA-256 is {FACE_MODEL_SHA256}" if path.exists() else "does not exist"
        raise SetupError(
            f"{VARIABLE} names {path}, which {fault}. Point it at a copy of face_landmarker.task, "
            "or unset it and run `paintrace download-model`."
        )
    fault = f"The face model in {path} is damaged" if path.exists() else "Video needs the face model"
    raise SetupError(f"{fault}. Run `paintrace download-model`, or on an offline machine set {VARIABLE} to a copy.")
