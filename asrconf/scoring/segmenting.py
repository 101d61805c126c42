"""Cutting a recording into segments that a model can take, and placing words in them."""

import bisect
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrconf.io.audio import RATE, Recording
from asrconf.text.aligning import anchors, keys, match
from asrconf.transcript import Seconds, Span, Word

# The least and the most that a segment lasts, when it is cut for its length.
LONG_SEGMENTS: Span = (18.0, 28.0)
SHORT_SEGMENTS: Span = (4.0, 15.0)
LONGEST_UNCUT: Seconds = 20.0  # among short segments
# The shortest segments from a cut at a long pause, and from halving.
SHORTEST_TURN: Seconds = 2.0
SHORTEST_HALF: Seconds = 1.2
FRAME: Seconds = 0.02
VOICE_HERTZ = (200, 3000)
# A pause lasts this long, and lies this far below the loudest sound within reach on each side.
PAUSE_FRAMES, PAUSE_DECIBELS = 15, 8
LONG_PAUSE_FRAMES, LONG_PAUSE_DECIBELS = 30, 20
REACH_FRAMES = 100
# Fast speech has about 20 letters a second.
MOST_LETTERS_PER_SECOND = 30
# A transcript's own times count if they are mostly this near to those of the decoded words.
ROUGH_TIME: Seconds = 2.0


def cut(
    recording: Recording,
    start: Seconds,
    end: Seconds,
    channel: int | None = None,
    long: bool = False,
) -> list[Span]:
    """Segments that cover the span and meet in pauses.

    `long` ones suit a model that hears better with more context. Short ones also end at every long
    pause, where speakers change, because Whisper may write down only one speaker of two.
    """
    edges, most = [start], LONG_SEGMENTS[1] if long else LONGEST_UNCUT
    while end - start > most:
        left = end - edges[-1]
        levels = _voice_levels(recording.read(edges[-1], min(edges[-1] + most, end), channel))
        if not long and (pause := _long_pause(levels)):
            edges.append(edges[-1] + pause)
        elif left <= most:
            break
        elif long:
            # The last segment needs context too.
            latest = min(most, left - LONG_SEGMENTS[0] / 2)
            earliest = min(LONG_SEGMENTS[0], latest - LONG_SEGMENTS[0] / 2)
            edges.append(edges[-1] + _quietest_moment(levels, earliest, latest))
        else:
            edges.append(edges[-1] + _quietest_moment(levels, *SHORT_SEGMENTS))
    return list(zip(edges, [*edges[1:], end], strict=True))


def halve(recording: Recording, span: Span, channel: int | None = None) -> list[Span]:
    """A segment as two that meet in its deepest pause, if it has one."""
    start, end = span
    if end - start <= 2 * SHORTEST_HALF:
        return [span]
    levels = _voice_levels(recording.read(start, end, channel))
    _, depths = _pauses(levels, PAUSE_FRAMES, SHORTEST_HALF)
    if depths.max() < PAUSE_DECIBELS:
        return [span]
    edge = start + int(depths.argmax()) * FRAME
    return [(start, edge), (edge, end)]


def _long_pause(levels: np.ndarray) -> Seconds | None:
    """The quietest moment of the first long pause that leaves a turn on each side."""
    inside, depths = _pauses(levels, LONG_PAUSE_FRAMES, SHORTEST_TURN)
    pauses = np.flatnonzero(depths[: round(SHORT_SEGMENTS[1] / FRAME) + 1] > LONG_PAUSE_DECIBELS)
    if not len(pauses):
        return None
    first = pauses[pauses - pauses[0] == np.arange(len(pauses))]
    return int(first[inside[first].argmin()]) * FRAME


def _pauses(levels: np.ndarray, frames: int, clear: Seconds) -> tuple[np.ndarray, np.ndarray]:
    """The top level in the `frames` around each frame, and its depth below the top on both sides.

    Frames within `clear` of either end have no depth.
    """

    def loudest(first: int, count: int) -> np.ndarray:
        windows = sliding_window_view(np.pad(smooth, margin, constant_values=-np.inf), count)
        return windows[margin + first :][: len(smooth)].max(1)

    half, margin, ends = frames // 2, REACH_FRAMES + frames, round(clear / FRAME)
    smooth = np.convolve(np.pad(levels, 2, "edge"), np.ones(5) / 5, "valid")
    inside = loudest(-half, frames)
    sides = np.minimum(loudest(-half - REACH_FRAMES, REACH_FRAMES), loudest(half, REACH_FRAMES))
    depths = sides - inside
    depths[:ends] = depths[-ends:] = 0
    return inside, depths


def _quietest_moment(levels: np.ndarray, earliest: Seconds, latest: Seconds) -> Seconds:
    allowed = levels[round(earliest / FRAME) : round(latest / FRAME)]
    quiet = np.convolve(allowed, np.hanning(PAUSE_FRAMES + 2)[1:-1], "valid")
    # The last of equals, so that digital silence makes long segments.
    frame = len(quiet) - 1 - int(quiet[::-1].argmin())
    return earliest + (frame + PAUSE_FRAMES / 2) * FRAME


def _voice_levels(samples: np.ndarray) -> np.ndarray:
    """Decibels by frame in the band of vowels, beside which no hiss makes speech seem a pause."""
    width = round(FRAME * RATE)
    frames = samples[: len(samples) // width * width].reshape(-1, width) * np.hanning(width)
    low, high = (round(hertz * FRAME) for hertz in VOICE_HERTZ)
    return 10 * np.log10((np.abs(np.fft.rfft(frames)[:, low:high]) ** 2).mean(1) + 1e-8)


def fits(words: Sequence[str], seconds: Seconds) -> bool:
    """Whether anyone could say the words in the time."""
    return sum(map(len, words)) <= MOST_LETTERS_PER_SECOND * (seconds + 1)


def place_words(
    words: Sequence[str],
    segments: Sequence[Span],
    decoded: Sequence[Sequence[Word]],
    language: str,
    hints: Sequence[Seconds] = (),
) -> list[int | None]:
    """The segment in which each word is spoken, or None for words that have no time to be.

    `hints` are the times that the transcript gives its words. They serve where the decoded differ.
    """
    spoken = [index for index, word in enumerate(words) if word]
    ours = [words[index] for index in spoken]
    theirs = [word.text for segment in decoded for word in segment]
    times = [time for pair in zip(segments, decoded, strict=True) for time in _middles(*pair)]
    bounds = [segments[0][0], *times, segments[-1][1]]
    runs = list(anchors(keys(ours, language), keys(theirs, language)))
    hints = [hints[index] for index in spoken] if hints else []
    errors = [abs(hints[at] - times[there]) for at, there, length in runs if hints and length]
    if errors and np.median(errors) > ROUGH_TIME:
        hints = []
    found: list[Seconds | None] = []
    done = 0
    for at, there, length in runs:
        between = slice(len(found), at)
        found += _interpolate_times(
            ours[between], hints[between], theirs[done:there], bounds[done : there + 2], language
        )
        found += times[there : there + length]
        done = there + length
    starts = [start for start, _ in segments]
    places: list[int | None] = [None] * len(words)
    latest = 0
    for index, time in zip(spoken, found, strict=True):
        if time is not None:
            places[index] = latest = max(latest, bisect.bisect_right(starts, time) - 1)
    return places


def _middles(segment: Span, decoded: Sequence[Word]) -> Iterator[Seconds]:
    start, end = segment
    for index, word in enumerate(decoded):
        if word.start is None or word.end is None:
            yield start + (end - start) * (index + 0.5) / len(decoded)
        else:
            yield start + (word.start + word.end) / 2


def _interpolate_times(
    words: Sequence[str],
    hints: Sequence[Seconds],
    decoded: Sequence[str],
    times: Sequence[Seconds],
    language: str,
) -> list[Seconds | None]:
    """Times for the words between two anchors. `times` are the decoded words' and the anchors'."""
    if not words:
        return []
    known: list[Seconds | None] = [
        times[found.decoded[0] + 1] if found.decoded else None
        for found in match(words, decoded, language)
    ]
    if not fits(words, times[-1] - times[0]):
        return known
    for index, hint in enumerate(hints):
        time = known[index]
        if times[0] <= hint <= times[-1] and (time is None or abs(time - hint) > 2 * ROUGH_TIME):
            known[index] = hint
    places = [index for index, time in enumerate(known) if time is not None]
    values = [times[0], *(time for time in known if time is not None), times[-1]]
    return [*np.interp(range(len(words)), [-1, *places, len(words)], values).tolist()]
