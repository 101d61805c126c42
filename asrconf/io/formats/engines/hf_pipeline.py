"""What the transformers pipeline returns: `chunks` that are segments, or words."""

import itertools
from collections.abc import Iterator

from asrconf.io.formats.engines.whisper_json import words_in
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids, words_of


def matches(first: Fields) -> bool:
    is_chunk = isinstance(first.values.get("timestamp"), list) and first.has("text")
    return is_chunk or "text" in first.sample("chunks")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    chunks: list[Fields] = []
    for each in objects:
        # insanely-fast-whisper lists the chunks again, with their speakers.
        key = "speakers" if "text" in each.sample("speakers") else "chunks"
        chunks += map(_with_times, each.objects(key, "chunk") if each.has(key) else [each])
    if sum(" " in chunk.need("text").strip() for chunk in chunks) <= len(chunks) // 10:
        found = turns(
            Entry(word, speaker)
            for speaker, own in itertools.groupby(chunks, lambda chunk: chunk.text("speaker"))
            for word in words_in(Fields({"words": [c.values for c in own]}, str(file.path)))
        )
    else:
        found = [
            Utterance("", words_of(c.need("text")), None, *c.times(), speaker=c.text("speaker"))
            for c in chunks
        ]
    return number_ids(found, file.path.stem)


def _with_times(chunk: Fields) -> Fields:
    pair = zip(("start", "end"), chunk.get("timestamp", list) or (), strict=False)
    return Fields(chunk.values | dict(pair), chunk.place)
