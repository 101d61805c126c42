"""Joining a recording's utterances for scoring, as their times may be off, and parting them."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from asrconf.io.formats.lines import sentences
from asrconf.transcript import (
    LANGUAGES,
    LINE_BREAK,
    Correction,
    Gap,
    Seconds,
    Utterance,
    Word,
    number_ids,
)

MARGIN: Seconds = 0.25
# A word's sound may begin this long before the scorer emits its first token.
ONSET: Seconds = 0.1
Placed = TypeVar("Placed", Gap, Correction)


@dataclass(frozen=True)
class Passage:
    """Utterances that follow one another in one span of audio."""

    whole: Utterance  # the name and the span
    parts: tuple[Utterance, ...] | None = None  # None if `whole` has the words, or nobody does


def by_language(passage: Passage) -> list[Passage]:
    """Cut a passage where its language changes, if its times say where that is."""
    parts = passage.parts or ()
    runs = [tuple(run) for _, run in itertools.groupby(parts, lambda part: part.language)]
    times = [time for run in runs for time in (run[0].start, run[-1].end) if time is not None]
    if len(runs) < 2 or len(times) < 2 * len(runs) or times != sorted(times):
        return [passage]
    edges = [None, *((a + b) / 2 for a, b in zip(times[1::2], times[2::2], strict=False)), None]
    return [
        Passage(replace(passage.whole, start=start, end=end, language=run[0].language), run)
        for run, (start, end) in zip(runs, itertools.pairwise(edges), strict=True)
    ]


def join(passage: Passage) -> list[Utterance]:
    """Join a passage's utterances into one for each channel."""
    if (parts := passage.parts) is None:
        return [passage.whole]
    joined = []
    for indexes in _channels(parts):
        words = [
            word
            for part in (parts[index] for index in indexes)
            for word in (
                replace(LINE_BREAK, start=part.start),
                *(part.words or ()),
                replace(LINE_BREAK, start=part.end),
            )
        ]
        first = parts[indexes[0]]
        joined.append(
            replace(
                passage.whole,
                words=tuple(words),
                calibrated=first.calibrated,
                channel=first.channel,
            )
        )
    return joined


def _channels(parts: Sequence[Utterance]) -> list[list[int]]:
    """The indexes of each channel's parts, in order of time if they all have one."""
    order = list(range(len(parts)))
    if all(part.start is not None for part in parts):
        order.sort(key=lambda index: parts[index].start or 0.0)
    channels: dict[str, list[int]] = {}
    for index in order:
        channels.setdefault((parts[index].channel or "").lower(), []).append(index)
    return list(channels.values())


def split(passage: Passage, scored: Sequence[Utterance], keep_id: bool) -> list[Utterance]:
    """The passage's utterances again, in their own order, from what `join` gave once scored."""
    if (parts := passage.parts) is None:
        lines = sentences(scored[0].words or ())
        extras = {key: value for key, value in scored[0].extras.items() if key != LANGUAGES}
        if passage.whole.words is not None or keep_id or len(lines) == 1:
            return [replace(scored[0], extras=extras)]
        unnamed = [Utterance("", line, extras=extras) for line in lines]
        return _distribute(number_ids(unnamed, scored[0].id), scored[0], 0)
    distributed: dict[int, Utterance] = {}
    for indexes, whole in zip(_channels(parts), scored, strict=True):
        distributed |= dict(
            zip(indexes, _distribute([parts[i] for i in indexes], whole, 1), strict=True)
        )
    return [distributed[index] for index in range(len(parts))]


def _distribute(parts: Sequence[Utterance], whole: Utterance, breaks: int) -> list[Utterance]:
    """Share out the whole's words, gaps and corrections.

    Each part has `breaks` line breaks on each side.
    """
    words = whole.words or ()
    sizes = [len(part.words or ()) + 2 * breaks for part in parts]
    edges = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    spans = [range(first + breaks, last - breaks) for first, last in edges]
    gaps, corrections = _placed(whole.gaps, spans, words), _placed(whole.corrections, spans, words)
    distributed = []
    for number, (part, span) in enumerate(zip(parts, spans, strict=True)):
        # A correction cannot join two lines.
        inside = [each for each in corrections[number] if each.before + each.length <= len(span)]
        own = replace(part, words=words[span.start : span.stop], gaps=tuple(gaps[number]))
        own = _locate(replace(own, corrections=tuple(inside), omissions=()), whole, len(parts))
        distributed.append(replace(own, language=_language(whole, span)))
    return _parted(distributed, parts)


def meeting(end: Seconds, start: Seconds) -> Seconds:
    """Where to part a word that ends at one time from the next, which starts at the other."""
    return min((end + start) / 2, start - ONSET)


def _parted(located: list[Utterance], given: Sequence[Utterance]) -> list[Utterance]:
    """Make the margins of lines that had no times meet between their words."""
    heard = ([w for w in each.words or () if w.scores and not w.invented] for each in located)
    spans = sorted((w[0].start or 0.0, w[-1].end or 0.0, i) for i, w in enumerate(heard) if w)
    for (_, end, one), (start, _, other) in itertools.pairwise(spans):
        if end <= start:  # and so not on two channels at once
            time, first, second = round(meeting(end, start), 3), located[one], located[other]
            if given[one].end is None and (first.start or 0.0) < time < (first.end or 0.0):
                located[one] = replace(first, end=time)
            if given[other].start is None and (second.start or 0.0) < time:
                located[other] = replace(second, start=time)
    return located


def _language(whole: Utterance, span: range) -> str | None:
    """The language that most of a span of words is in."""
    runs = whole.extras.get(LANGUAGES) or [(0, 0, whole.language)]
    return max(runs, key=lambda run: min(run[1], span.stop) - max(run[0], span.start))[2]


def _placed(
    items: Sequence[Placed], spans: Sequence[range], words: Sequence[Word]
) -> list[list[Placed]]:
    """Give each gap or correction to one of the spans of words, and count its place from there."""
    placed: list[list[Placed]] = [[] for _ in spans]
    for item in items:
        is_between = isinstance(item, Gap) or not item.length
        number = bisect.bisect_left(spans, item.before + (not is_between), key=lambda s: s.stop)
        number = min(number, len(spans) - 1)
        own, following = spans[number], spans[number + 1 : number + 2]
        if is_between and item.before == own.stop and own and following and following[0]:
            number += _opens(item, words[own[-1]], words[following[0].start])
        before = min(max(item.before - spans[number].start, 0), len(spans[number]))
        placed[number].append(replace(item, before=before))
    return [sorted(own, key=lambda item: item.before) for own in placed]


def _opens(gap: Gap | Correction, previous: Word, following: Word) -> bool:
    """Whether a gap between two lines is nearer to the second."""
    return gap.start - (previous.end or 0.0) > (following.start or 0.0) - gap.end


def _locate(part: Utterance, whole: Utterance, parts: int) -> Utterance:
    start, end = part.start, part.end
    if start is None or end is None:
        start, end = whole.start, whole.end
        if part.words and parts > 1:
            start = max(min(word.start or 0.0 for word in part.words) - MARGIN, start or 0.0)
            end = min(max(word.end or 0.0 for word in part.words) + MARGIN, end or 0.0)
        if part.start is not None and "cue" in part.extras:
            # An LRC file's last line has no end. It may be out of step, so it lasts from its start.
            start, end = part.start, part.start + (end or 0.0) - (start or 0.0)
        # A meeting's transcript has starts alone, and some have the time of day for them.
        elif part.start is not None and part.start < (end or 0.0):
            start = part.start
    channel = part.channel or whole.channel
    return replace(part, audio=whole.audio, start=start, end=end, channel=channel)
