"""A recording's utterances are scored as one run of words, since their own times may be off."""

import itertools
from dataclasses import replace

from asrconf.inputs import Passage
from asrconf.transcript import LINE_BREAK, Seconds, Utterance, Word, number_ids

# A transcript of our own making is broken into utterances at sentence ends, once it is this long.
LONG_TRANSCRIPT_WORDS = 60
MARGIN: Seconds = 0.25


def join(passage: Passage) -> Utterance:
    if passage.parts is None:
        return passage.whole
    words = [word for part in passage.parts for word in (*(part.words or ()), LINE_BREAK)]
    return replace(passage.whole, words=tuple(words), calibrated=passage.parts[0].calibrated)


def split(passage: Passage, scored: Utterance, keep_id: bool) -> list[Utterance]:
    """The passage's utterances again, from its scored words."""
    words = iter(scored.words or ())
    if passage.parts is not None:
        parts = [
            replace(part, words=(*itertools.islice(words, len(part.words or ()) + 1),)[:-1])
            for part in passage.parts
        ]
    elif passage.whole.words is None and not keep_id:
        parts = number_ids(_sentences(scored), scored.id)
    else:
        return [scored]
    if len(parts) == 1:
        return [replace(scored, id=parts[0].id, words=parts[0].words, speaker=parts[0].speaker)]
    return [_locate(part, scored) for part in parts]


def _sentences(scored: Utterance) -> list[Utterance]:
    words = scored.words or ()
    if len(words) < LONG_TRANSCRIPT_WORDS:
        return [scored]
    lines: list[list[Word]] = [[]]
    for word in words:
        line = lines[-1]
        ended = len(line) > 3 and line[-1].text.endswith(tuple(".?!。？！।"))
        if ended or len(line) >= LONG_TRANSCRIPT_WORDS:
            lines.append([])
        lines[-1].append(word)
    return [Utterance("", tuple(line)) for line in lines]


def _locate(part: Utterance, whole: Utterance) -> Utterance:
    start, end = part.start, part.end
    if part.words and (start is None or end is None):
        start = max((part.words[0].start or 0.0) - MARGIN, whole.start or 0.0)
        end = min((part.words[-1].end or 0.0) + MARGIN, whole.end or 0.0)
    return replace(part, audio=whole.audio, start=start, end=end, language=whole.language)
