"""Run one network of the face model on one core."""

import os
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

_STDERR = 2
_STDERR_LOCK = threading.Lock()


class TrackerNetwork:
    """The network in the file `name` of the face model. Fill `input`, then `run`."""

    def __init__(self, face_model: Path, name: str) -> None:
        from ai_edge_litert.interpreter import Interpreter

        with zipfile.ZipFile(face_model) as archive:
            self._interpreter = Interpreter(model_content=archive.read(name), num_threads=1)
        with _without_stderr():
            self._interpreter.allocate_tensors()
        (details,) = self._interpreter.get_input_details()
        self.input = np.zeros(details["shape"][1:], np.float32)
        self._input_index = details["index"]
        self._output_indices = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self) -> list[np.ndarray]:
        self._interpreter.set_tensor(self._input_index, self.input[np.newaxis])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._output_indices]


@contextmanager
def _without_stderr() -> Iterator[None]:
    """LiteRT announces itself there, and has no setting against it. Its errors are exceptions."""
    with _STDERR_LOCK, Path(os.devnull).open("wb") as nowhere:
        saved = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(saved, _STDERR)
            os.close(saved)
