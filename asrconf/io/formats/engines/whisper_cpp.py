"""whisper.cpp's JSON, from `-oj` or, with its tokens' probabilities, from `-ojf`."""

import codecs
import re
import statistics
from collections.abc import Iterator

from asrconf import text
from asrconf.io.formats import json_objects
from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.spelling import reconcile
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, Word, number_ids


def opens(file: TextFile) -> bool:
    """Whether a file is whisper.cpp's, which must be known before it is parsed."""
    head = " ".join(file.head)
    is_segment = re.search(r'"transcription"\s*:\s*\[\s*\{\s*"(?:timestamps|offsets)"', head)
    return head.startswith("{") and bool(is_segment or re.match(r'\{\s*"systeminfo"', head))


def parse(file: TextFile) -> Iterator[Fields]:
    # Its tokens hold parts of characters, which make UTF-8 look like another encoding.
    is_unicode = file.encoding.lower().startswith("utf")
    return json_objects.read(file if is_unicode else TextFile(file.path, "utf-8"), raw_bytes=True)


def matches(first: Fields) -> bool:
    return first.has("systeminfo") or bool(
        {"offsets", "timestamps"} & {*first.sample("transcription")}
    )


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for document in objects:
        language = language_code(document.object("result").text("language"))
        # A character's bytes may be split over two tokens, and even over two segments.
        lines, spellings = (codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2))
        for segment in document.objects("transcription", "segment"):
            tokens = [
                token
                for token in segment.objects("tokens", "token")
                if not re.fullmatch(r"\[_\w+\]|<\|.*\|>", token.need("text"))
            ]
            words = reconcile(lines.decode(_bytes(segment)), _words(tokens, spellings))
            speaker = segment.text("speaker")
            utterances.append(
                Utterance("", words, None, *_times(segment), speaker=speaker, language=language)
            )
    return number_ids(utterances, file.path.stem)


def _bytes(fields: Fields) -> bytes:
    try:
        return (fields.get("text", str) or "").encode(errors="surrogateescape")
    except UnicodeEncodeError:  # half of a surrogate pair, spelled out in the JSON
        return fields.need("text").encode()


def _times(fields: Fields) -> tuple[float | None, float | None]:
    return fields.object("offsets").times("from", "to", per_second=1000)


def _words(tokens: list[Fields], decoder: codecs.IncrementalDecoder) -> list[Word]:
    line, offsets = "", []
    for token in tokens:
        start = len(line)
        line += decoder.decode(_bytes(token))
        offsets.append((start, len(line) + bool(decoder.getstate()[0])))
    places = text.locate(line)
    cores = [text.core(line, *place) for place in places]
    words = []
    for place, rows in zip(places, text.overlapping(cores, offsets), strict=True):
        known = [p for row in rows if (p := tokens[row].probability("p")) is not None]
        times = (_times(tokens[rows[0]])[0], _times(tokens[rows[-1]])[1]) if rows else (None, None)
        words.append(Word(line[slice(*place)], *times, statistics.fmean(known) if known else None))
    return words
