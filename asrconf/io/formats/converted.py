"""The text that a library took out of a container, to be read as if it were the file."""

import contextlib
import io
from collections.abc import Iterator
from typing import Any

from asrconf.io.textfile import TextFile


class ConvertedFile(TextFile):
    def __init__(self, file: TextFile, content: str, suffix: str = ".txt") -> None:
        super().__init__(file.path, "utf-8")
        self._content, self._suffix = content.encode(errors="replace"), suffix

    @property
    def suffix(self) -> str:
        return self._suffix

    @contextlib.contextmanager
    def _open(self) -> Iterator[Any]:
        yield io.BytesIO(self._content)
