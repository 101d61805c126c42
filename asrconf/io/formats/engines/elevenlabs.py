"""ElevenLabs' JSON, which lists words, spaces and sounds, with log probabilities."""

import math
from collections.abc import Iterator

from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    if first.has("transcripts"):
        return "words" in first.sample("transcripts")
    word = first.sample("words")
    is_typed = word.get("type") in ("word", "spacing", "audio_event")
    return "text" in word and (is_typed or {"type", "speaker_id"} <= word.keys())


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for document in objects:
        channels = document.objects("transcripts", "transcript")
        utterances += turns(
            entry
            for number, each in enumerate(channels or [document], 1)
            for entry in _entries(each, str(number) if len(channels) > 1 else None)
        )
    return number_ids(utterances, file.path.stem)


def _entries(transcript: Fields, channel: str | None) -> Iterator[Entry]:
    language = language_code(transcript.text("language_code", "languageCode"))
    for entry in transcript.objects("words", "word"):
        spelling, logprob = entry.need("text"), entry.number("logprob")
        confidence = None if logprob is None else round(math.exp(min(logprob, 0.0)), 6)
        if entry.text("type") == "audio_event":
            # Square brackets are what marks a sound as not spoken.
            spelling, confidence = f"[{spelling.strip('()[] ')}]", None
        index = entry.number("channel_index", "channelIndex")
        own = channel if index is None else f"{index + 1:.0f}"
        for word in units(spelling, *entry.times(), confidence):
            yield Entry(word, entry.text("speaker_id", "speakerId"), own, language)
