"""Google Cloud Speech-to-Text's JSON, of versions 1 and 2."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from asrconf.errors import InputError
from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids, words_of

SPEAKER = ("speakerLabel", "speakerTag", "speaker_label", "speaker_tag")


def matches(first: Fields) -> bool:
    results = _body(first).values.get("results")
    if isinstance(results, dict):
        return any(name.startswith("gs://") for name in results)
    keys = {"alternatives", "languageCode", "language_code", "resultEndTime", "resultEndOffset"}
    return results == [] or bool(keys & _body(first).sample("results").keys())


def _body(document: Fields) -> Fields:
    """The response itself, which a long-running operation wraps."""
    wrapped = isinstance(document.values.get("response"), dict)
    return document.object("response") if wrapped else document


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    recordings: dict[str, list[Fields]] = {}
    for body in map(_body, objects):
        is_batch = isinstance(body.values.get("results"), dict)
        for uri, each in _batch(body.object("results")) if is_batch else [("", body)]:
            recordings.setdefault(uri, []).extend(each.objects("results", "result"))
    return [
        utterance
        for uri, results in recordings.items()
        for utterance in number_ids(
            _utterances(results), PurePosixPath(uri).stem if len(recordings) > 1 else file.path.stem
        )
    ]


def _batch(files: Fields) -> Iterator[tuple[str, Fields]]:
    """Each file's name and transcript, from a response to a batch."""
    for uri, value in files.values.items():
        result = Fields(value, f"{files.place}, {uri!r}")
        inline = result.object("inlineResult" if result.has("inlineResult") else "inline_result")
        if not (holder := inline if inline.has("transcript") else result).has("transcript"):
            raise InputError(
                f"{result.place}: has no transcript; it failed, or is in Cloud Storage"
            )
        yield uri, holder.object("transcript")


def _utterances(results: list[Fields]) -> list[Utterance]:
    codes = [language_code(each.text("languageCode", "language_code")) for each in results]
    usual = next(filter(None, codes), None)
    channels: dict[str | None, list[list[Entry]]] = {}
    in_order = []
    for result, code in zip(results, codes, strict=True):
        if own := [entry._replace(language=code or usual) for entry in _entries(result)]:
            channels.setdefault(own[0].channel, []).append(own)
            in_order.append(own)
    # With speakers told apart, a channel's last result lists its words again, and alone names them.
    for listed in channels.values():
        named = [entries for entries in listed if entries[0].speaker]
        if named and _repeats(named[-1], listed[0]):
            listed[:] = named[-1:]
    kept = {id(entries) for listed in channels.values() for entries in listed}
    in_order = [entries for entries in in_order if id(entries) in kept]
    if len(channels) > 1 and all(entries[0].word.start is not None for entries in in_order):
        return turns(entry for entries in in_order for entry in entries)
    return [each for entries in in_order for each in turns(entries)]


def _repeats(last: list[Entry], first: list[Entry]) -> bool:
    """Whether a result starts over from the first word."""
    if (start := first[0][0].start) is not None:
        return last[0][0].start == start
    return [entry[0].text for entry in last[: len(first)]] == [entry[0].text for entry in first]


def _entries(result: Fields) -> list[Entry]:
    if False in (result.values.get("isFinal"), result.values.get("is_final")):
        return []
    channel = _tag(result, "channelTag", "channel_tag")
    if not (entries := result.best().objects("words", "word")):
        return [Entry(w, None, channel) for w in words_of(result.best().text("transcript") or "")]
    return [
        Entry(word, _tag(entry, *SPEAKER), channel)
        for entry in entries
        for word in units(
            entry.need("word").partition("|")[0],  # Japanese words carry their reading
            _time(entry, "start"),
            _time(entry, "end"),
            entry.probability("confidence") or None,
        )
    ]


def _tag(fields: Fields, *keys: str) -> str | None:
    """A speaker's or channel's tag, if it is set."""
    # Protocol buffers write a value that is not set as 0 or as nothing.
    return next((tag for key in keys if (tag := fields.text(key)) not in (None, "", "0")), None)


def _time(entry: Fields, edge: str) -> float | None:
    keys = [f"{edge}{end}" for end in ("Time", "Offset", "_time", "_offset")]
    value = next((entry.values[key] for key in keys if key in entry.values), None)
    if isinstance(value, dict):
        parts = Fields(value, entry.place)
        return (parts.number("seconds") or 0) + (parts.number("nanos") or 0) / 1e9
    if value is None and edge == "start" and _time(entry, "end") is not None:
        return 0.0
    return Fields({edge: str(value or "").removesuffix("s")}, entry.place).number(edge)
