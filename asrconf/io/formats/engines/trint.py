"""Trint's JSON: one list of words, with their times in milliseconds."""

import itertools
from collections.abc import Iterator

from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    return {"value", "time", "duration"} <= first.sample("words").keys()


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    words = (word for document in objects for word in document.objects("words", "word"))
    paragraphs = itertools.groupby(words, lambda word: word.text("paragraphId"))
    found = [line for _, own in paragraphs for line in turns(x for w in own for x in _entries(w))]
    return number_ids(found, file.path.stem)


def _entries(word: Fields) -> list[Entry]:
    time, length = word.number("time"), word.number("duration") or 0.0
    start, end = (None, None) if time is None else (time / 1000, (time + length) / 1000)
    return [Entry(unit, word.text("speaker")) for unit in units(word.need("value"), start, end)]
