"""The native result file: JSON Lines, one utterance a line."""

import functools
import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.formats import pharaoh
from asrconf.io.formats.fields import Fields, find_audio
from asrconf.io.patching import origins
from asrconf.io.textfile import TextFile
from asrconf.transcript import Change, Correction, Gap, Span, Utterance, Word, words_of

VERSION = 1
WORD_KEYS = ("text", "start", "end", "confidence", "flagged", "scores", "alternatives")
RARE_WORD_KEYS = ("invented", "variants", "unchecked", "aligned", "reading")
OPTIONAL = ("calibrated", "speaker", "language", "recording", "channel", "source_language")
TEXT_KEYS = ("text", "transcription", "transcript", "sentence")
PROPOSED, APPLIED = "proposed_corrections", "applied_corrections"
# Any other key of a record is the user's own, and is written again.
KEYS = frozenset(
    [
        *"version id audio start end confidence words text gaps source links extras".split(),
        *(PROPOSED, APPLIED, "expected_errors", "omissions"),
        *OPTIONAL,
    ]
)

# References repeat a few thousand words, which can share their records.
_bare_word = functools.lru_cache(maxsize=1 << 16)(Word)


def is_ours(first: Fields) -> bool:
    """Whether asrconf wrote this record, in which a user's own field may be any format's key."""
    return {"version", "id", "words", "gaps"} <= first.values.keys()


def matches(first: Fields) -> bool:
    """Whether this is a native record."""
    # A Whisper segment has an id as well, but that is a number and comes with a start.
    named = isinstance(first.values.get("id"), str) or (first.has("id") and not first.has("start"))
    named |= first.has("version", "audio", "source")
    has_content = first.has("version", "audio", "source", "words", *TEXT_KEYS)
    return named and (has_content or len(first.values) == 1) and not first.has("segments")


def read(objects: Iterator[Fields], file: TextFile) -> Iterator[Utterance]:
    return (from_record(fields, file.path) for fields in objects)


def from_record(fields: Fields, path: Path | None = None) -> Utterance:
    """Read one record. Its audio is looked for relative to `path`, if that is given."""
    if (version := fields.number("version") or VERSION) > VERSION:
        raise InputError(f"{fields.place}: has format version {version:g}; upgrade asrconf")
    is_listed, audio = fields.get("words", list) is not None, fields.text("audio")
    words = read_words(fields, "words") if is_listed else _split(fields, *TEXT_KEYS)
    # Beside audio, other tools use this key to say where that came from.
    source = None if audio else _source(fields)
    links, sizes = fields.object("links"), (len(source or ()), len(words or ()))
    start, end = fields.times()
    return Utterance(
        id=fields.need("id"),
        words=words,
        audio=find_audio(audio, path) if audio and path else audio,
        start=start,
        end=None if end == -1 else end,
        confidence=fields.probability("confidence"),
        calibrated=fields.get("calibrated", bool),
        speaker=fields.text("speaker"),
        language=fields.text("language"),
        gaps=tuple(_gap(gap, words or ()) for gap in fields.objects("gaps", "gap")),
        recording=fields.text("recording"),
        channel=fields.text("channel"),
        extras=origins.as_stored_in(_extras(fields), path.parent) if path else _extras(fields),
        source=source,
        source_language=fields.text("source_language"),
        links={name: pharaoh.parse(links.need(name), sizes, fields.place) for name in links.values},
        corrections=tuple(
            _correction(each, sizes[1]) for each in fields.objects(PROPOSED, "correction")
        ),
        changes=tuple(_change(each, sizes[1]) for each in fields.objects(APPLIED, "change")),
        expected_errors=fields.number("expected_errors"),
        omissions=tuple(_gap(gap, words or ()) for gap in fields.objects("omissions", "omission")),
    )


def _extras(fields: Fields) -> dict[str, Any]:
    extras = fields.object("extras")
    theirs = {key: value for key, value in fields.values.items() if key not in KEYS}
    if fields.text("audio") and fields.values.get("source") is not None:
        theirs["source"] = fields.values["source"]
    if not theirs:
        return extras.values
    return extras.values | {"fields": extras.object("fields").values | theirs}


def _source(fields: Fields) -> tuple[Word, ...] | None:
    is_listed = isinstance(fields.values.get("source"), list)
    return read_words(fields, "source") if is_listed else _split(fields, "source")


def _split(fields: Fields, *keys: str) -> tuple[Word, ...] | None:
    return None if (line := fields.text(*keys)) is None else words_of(line)


def read_words(fields: Fields, key: str) -> tuple[Word, ...]:
    listed = enumerate(fields.get(key, list) or (), 1)
    return tuple(
        _as_written(entry) or _word(Fields(entry, f"{fields.place}, word {number}"))
        for number, entry in listed
    )


def _as_written(entry: Any) -> Word | None:
    """A word just as `write` leaves it, read without the cost of naming each fault."""
    if type(entry) is not dict or tuple(entry) != WORD_KEYS:
        return None
    spelling, start, end, confidence, flagged, scores, alternatives = entry.values()
    if (type(spelling), type(flagged), type(scores), type(alternatives)) != (str, bool, dict, list):
        return None
    if not spelling.isprintable():
        return None
    if start is end is confidence is None and not (flagged or scores or alternatives):
        return _bare_word(spelling)
    numbers = [*scores.values()]
    for number in (start, end, confidence):
        if number is not None:
            numbers.append(number)
    if not (set(map(type, numbers)) <= {float} and math.isfinite(sum(numbers))):
        return None
    if not (0 <= (confidence or 0) <= 1 and (start or 0) <= (end or 0)):
        return None
    return Word(spelling, start, end, confidence, flagged, scores, tuple(map(str, alternatives)))


def _word(fields: Fields) -> Word:
    return Word(
        fields.need("text"),
        *fields.times(),
        fields.probability("confidence"),
        bool(fields.get("flagged", bool)),
        _scores(fields),
        tuple(map(str, fields.get("alternatives", list) or ())),
        fields.text("invented"),
        tuple(map(str, fields.get("variants", list) or ())),
        fields.text("unchecked"),
        _aligned(fields),
        fields.text("reading"),
    )


def _aligned(fields: Fields) -> Span | None:
    times = dict(zip(("start", "end"), fields.get("aligned", list) or (), strict=False))
    start, end = Fields(times, fields.place).times()
    return None if start is None or end is None else (start, end)


def _scores(fields: Fields) -> dict[str, float]:
    scores = fields.object("scores")
    return {key: value for key in scores.values if (value := scores.number(key)) is not None}


def _gap(fields: Fields, words: tuple[Word, ...]) -> Gap:
    start, end = (time or 0.0 for time in fields.times())
    if (before := fields.number("before")) is None:
        before = sum((word.start or 0.0) < start for word in words)
    before = min(max(int(before), 0), len(words))
    return Gap(start, end, fields.text("heard") or "", before, fields.probability("probability"))


def _correction(fields: Fields, words: int) -> Correction:
    start, end = (time or 0.0 for time in fields.times())
    return Correction(
        start,
        end,
        fields.text("text") or "",
        *_stretch(fields, words),
        _scores(fields),
        fields.probability("probability"),
    )


def _change(fields: Fields, words: int) -> Change:
    was = read_words(fields, "was")
    return Change(*_stretch(fields, words), was, fields.probability("probability"))


def _stretch(fields: Fields, words: int) -> tuple[int, int]:
    before, length = (int(fields.number(key) or 0) for key in ("before", "length"))
    if min(before, length) < 0 or before + length > words:
        raise InputError(f"{fields.place}: lies outside its utterance's {words} words")
    return before, length


def write(utterances: Iterable[Utterance], folder: Path | None = None) -> Iterator[str]:
    return (json.dumps(to_record(each, folder), ensure_ascii=False) + "\n" for each in utterances)


def to_record(utterance: Utterance, folder: Path | None = None) -> dict[str, Any]:
    """One record. It names its origin from `folder`, or without one by the file's name alone."""
    record: dict[str, Any] = {"version": VERSION, "id": utterance.id, "audio": utterance.audio}
    record |= _times(utterance) | {"confidence": utterance.confidence}
    record |= {key: value for key in OPTIONAL if (value := getattr(utterance, key)) is not None}
    record["words"] = None if utterance.words is None else [*map(_record, utterance.words)]
    if utterance.words and utterance.source is None:  # every word of a translation is scored
        for entry, spoken in zip(
            record["words"], text.speech([word.text for word in utterance.words]), strict=True
        ):
            if not spoken:
                entry["spoken"] = False
    record["gaps"] = [*map(_gap_record, utterance.gaps)]
    if utterance.omissions:
        record["omissions"] = [*map(_gap_record, utterance.omissions)]
    if utterance.expected_errors is not None:
        record["expected_errors"] = utterance.expected_errors
    if utterance.corrections:
        record[PROPOSED] = [*map(_correction_record, utterance.corrections)]
    if utterance.changes:
        record[APPLIED] = [*map(_change_record, utterance.changes)]
    if utterance.source is not None:
        record["source"] = [*map(_record, utterance.source)]
        record["links"] = {name: pharaoh.spell(links) for name, links in utterance.links.items()}
    return record | (_own_and_extras(utterance, folder) if utterance.extras else {})


def _own_and_extras(utterance: Utterance, folder: Path | None) -> dict[str, Any]:
    """The user's own fields at the top, where our keys leave them room, and then `extras`."""
    extras = dict(origins.for_storing(utterance.extras, folder))
    theirs = Fields(extras.pop("fields", {}), utterance.id).values
    if taken := {key: value for key, value in theirs.items() if key in KEYS}:
        extras["fields"] = taken
    return {key: value for key, value in theirs.items() if key not in KEYS} | {"extras": extras}


def _record(word: Word) -> dict[str, Any]:
    return {
        "text": word.text,
        **_times(word),
        "confidence": word.confidence,
        "flagged": word.flagged,
        "scores": {key: value for key, value in word.scores.items() if math.isfinite(value)},
        "alternatives": word.alternatives,
        **{key: value for key in RARE_WORD_KEYS if (value := getattr(word, key))},
    }


def _gap_record(gap: Gap) -> dict[str, Any]:
    record = {**_times(gap), "heard": gap.heard, "before": gap.before}
    return record if gap.probability is None else record | {"probability": gap.probability}


def _correction_record(correction: Correction) -> dict[str, Any]:
    keys = ("text", "before", "length", "probability", "scores")
    return _times(correction) | {key: getattr(correction, key) for key in keys}


def _change_record(change: Change) -> dict[str, Any]:
    keys = ("before", "length", "probability")
    return {key: getattr(change, key) for key in keys} | {"was": [*map(_record, change.was)]}


def _times(item: Utterance | Word | Gap | Correction) -> dict[str, float | None]:
    return {"start": item.start and round(item.start, 3), "end": item.end and round(item.end, 3)}
