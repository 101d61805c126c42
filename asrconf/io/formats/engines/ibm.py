"""IBM Watson's JSON, which lists times, confidences and speakers apart from each other."""

from collections.abc import Iterator

from asrconf.errors import InputError
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, Word, number_ids


def matches(first: Fields) -> bool:
    result = first.sample("results")
    return first.has("result_index") or "final" in result or "result_index" in result


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    responses = []
    for each in objects:
        # An asynchronous job wraps its responses.
        is_job = "result_index" in each.sample("results")
        responses += each.objects("results", "response") if is_job else [each]
    speakers = {
        label.number("from"): label.text("speaker")
        for response in responses
        for label in response.objects("speaker_labels", "label")
    }
    utterances = [
        utterance
        for response in responses
        for result in response.objects("results", "result")
        if result.values.get("final") is not False
        for utterance in turns(Entry(w, speakers.get(w.start)) for w in _words(result.best()))
    ]
    return number_ids(utterances, file.path.stem)


def _words(best: Fields) -> Iterator[Word]:
    times = _rows(best, "timestamps", ("word", "start", "end"))
    sureness = _rows(best, "word_confidence", ("word", "confidence"))
    if times and len(times) == len(sureness):
        times = [Fields(b.values | a.values, a.place) for a, b in zip(times, sureness, strict=True)]
    whole = [Fields({"word": best.text("transcript") or ""}, best.place)]
    for entry in times or sureness or whole:
        spelling = entry.need("word").replace("%HESITATION", "[hesitation]")
        yield from units(spelling, *entry.times(), entry.probability("confidence"))


def _rows(best: Fields, key: str, columns: tuple[str, ...]) -> list[Fields]:
    rows = best.get(key, list) or []
    if not all(isinstance(row, list) for row in rows):
        raise InputError(f"{best.place}: {key!r} should be a list of lists")
    return [Fields(dict(zip(columns, row, strict=False)), best.place) for row in rows]
