"""Deepgram's JSON. Its `utterances` and `paragraphs` only repeat the channels' words."""

from collections.abc import Iterator

from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    return isinstance(results := first.values.get("results"), dict) and "channels" in results


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for document in objects:
        channels = document.object("results").objects("channels", "channel")
        utterances += turns(
            entry
            for number, channel in enumerate(channels, 1)
            for entry in _entries(channel, str(number) if len(channels) > 1 else None)
        )
    return number_ids(utterances, file.path.stem)


def _entries(channel: Fields, name: str | None) -> Iterator[Entry]:
    for entry in channel.best().objects("words", "word"):
        language = language_code(entry.text("language") or channel.text("detected_language"))
        spelling = entry.need("punctuated_word", "word")
        for word in units(spelling, *entry.times(), entry.probability("confidence")):
            yield Entry(word, entry.text("speaker"), name, language)
