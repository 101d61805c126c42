"""Transcript files. A reader is picked by the file's content, a writer by its suffix."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from asrconf.errors import InputError
from asrconf.files import read_lines, write_whole
from asrconf.formats import native, plain, whisper_json
from asrconf.transcript import Utterance

HEAD_CHARACTERS = 4096


class Reader(Protocol):
    def claims(self, head: str) -> bool: ...
    def read(self, path: Path) -> Iterator[Utterance]: ...


Writer = Callable[[Iterable[Utterance]], Iterator[str]]

# The first that claims a file reads it.
READERS: list[Reader] = [native, whisper_json, plain]
WRITERS: dict[str, Writer] = {".jsonl": native.write}


def reader_for(path: Path) -> Reader:
    head = ""
    for _, line in read_lines(path):
        head = f"{head}{line[:HEAD_CHARACTERS]}\n".lstrip()
        if len(head) > HEAD_CHARACTERS:
            break
    return next(reader for reader in READERS if reader.claims(head))


def read(path: Path) -> list[Utterance]:
    utterances = list(reader_for(path).read(path))
    refuse_duplicates(utterances, path)
    return utterances


def refuse_duplicates(utterances: Iterable[Utterance], path: Path) -> None:
    seen = set()
    for utterance in utterances:
        if utterance.id in seen:
            raise InputError(f"{path}: the id {utterance.id!r} appears twice")
        seen.add(utterance.id)


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: unknown output format; end the name in {', '.join(WRITERS)}")
    return WRITERS[path.suffix.lower()]


def write(path: Path, utterances: Iterable[Utterance]) -> None:
    write_whole(path, writer_for(path)(utterances))
