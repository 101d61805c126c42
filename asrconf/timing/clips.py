"""Putting the lines of a long recording where their words are, before they are written as data."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from asrconf.errors import some
from asrconf.io.passages import MARGIN, meeting
from asrconf.timing import speech
from asrconf.transcript import Seconds, Span, Utterance, recording_name

# A word's times are no more exact than this.
TOLERANCE: Seconds = 0.3
# A line's own edge stays if it leaves no more silence than this.
MOST_SILENCE: Seconds = 1.0

log = logging.getLogger(__name__)


def at_speech(utterances: Iterable[Utterance]) -> Iterator[Utterance | None]:
    """Each utterance at times that hold its own words and no others; None if it has no speech.

    The clips of a corpus stay as they are, since their words were looked for only inside them.
    """
    for lines in speech.by_recording(utterances):
        spans = [*map(_extent, lines)]
        has_cues = any("cue" in line.extras and speech.spoken_words(line) for line in lines)
        if not has_cues and not any(map(_sticks_out, lines, spans)):
            yield from lines
            continue
        pairs = zip(speech.find(lines), spans, strict=True)
        spans = [_within(span, found) for found, span in pairs]
        if lost := [u.id for u, span in zip(lines, spans, strict=True) if not span]:
            message = "%s: left out of the data, since no speech was found for them: %s"
            log.warning(message, recording_name(lines[0]), some(lost))
        yield from map(_moved, lines, spans, _limits(lines, spans))


def _extent(line: Utterance) -> Span | None:
    spans = [speech.span_of(word) for word in line.words or () if speech.is_placed(word)]
    return (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None


def _within(span: Span | None, found: speech.Speech | None) -> Span | None:
    """A line's extent, less any stray words."""
    if not span or not found:
        return span
    start = span[0] if span[0] > found.start - speech.STRAY else found.start
    return start, span[1] if span[1] < found.end + speech.STRAY else found.end


def _sticks_out(line: Utterance, span: Span | None) -> bool:
    if not span or line.start is None or line.end is None:
        return False
    return span[0] < line.start - TOLERANCE or span[1] > line.end + TOLERANCE


def _limits(lines: Sequence[Utterance], spans: Sequence[Span | None]) -> list[Span]:
    """How far each line can reach on both sides without taking in another's words."""
    limits = [[0.0, float("inf")] for _ in lines]
    placed = sorted(
        (line.channel or "", span, i)
        for i, (line, span) in enumerate(zip(lines, spans, strict=True))
        if span
    )
    for (channel, before, one), (same, after, other) in itertools.pairwise(placed):
        if channel == same and before[1] <= after[0] + TOLERANCE:
            limits[one][1] = limits[other][0] = meeting(before[1], after[0])
    return [(earliest, latest) for earliest, latest in limits]


def _moved(line: Utterance, span: Span | None, limits: Span) -> Utterance | None:
    if not span:
        return None
    start, end = line.start or 0.0, line.end or 0.0
    if not max(limits[0] - MARGIN, span[0] - MOST_SILENCE) <= start <= span[0]:
        start = max(span[0] - MARGIN, limits[0])
    # A word's end has a margin of its own, and a margin could lie beyond the recording's end.
    if not span[1] - TOLERANCE <= end <= min(limits[1] + MARGIN / 2, span[1] + MOST_SILENCE):
        end = min(span[1], limits[1])
    if (start, end) == (line.start, line.end):
        return line
    # Lhotse's own record would be written with the old times.
    extras = {key: value for key, value in line.extras.items() if key != "lhotse"}
    return replace(line, start=start, end=max(end, start + MARGIN), extras=extras)
