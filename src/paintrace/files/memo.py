"""Answers that are slow to find, kept between runs in the user's cache folder."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec
from platformdirs import user_cache_path

from paintrace.files.storage import write_text

Answer = TypeVar("Answer")


class Memo(Generic[Answer]):
    """It only ever saves time: if its file is lost, damaged or read-only, the answers are found again."""

    def __init__(self, name: str, kind: type[Answer]) -> None:
        self._path, self._changed = user_cache_path("paintrace") / "memos" / f"{name}.json", False
        self._known: dict[str, tuple[str, Answer]] = {}
        with suppress(OSError, msgspec.DecodeError):
            self._known = msgspec.json.decode(self._path.read_bytes(), type=dict[str, tuple[str, kind]])  # type: ignore[valid-type]

    def answer(self, question: str, state: str, find: Callable[[], Answer]) -> Answer:
        """An answer holds for as long as `state` stays the same."""
        if question not in self._known or self._known[question][0] != state:
            self._known[question], self._changed = (state, find()), True
        return self._known[question][1]

    def save(self) -> None:
        if self._changed:
            with suppress(OSError):
                write_text(self._path, msgspec.json.encode(self._known).decode(), private=True)
            self._changed = False
