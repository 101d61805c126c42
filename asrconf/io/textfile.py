"""A user's text file: in any encoding, with any line ends, and perhaps gzipped."""

import contextlib
import functools
import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from asrconf.errors import InputError, first_line

# A day of speech is about 60 MB as Whisper JSON.
MAX_BYTES = 256 << 20
SAMPLE_BYTES = 16 << 20  # by which its encoding is told
HEAD_LINES, HEAD_WIDTH, HEAD_SIZE = 300, 2000, 1 << 16

_NOT_TEXT = re.compile("[\udc80-\udcff]")  # what stands for a byte that the encoding lacks

log = logging.getLogger(__name__)


class TextFile:
    """A file to be read as text. Its encoding is detected, unless one is given."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        if not path.is_file():
            raise InputError(f"{path}: {'is not a file' if path.exists() else 'no such file'}")
        self.path = path
        self.companions: list[Path] = []  # other files that were read for this one
        self._given = encoding
        self._announced = bool(encoding)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def starts_with(self, signature: bytes) -> bool:
        with self._open() as file:
            return bool(file.read(len(signature)) == signature)

    def companion(self, path: Path) -> "TextFile":
        """A file that this one refers to, and that is therefore an input too."""
        self.companions.append(path)
        return TextFile(path, self._given)

    @functools.cached_property
    def encoding(self) -> str:
        if self._given:
            return self._given
        with self._open() as file:
            sample = file.read(SAMPLE_BYTES)
        if sample.isascii() and b"\0" not in sample:  # a correction may then hold any letter
            return "utf-8"
        import chardet  # slow to import

        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(
            sample, max_bytes=len(sample), encoding_era=era, prefer_superset=True
        )
        return found["encoding"] or "utf-8"

    @functools.cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, by which a format is recognised."""
        head, size, number = [], 0, 0
        with self._open() as file:
            text = io.TextIOWrapper(file, self.encoding, "replace")
            while size < MAX_BYTES and (line := text.readline(MAX_BYTES)):
                size, number = size + len(line), number + 1
                if "\0" in (line := _trim(line)):
                    place = f"{self.path}:{number}" if number > 1 else self.path
                    raise InputError(f"{place}: not text (it holds NUL bytes)")
                if line := line.strip()[:HEAD_WIDTH]:
                    head.append(line)
                if len(head) == HEAD_LINES or (head and size > HEAD_SIZE):
                    break
        return head

    def text(self, raw_bytes: bool = False) -> str:
        """All of it, with plain line ends."""
        return "".join(f"{line}\n" for _, line in self.lines(raw_bytes=raw_bytes))

    def lines(self, any_size: bool = False, raw_bytes: bool = False) -> Iterator[tuple[int, str]]:
        """Numbered lines, without their ends.

        In a file of `any_size`, the limit is on each line. With `raw_bytes`, a byte that the
        encoding lacks is kept, as Python's "surrogateescape" does.
        """
        too_large = f"larger than the limit of {MAX_BYTES >> 20} MB"
        if not any_size and self._size() > MAX_BYTES:
            raise InputError(f"{self.path}: {too_large}")
        number = 0
        with self._open() as file:
            text = io.TextIOWrapper(file, self.encoding, "surrogateescape")
            while line := text.readline(MAX_BYTES):
                number += 1
                if len(line) >= MAX_BYTES:
                    raise InputError(f"{self.path}:{number}: {too_large}")
                if "\0" in (line := _trim(line)):
                    raise InputError(f"{self.path}:{number}: not text (it holds NUL bytes)")
                if not line.isascii():
                    if not raw_bytes and _NOT_TEXT.search(line):
                        raise self._undecodable(f"{self.path}:{number}")
                    self._announce()
                yield number, line

    def _size(self) -> int:
        """The bytes that it unpacks to, counted no further than just past the limit."""
        with self._open() as file:
            if not isinstance(file, gzip.GzipFile):
                return self.path.stat().st_size
            return file.seek(MAX_BYTES + 1)

    def _announce(self) -> None:
        if not self._announced and not self.encoding.lower().startswith("utf"):
            log.warning("%s: read as %s; --encoding names another", self.path, self.encoding)
        self._announced = True

    def _undecodable(self, place: str) -> InputError:
        return InputError(f"{place}: not text in {self.encoding}; --encoding names another")

    @contextlib.contextmanager
    def _open(self) -> Iterator[Any]:
        try:
            with self.path.open("rb") as file:
                yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except UnicodeError:
            raise self._undecodable(str(self.path)) from None
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.path}: cannot be read ({first_line(error)})") from None


def _trim(line: str) -> str:
    if "\x1b" in line:  # what was saved from a terminal has its colours
        line = re.sub(r"\x1b\[[\d;]*m", "", line)
    # Joined files carry byte order marks midway, and DOS ended files with Ctrl-Z.
    return line.rstrip("\n\x1a\0").lstrip("\ufeff")
