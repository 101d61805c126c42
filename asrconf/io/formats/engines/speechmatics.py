"""Speechmatics' JSON: one list of words, punctuation and entities such as sums of money."""

import bisect
from collections.abc import Iterator

from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, punctuate, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids

UNKNOWN_SPEAKER = "UU"


def matches(first: Fields) -> bool:
    is_live = first.values.get("message") in ("RecognitionStarted", "AddPartialTranscript")
    return is_live or _is_old(first) or {"type", "start_time"} <= first.sample("results").keys()


def _is_old(document: Fields) -> bool:
    return {"name", "time", "duration"} <= document.sample("words").keys()


def _results(document: Fields) -> Iterator[Fields]:
    """The final words and marks. Those of version 1 are put in the form of version 2."""
    if document.text("message") != "AddPartialTranscript":
        yield from document.objects("results", "result")
    if not _is_old(document):
        return
    speakers = document.objects("speakers", "speaker")
    starts = [speaker.number("time") or 0.0 for speaker in speakers]
    for word in document.objects("words", "word"):
        start, content = word.number("time") or 0.0, word.need("name")
        turn = speakers[max(bisect.bisect_right(starts, start) - 1, 0)] if speakers else None
        best = {"content": content, "confidence": word.values.get("confidence")}
        best |= {
            "speaker": turn and turn.text("name"),
            "language": document.object("job").text("lang"),
        }
        times = {"start_time": start, "end_time": round(start + (word.number("duration") or 0), 6)}
        kind = "word" if content.strip(".,?!") else "punctuation"
        yield Fields({"type": kind, "alternatives": [best], **times}, word.place)


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    documents = list(objects)
    settings = documents[0].object("metadata").object("transcription_config")
    names = settings.get("channel_diarization_labels", list) or []
    channels: dict[str | None, list[Entry]] = {}
    opening = ""
    for result in (result for each in documents for result in _results(each)):
        best, label = result.best(), result.text("channel")
        entries, spelling = channels.setdefault(label, []), best.text("content") or ""
        if result.text("attaches_to") == "next":
            opening += spelling
        elif result.text("type") == "punctuation":
            punctuate(entries, spelling)
        else:
            times = result.times("start_time", "end_time")
            words = units(opening + spelling, *times, best.probability("confidence"))
            speaker, opening = best.text("speaker"), ""
            speaker = None if speaker == UNKNOWN_SPEAKER else speaker
            # A channel has its number in its label, unless the user named it.
            number = (label or "").removeprefix("channel_")
            channel = str(names.index(label) + 1) if label in names else None
            who = (speaker, number) if number.isdecimal() else (speaker or label, channel)
            entries += [Entry(word, *who, language_code(best.text("language"))) for word in words]
    return number_ids(turns(entry for own in channels.values() for entry in own), file.path.stem)
