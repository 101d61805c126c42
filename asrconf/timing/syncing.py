"""Working out where each cue of a recording belongs.

Cues follow one fitted map, which keeps the subtitler's own lead-in and lingering. A cue leaves the
map only if its speech was surely heard elsewhere.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from asrconf.timing import fitting, speech
from asrconf.timing.speech import Speech
from asrconf.transcript import OUTSIDE, Seconds, Span, Utterance

# How late a run of cues may be and still be in step, and how late a single one. Early is negative.
IN_STEP: Span = (-0.35, 0.25)
CUE_IN_STEP: Span = (-1.0, 0.6)
FEWEST_IN_RUN = 3
# Subtitles are of a recording if this share of their cues was found in it.
FOUND_SHARE = 0.25
BUSY_SHARE = 0.25  # of the cues, that start while another is shown
# A cue may go this long before its speech ends. One that is moved stays no longer than the second.
CUT_SHORT, LINGERS = 1.2, 1.5
# Making room leaves a cue this long, and this far from the next, unless it had less.
READABLE, APART = 1.0, 0.08


@dataclass
class Cue:
    """Lines that are shown together, with their times and where they belong."""

    lines: list[int]
    start: Seconds
    end: Seconds
    speech: Speech | None = None
    is_unspoken: bool = False  # it has words, and none of them were found
    new: Span | None = None  # None if its scene is not in the recording
    is_off: bool = False  # by itself, and not with its neighbours

    @property
    def late(self) -> Seconds | None:
        return None if self.new is None else self.start - self.new[0]


@dataclass
class Stretch:
    """Cues that share a map. They are all spoken at `rate * time + offset`."""

    cues: list[Cue]
    rate: float = 1.0
    offset: Seconds = 0.0

    def moved(self, time: Seconds) -> Seconds:
        return self.rate * time + self.offset

    @property
    def is_in_step(self) -> bool:
        return (self.rate, self.offset) == (1, 0)


@dataclass
class Sync:
    """A recording's cues in order of time, and the stretches that their found ones fall into."""

    cues: list[Cue]
    stretches: list[Stretch] = field(default_factory=list)

    @property
    def is_in_step(self) -> bool:
        return all(cue.new == (cue.start, cue.end) for cue in self.cues)


def sync(lines: Sequence[Utterance]) -> Sync:
    """Where each of one recording's scored lines belongs. Those of another have no stretches."""
    cues = _cues(lines)
    is_found = _is_of_recording(cues, lines)
    stretches = _stretches([cue for cue in cues if cue.speech]) if is_found else []
    for cue in cues:
        cue.new = cue.start, cue.end
    is_busy = _is_busy(cues)
    for stretch, own in _shared_out(cues, stretches):
        for cue in own:
            cue.new = (stretch.moved(cue.start), stretch.moved(cue.end)) if stretch else None
            if cue.speech and (not cue.new or _is_off(cue.new, cue.speech, is_busy)):
                cue.new, cue.is_off = _at_speech(cue, cue.speech, stretches[0].rate), True
    result = Sync(cues, stretches)
    if not result.is_in_step:
        _make_room(cues)
    return result


def _cues(lines: Sequence[Utterance]) -> list[Cue]:
    cues: dict[Span, Cue] = {}
    for index, (line, found) in enumerate(zip(lines, speech.find(lines), strict=True)):
        if line.start is None:
            continue
        span = line.start, line.start if line.end is None else line.end
        cue = cues.setdefault(span, Cue([], *span))
        cue.lines.append(index)
        if found and cue.speech:
            first = min(found, cue.speech, key=lambda each: each.start)
            found = replace(first, end=max(found.end, cue.speech.end))
        cue.speech = found or cue.speech
        cue.is_unspoken = not cue.speech and (cue.is_unspoken or bool(speech.spoken_words(line)))
    return sorted(cues.values(), key=lambda cue: (cue.start, cue.end))


def _is_of_recording(cues: Sequence[Cue], lines: Sequence[Utterance]) -> bool:
    """Whether enough cues were found. Short ones do not count, as any talk holds "Yes"."""
    sizes = [
        sum(w.unchecked != OUTSIDE for i in cue.lines for w in speech.spoken_words(lines[i]))
        for cue in cues
    ]
    least = min(speech.SURE_WORDS + 1, max(sizes, default=0)) or 1
    found = [bool(cue.speech) for cue, size in zip(cues, sizes, strict=True) if size >= least]
    return any(found) and sum(found) >= FOUND_SHARE * len(found)


def _stretches(found: Sequence[Cue]) -> list[Stretch]:
    shown = np.array([cue.start for cue in found])
    fit = fitting.fit(shown, np.array([c.speech.start for c in found if c.speech]))
    near = itertools.compress(zip(found, fit.offsets.tolist(), strict=True), fit.is_near)
    stretches: list[Stretch] = []
    for offset, pairs in itertools.groupby(near, lambda pair: pair[1]):
        stretch = Stretch([cue for cue, _ in pairs], fit.rate, offset)
        earliest, latest = IN_STEP if len(stretch.cues) >= FEWEST_IN_RUN else CUE_IN_STEP
        ends = stretch.cues[0].start, stretch.cues[-1].start
        is_near = all(earliest <= time - stretch.moved(time) <= latest for time in ends)
        stretches.append(Stretch(stretch.cues) if is_near else stretch)
    return stretches


def _shared_out(
    cues: Sequence[Cue], stretches: Sequence[Stretch]
) -> Iterator[tuple[Stretch | None, Sequence[Cue]]]:
    """Each stretch with all the cues that follow its map, and None with those of removed scenes."""
    places, done = {id(cue): index for index, cue in enumerate(cues)}, 0
    for before, after in itertools.pairwise(stretches):
        first, last = places[id(before.cues[-1])], places[id(after.cues[0])]
        stop, start = _join(cues[first : last + 1], before, after)
        yield before, cues[done : first + stop]
        yield None, cues[first + stop : first + start]
        done = first + start
    for stretch in stretches[-1:]:
        yield stretch, cues[done:]


def _join(cues: Sequence[Cue], before: Stretch, after: Stretch) -> tuple[int, int]:
    """Where one stretch stops and the next starts, among the cues from the one's last on.

    They meet in the longest pause, unless they would then overlap. In that case a scene was
    removed, and its cues are those whose words were not found.
    """

    def pause(stop: int, start: int) -> Seconds:
        return after.moved(cues[start].start) - before.moved(cues[stop - 1].end)

    inner = range(1, len(cues))
    widest = max(inner, key=lambda index: pause(index, index))
    unspoken = [index for index in inner[:-1] if cues[index].is_unspoken]
    if pause(widest, widest) > -READABLE or not unspoken:
        return widest, widest
    stop, start = unspoken[0], unspoken[-1] + 1
    # The scene's signs and sounds go with it, as far as there is no room for them.
    while pause(stop, start) < -READABLE and (stop > 1 or start < len(cues) - 1):
        if start < len(cues) - 1 and (stop == 1 or pause(stop, start + 1) > pause(stop - 1, start)):
            start += 1
        else:
            stop -= 1
    return stop, start


def _is_busy(cues: Sequence[Cue]) -> bool:
    """Whether people talk at once so often that a word may well be matched to another's."""
    ends = itertools.accumulate((cue.end for cue in cues), max)
    overlaps = sum(cue.start < end - APART for cue, end in zip(cues[1:], ends, strict=False))
    return overlaps > max(BUSY_SHARE * len(cues), 1)


def _is_off(new: Span, found: Speech, is_busy: bool) -> bool:
    """Whether these times miss a cue's speech."""
    earliest, latest = CUE_IN_STEP
    is_early, is_late = new[0] - found.earliest < earliest, new[0] - found.start > latest
    overhang = new[1] - found.end
    is_shifted = (is_early and overhang < earliest) or (is_late and overhang > latest)
    if found.words >= speech.SURE_WORDS and is_shifted:
        return True
    # One edge alone, or a short answer, counts only where it was heard and nobody talks over it.
    edges = found.is_start_heard, found.is_end_heard
    if is_busy or (found.words < speech.SURE_WORDS and not all(edges)):
        return False
    return (edges[0] and (is_early or is_late)) or (edges[1] and overhang < -CUT_SHORT)


def _at_speech(cue: Cue, found: Speech, rate: float) -> Span:
    """A cue's times at its own speech. An edge that is right stays, and so does its length."""
    start = found.start
    end = max(start + rate * (cue.end - cue.start), found.end)
    if cue.new and CUE_IN_STEP[0] <= cue.new[0] - start <= CUE_IN_STEP[1]:
        return cue.new[0], found.end
    if cue.new and -APART <= cue.new[1] - found.end <= CUE_IN_STEP[1]:
        return start, max(cue.new[1], start + _least(cue))
    return start, min(end, max(found.end + LINGERS, start + READABLE))


def _was_shown_with(one: Cue, other: Cue) -> bool:
    return one.start < other.end and other.start < one.end


def _make_room(cues: Sequence[Cue]) -> None:
    """Part the cues that moving has made overlap, and leave none before the recording starts."""
    shown: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: cue.new or (0.0, 0.0)):
        if not cue.new or (cue.new[1] <= 0 < cue.end and not cue.speech):
            cue.new = None
            continue
        start = max(cue.new[0], 0.0)
        shown = [each for each in shown if each.new and each.new[1] + APART > start]
        for other in shown:
            assert other.new
            was_together = _was_shown_with(cue, other)
            # A cue that was off overlapped others by mistake, unless their speech overlaps too.
            if cue.is_off or other.is_off:
                is_talked_over = bool(cue.speech and other.speech) and _talk_at_once(cue, other)
                was_together &= is_talked_over or not (cue.speech and other.speech)
            apart = min(max(cue.start - other.end, other.start - cue.end, 0.0), APART)
            if not was_together and other.new[1] + apart > start + 1e-3:
                end = max(start - apart, min(other.new[0] + _least(other), other.new[1]))
                other.new, start = (other.new[0], end), end + apart
        if start != cue.new[0]:
            cue.new = start, max(cue.new[1], start + _least(cue))
        shown.append(cue)


def _talk_at_once(one: Cue, other: Cue) -> bool:
    assert one.speech and other.speech
    return max(one.speech.start, other.speech.start) < min(one.speech.end, other.speech.end)


def _least(cue: Cue) -> Seconds:
    return min(cue.end - cue.start, READABLE)
