"""JSON as Whisper and its offshoots write it, and other tools' lists of segments."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.fields import Fields, engine_scores, language_code
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import reconcile, units
from asrconf.io.formats.timing import in_seconds
from asrconf.io.textfile import TextFile
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance, Word, number_ids

FEWEST_SINGLE_WORDS = 10  # since a few segments may each be one word by chance
_TIME_KEYS = (("start_time", "end_time"), ("startTime", "endTime"))
_TEXT_KEYS = ("text", "body", "sentence")
_RANGE = re.compile(rf"({clock.CLOCK})(?: ?(?:{clock.ARROW}|-) ?({clock.CLOCK}))?")


def matches(first: Fields) -> bool:
    return first.has("segments", "text", "words", "sentence") or _list_in(first) != "segments"


def _list_in(document: Fields) -> str:
    """The key of a document's segments."""
    others = ("sentences", "utterances", "transcript") if not document.has("segments") else ()
    listed = (key for key in others if document.sample(key).keys() & {*_TEXT_KEYS, "words"})
    return next(listed, "segments")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for document in objects:
        language = language_code(document.text("language"))
        segments = document.objects(key := _list_in(document), "segment")
        if not document.has(key) or (not segments and document.text("text")):
            segments = [document]
        # OpenAI's hosted API lists the words beside the segments, and not in them.
        elif document.objects("words", "word") and not any(s.has("words") for s in segments):
            _share_words(document, segments)
        utterances += [_utterance(segment, language) for segment in segments]
    return number_ids(_as_lines(in_seconds(utterances, file.path)), file.path.stem)


def _as_lines(segments: list[Utterance]) -> list[Utterance]:
    """Group segments into lines if each is one word, as in many podcasts' transcripts."""
    if len(segments) < FEWEST_SINGLE_WORDS or any(u.calibrated is not None for u in segments):
        return segments
    if any(len(u.words or ()) != 1 or u.start is None for u in segments):
        return segments
    return turns(
        Entry(replace(word, start=u.start, end=u.end), u.speaker, None, u.language)
        for u in segments
        for word in u.words or ()
    )


def _utterance(segment: Fields, language: str | None) -> Utterance:
    start, end = _span(segment)
    return Utterance(
        "",
        words_in(segment),
        start=start,
        end=end,
        calibrated=segment.get("calibrated", bool),
        speaker=_speaker(segment),
        language=language_code(segment.text("language")) or language,
    )


def _span(item: Fields) -> tuple[float | None, float | None]:
    start, end = item.times(*next((keys for keys in _TIME_KEYS if item.has(keys[0])), ()))
    stamp = item.values.get("timestamp")
    if start is None and isinstance(stamp, str) and (times := _RANGE.fullmatch(stamp)):
        start, end = clock.seconds(times[1]), clock.seconds(times[2]) if times[2] else None
    # YouTube's captions, as libraries fetch them, have a duration in place of an end.
    if start is not None and end is None and (seconds := item.number("duration")):
        end = round(start + seconds, 6)
    return start, end


def _share_words(document: Fields, segments: list[Fields]) -> None:
    later = iter(segments)
    segment = next(later, document)
    for entry in document.objects("words", "word"):
        while (entry.number("start") or 0) >= (segment.number("end") or 0) and (
            following := next(later, None)
        ):
            segment = following
        if segment is not document:
            segment.values.setdefault("words", []).append(entry.values)


def _speaker(segment: Fields) -> str | None:
    if isinstance(segment.values.get("speaker"), dict):
        return segment.object("speaker").text("name", "id")
    items = segment, *segment.objects("words", "word")
    named = (each.text("speaker", "speaker_name") for each in items)
    return next(filter(None, named), None)


def words_in(segment: Fields) -> tuple[Word, ...]:
    """A segment's words, with the times and confidences that it lists."""
    entries, line = segment.objects("words", "word"), segment.text(*_TEXT_KEYS)
    if not entries and line is None:
        raise InputError(f"{segment.place}: has no 'text' or 'words'")
    spellings = [entry.need("word", "text") for entry in entries]
    timed: list[Word] = []
    spaced = any(spelling.startswith(" ") for spelling in spellings)
    for entry, spelling in zip(entries, spellings, strict=True):
        start, end = _span(entry)
        confidence = entry.probability("probability", "confidence", "score")
        if spaced and timed and text.is_suffix(timed[-1].text, spelling):
            line = line and line.replace(timed[-1].text + spelling, f"{timed[-1].text} {spelling}")
        # Whisper lists "1" and ",000" apart; the missing space shows that they are one.
        elif spaced and timed and spelling and len(text.split(timed[-1].text + spelling)) == 1:
            head = timed.pop()
            known = [value for value in (head.confidence, confidence) if value is not None]
            spelling, start, confidence = head.text + spelling, head.start, min(known, default=None)
        words, scores = units(spelling, start, end, confidence), engine_scores(entry)
        timed += [replace(word, scores=scores) for word in words] if scores else words
    return reconcile(line, timed)


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    lines, language = [], None
    yield '{"segments": ['
    for number, utterance in enumerate(utterances):
        lines.append(utterance.text)
        language = language or utterance.language
        yield ("," if number else "") + "\n" + _dump(_segment(number, utterance))
    yield f'\n], "text": {_dump(text.join(lines)[0])}, "language": {_dump(language)}}}\n'


def _segment(number: int, utterance: Utterance) -> dict[str, Any]:
    words = utterance.words or ()
    spaces = [" ", *text.separators([word.text for word in words])[1:]]
    segment = {"id": number, **_times(utterance), "text": f" {utterance.text}"}
    segment |= {"speaker": utterance.speaker} if utterance.speaker else {}
    segment |= {} if utterance.calibrated is None else {"calibrated": utterance.calibrated}
    segment["words"] = [_entry(space, word) for space, word in zip(spaces, words, strict=False)]
    return segment


def _entry(space: str, word: Word) -> dict[str, Any]:
    entry = {"word": space + word.text, **_times(word)}
    entry |= {"probability": word.confidence, "flagged": word.flagged}
    engine = word.scores.get(ENGINE_CONFIDENCE)
    return entry if engine is None else entry | {"engine_confidence": engine}


def _times(item: Word | Utterance) -> dict[str, Any]:
    return {"start": item.start and round(item.start, 3), "end": item.end and round(item.end, 3)}


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
