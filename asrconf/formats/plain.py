"""Plain text: each line that is not blank is an utterance."""

from collections.abc import Iterator
from pathlib import Path

import regex

from asrconf.errors import InputError
from asrconf.files import read_text
from asrconf.transcript import Utterance, number_ids, words_of


def claims(head: str) -> bool:
    return True


def read(path: Path) -> Iterator[Utterance]:
    content = read_text(path)
    # Read as text, these would have their times and markup flagged as wrong words.
    if regex.search(r"^WEBVTT|^[\d:.,]+ --> [\d:.,]+|^\{\\rtf|^%PDF-", content[:4096], regex.M):
        raise InputError(f"{path}: holds subtitles or a document; give plain text or Whisper JSON")
    lines = [Utterance("", words) for line in content.splitlines() if (words := words_of(line))]
    return iter(number_ids(lines, path.stem))
