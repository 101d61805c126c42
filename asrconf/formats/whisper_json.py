"""JSON from Whisper, faster-whisper, whisper-timestamped and WhisperX."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import regex
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.errors import InputError
from asrconf.files import parse_json, read_text
from asrconf.formats.fields import Fields
from asrconf.transcript import Utterance, Word, number_ids


def claims(head: str) -> bool:
    return bool(regex.match(r'\{\s*["}]|\[\s*[{\[]\s*["{\[]|\[\s*\]\s*$', head))


def read(path: Path) -> Iterator[Utterance]:
    content = parse_json(read_text(path), path)
    document = Fields({"segments": content} if isinstance(content, list) else content, str(path))
    segments = document.objects("segments", "segment")
    if not segments and document.values.keys() & {"text", "words"}:
        segments = [document]
    elif document.get("segments", list) is None:
        raise InputError(f"{path}: JSON with no 'segments' or 'text'; asrconf reads Whisper's")
    language = document.text("language")
    # The hosted API writes the language's name, which detection makes up for.
    language = language if language and len(language) <= 3 else None
    utterances = [
        Utterance("", _words(s), None, *s.times(), speaker=s.text("speaker"), language=language)
        for s in segments
    ]
    return iter(number_ids(utterances, path.stem))


def _words(segment: Fields) -> tuple[Word, ...]:
    entries, line = segment.objects("words", "word"), segment.text("text")
    if not entries and line is None:
        raise InputError(f"{segment.place}: has no 'text' or 'words'")
    spellings = [entry.text("word", "text") for entry in entries]
    if None in spellings:
        raise InputError(f"{entries[spellings.index(None)].place}: has no 'word' or 'text'")
    timed: list[Word] = []
    spaced = any(spelling and spelling.startswith(" ") for spelling in spellings)
    for entry, spelling in zip(entries, spellings, strict=True):
        start, end = entry.times()
        confidence = entry.probability("probability", "confidence", "score")
        # Whisper lists "all" and "-female" apart; the missing space shows that they are one.
        if spaced and timed and spelling and len(text.split(timed[-1].text + spelling)) == 1:
            head = timed.pop()
            known = [value for value in (head.confidence, confidence) if value is not None]
            spelling, start, confidence = head.text + spelling, head.start, min(known, default=None)
        timed += [Word(unit, start, end, confidence) for unit in text.split(spelling or "")]
    return tuple(timed) if line is None else _reconcile(text.split(line), timed)


def _reconcile(written: list[str], timed: list[Word]) -> tuple[Word, ...]:
    """The segment's text is the transcript, and people edit it; its words keep what still fits."""
    words = [Word(unit) for unit in written]
    keys = [text.bare(unit).lower() for unit in written]
    for block in Levenshtein.opcodes(keys, [text.bare(word.text).lower() for word in timed]):
        if block.tag == "equal":
            for offset, word in enumerate(timed[block.dest_start : block.dest_end]):
                index = block.src_start + offset
                words[index] = replace(word, text=written[index])
    return tuple(words)
