"""All that is said on one channel, in order of time, with what bars each part from a clip."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from asrconf import text
from asrconf.io.formats.subtitles.refitting import TAG
from asrconf.scoring.redaction import NEAR_WORDS
from asrconf.text import figures
from asrconf.text.normalising import normalise
from asrconf.timing.speech import is_agreed, span_of
from asrconf.transcript import CROSS_TALK, Seconds, Utterance, Word

# Why speech is not kept. Where a stretch has several of these, the first one is named.
OBSTACLES = REDACTED, OVERLAP, DOUBTFUL, MISSING, UNCHECKED = (
    "redactions",
    "cross-talk",
    "doubtful words",
    "speech that the transcript lacks",
    "words that could not be checked",
)
# A word needs this confidence, and the second if no scorer wrote it too. Both were chosen on dev
# data. They are stricter than a flag, since a false doubt costs only a few seconds.
LEAST_CONFIDENCE, LEAST_IF_HEARD_OTHERWISE = 0.7, 0.95
# Marks that stand as words of their own, and still belong to the text.
_MARKS = regex.compile(r"[\p{Sc}%&+°.,;:?!…]+")


@dataclass
class Token:
    """A word of the transcript, or speech that it lacks."""

    start: Seconds
    end: Seconds
    line: Utterance
    word: Word | None = None  # without markup, and with its `reading` filled in
    obstacle: str | None = None
    follows_other_voice: bool = False


def tokens(lines: Sequence[Utterance], least_confidence: float | None) -> list[Token]:
    found = [t for line in lines for t in (*_words(line, least_confidence), *_unwritten(line))]
    return sorted(found, key=lambda token: token.start)


def _words(line: Utterance, least_confidence: float | None) -> list[Token]:
    words, language = line.words or (), line.language or "en"
    spellings = [word.text for word in words]
    speech, placeholders = text.speech(spellings), text.placeholders(spellings)
    readings = normalise(figures.whole_speech(spellings, language), language)
    found: list[Token] = []
    for word, said, reading, is_hidden in zip(words, speech, readings, placeholders, strict=True):
        spelling = re.sub(TAG, "", word.text)
        if not (said or is_hidden or word.scores):
            if _MARKS.fullmatch(spelling) and found and (last := found[-1].word):
                found[-1].word = replace(last, text=text.join([last.text, spelling])[0])
            continue
        # A dash opens a speaker's line in a cue, and a word may be joined to a described sound.
        spelling = regex.sub(r"^[-–—]+(?=\p{L})", "", spelling)
        spelling = said if said and text.bare(spelling) != said else spelling
        start, end = span_of(word)
        usual = " ".join(reading)
        clean = replace(word, text=spelling, start=start, end=end, aligned=None)
        clean = replace(clean, reading=usual and (word.reading or usual))
        obstacle = REDACTED if is_hidden else _obstacle(word, least_confidence)
        found.append(Token(start, end, line, clean, obstacle))
    # No gap is reported near a redaction, so the hidden speech may reach further than it seems to.
    for index in [index for index, token in enumerate(found) if token.obstacle == REDACTED]:
        for token in found[max(index - NEAR_WORDS, 0) : index + NEAR_WORDS + 1]:
            token.obstacle = REDACTED
    return found


def _obstacle(word: Word, least_confidence: float | None) -> str | None:
    if word.unchecked == CROSS_TALK:
        return OVERLAP
    if word.unchecked or word.confidence is None or word.start is None:
        return UNCHECKED
    if least_confidence is None:
        usual = LEAST_CONFIDENCE if is_agreed(word) else LEAST_IF_HEARD_OTHERWISE
        least_confidence = 1.0 if word.flagged else usual
    return DOUBTFUL if word.invented or word.confidence < least_confidence else None


def _unwritten(line: Utterance) -> Iterator[Token]:
    """Speech that a scorer heard and the line lacks, even if that is too unsure to be a gap.

    A filler or a repeat has no probability. It may lie inside a clip, as it did in the transcript.
    """
    spans = {(gap.start, gap.end): True for gap in (*line.gaps, *line.omissions)}
    for each in line.corrections:
        if not each.length:
            spans.setdefault((each.start, each.end), each.probability is not None)
    for (start, end), is_missing in spans.items():
        yield Token(start, end, line, obstacle=MISSING if is_missing else None)
