"""The native result file: JSON Lines, one utterance a line."""

import json
import math
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import regex

from asrconf.errors import InputError
from asrconf.files import parse_json, read_lines
from asrconf.formats.fields import Fields, find_audio
from asrconf.transcript import Utterance, Word, words_of

VERSION = 1


def claims(head: str) -> bool:
    """Its first object has a version or an id, before any list."""
    return bool(regex.match(r'\{[^\[{\n]*"(version|id|audio)"\s*:', head))


def read(path: Path) -> Iterator[Utterance]:
    for number, line in read_lines(path):
        if line.strip():
            yield _utterance(Fields(parse_json(line, path, number), f"{path}:{number}"), path)


def _utterance(fields: Fields, path: Path) -> Utterance:
    if (version := fields.number("version") or VERSION) > VERSION:
        raise InputError(f"{fields.place}: has format version {version:g}; upgrade asrconf")
    if (name := fields.text("id")) is None:
        raise InputError(f"{fields.place}: has no 'id'")
    words = None
    if fields.get("words", list) is not None:
        words = tuple(map(_word, fields.objects("words", "word")))
    elif (line := fields.text("text")) is not None:
        words = words_of(line)
    audio = fields.text("audio")
    start, end = fields.times()
    return Utterance(
        name,
        words,
        audio and find_audio(audio, path),
        start,
        None if end == -1 else end,
        fields.probability("confidence"),
        fields.get("calibrated", bool),
        fields.text("speaker"),
        fields.text("language"),
    )


def _word(fields: Fields) -> Word:
    if (spelling := fields.text("text")) is None:
        raise InputError(f"{fields.place}: has no 'text'")
    scores = Fields(fields.get("scores", dict) or {}, fields.place)
    return Word(
        spelling,
        *fields.times(),
        fields.probability("confidence"),
        bool(fields.get("flagged", bool)),
        {sys.intern(key): v for key in scores.values if (v := scores.number(key)) is not None},
        tuple(map(str, fields.get("alternatives", list) or ())),
    )


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    for utterance in utterances:
        record: dict[str, Any] = {
            "version": VERSION,
            "id": utterance.id,
            "audio": utterance.audio,
            "start": _time(utterance.start),
            "end": _time(utterance.end),
            "confidence": utterance.confidence,
        }
        for key in ("calibrated", "speaker", "language"):
            if (value := getattr(utterance, key)) is not None:
                record[key] = value
        record["words"] = None if utterance.words is None else [*map(_record, utterance.words)]
        yield json.dumps(record, ensure_ascii=False, allow_nan=False) + "\n"


def _record(word: Word) -> dict[str, Any]:
    return {
        "text": word.text,
        "start": _time(word.start),
        "end": _time(word.end),
        "confidence": word.confidence,
        "flagged": word.flagged,
        "scores": {key: value for key, value in word.scores.items() if math.isfinite(value)},
        "alternatives": word.alternatives,
    }


def _time(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 3)
