"""Amazon Transcribe's JSON."""

from collections.abc import Iterator

from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, punctuate, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    results = first.values.get("results")
    return isinstance(results, dict) and bool(results.keys() & {"items", "channel_labels"})


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for results in (document.object("results") for document in objects):
        # Older files name speakers in a list of their own, by each word's start.
        speakers = {
            item.number("start_time"): item.text("speaker_label")
            for segment in results.object("speaker_labels").objects("segments", "segment")
            for item in segment.objects("items", "item")
        }
        channels = results.object("channel_labels").objects("channels", "channel")
        entries = [
            entry
            for number, source in enumerate(channels or [results], 1)
            for entry in _entries(source, speakers, _channel(source, number) if channels else None)
        ]
        utterances += turns(entries, language_code(results.text("language_code")))
    return number_ids(utterances, file.path.stem)


def _channel(source: Fields, position: int) -> str:
    number = (source.text("channel_label") or "").removeprefix("ch_")[:3]
    return str(int(number) + 1 if number.isdecimal() else position)


def _entries(
    source: Fields, speakers: dict[float | None, str | None], channel: str | None
) -> list[Entry]:
    entries: list[Entry] = []
    for item in source.objects("items", "item"):
        spelling = item.best().need("content")
        if item.text("type") == "punctuation" and entries:
            punctuate(entries, spelling)
            continue
        start, end = item.times("start_time", "end_time")
        speaker = item.text("speaker_label") or speakers.get(start)
        words = units(spelling, start, end, item.best().probability("confidence"))
        language = language_code(item.text("language_code"))
        entries += [Entry(word, speaker, channel, language) for word in words]
    return entries
