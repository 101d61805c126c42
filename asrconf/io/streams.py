"""Temporary files that stand in for standard input, file objects and content in memory.

Readers seek in their files and read them twice, so a stream is saved before it is read.
"""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO, Any

from asrconf.errors import InputError
from asrconf.io.files import write_whole
from asrconf.transcript import Utterance

BLOCK_SIZE = 1 << 20
_PREFIX = "asrconf-stream-"

Content = str | bytes | bytearray | memoryview | IO[Any]


@contextlib.contextmanager
def folder() -> Iterator[Path]:
    """A private folder for a stand-in. Errors name the stand-in without this folder."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name:
        try:
            yield Path(name)
        except InputError as error:
            error.args = (without_folders(str(error)),)
            raise


def save(content: Content, path: Path) -> Path:
    """Write text, bytes, or the rest of a file object to `path`, and return the path."""
    write_whole(path, _blocks(content))
    return path


def _blocks(content: Content) -> Iterator[str | bytes]:
    if isinstance(content, bytes | bytearray | memoryview):
        yield bytes(content)
        return
    block = content if isinstance(content, str) else content.read(BLOCK_SIZE)
    if isinstance(block, str):
        # Text is decoded already, and the byte order mark keeps its encoding from being guessed.
        block = "\ufeff" + block.removeprefix("\ufeff")
    while block:
        yield block
        block = "" if isinstance(content, str) else content.read(BLOCK_SIZE)


def copy(path: Path, file: IO[Any]) -> None:
    """Write a file's content to a file object, as text if the object takes no bytes."""
    content = path.read_bytes()
    try:
        file.write(content)
    except TypeError:
        try:
            file.write(content.decode().replace("\r\n", "\n"))
        except UnicodeDecodeError:
            raise InputError('this format is not text; open the file with "wb"') from None


def name_of(file: object, default: str) -> str:
    """The name of a file object's file, whose suffix can tell its format."""
    name = getattr(file, "name", None)
    is_path = isinstance(name, str) and not name.startswith("<")  # as in <stdin>
    # An object that unpacks its file, as gzip.open's does, gives and takes unpacked content.
    return (is_path and PurePath(str(name)).name.removesuffix(".gz")) or default


def without_audio(utterance: Utterance) -> Utterance:
    """The utterance with no `audio`, if that is a stand-in, which will not outlast the run."""
    is_stand_in = utterance.audio and without_folders(utterance.audio) != utterance.audio
    return replace(utterance, audio=None) if is_stand_in else utterance


def without_folders(message: str) -> str:
    """A message in which each stand-in has only its own name, such as "stdin"."""
    start = re.escape(os.path.join(tempfile.gettempdir(), _PREFIX))
    return re.sub(rf"{start}\w+[/\\]", "", message)
