"""Finding the quiet between two words, in which a clip can end or start."""

import itertools
from dataclasses import dataclass

import numpy as np

from asrconf.io.audio import RATE, Recording
from asrconf.transcript import Seconds, Span

FRAME: Seconds = 0.02
WIDTH = round(FRAME * RATE)
BLOCK: Seconds = 60.0
# Vowels show in the first band, and the fricatives that so often end a word in the second.
BANDS_HERTZ = ((100, 2500), (2500, 7500))
# A frame is quiet if it is this near the noise floor, but always if it is the first of these far
# below the speech around it, and never unless it is the second. So a breath is quiet.
ABOVE_FLOOR_DECIBELS, BELOW_SPEECH_DECIBELS = 10, (19, 12)
# A band that speech lifts by less than this, as above a telephone's, tells nothing.
USED_DECIBELS = 14
AROUND: Seconds = 3.0
# The silence inside a word, before a "t" or a "k", is shorter than this.
SHORTEST: Seconds = 0.14
# A word's sound may stop this long before or after its end, and begin this long before its start.
ENDS_EARLY, ENDS_LATE, BEGINS_EARLY = 0.25, 0.3, 0.4
# A clip keeps up to this much of a pause.
PADDING: Seconds = 0.25


@dataclass(frozen=True)
class Pause:
    """Where a clip can end after one word, and start before the next. None is nowhere."""

    end: Seconds | None = None
    start: Seconds | None = None
    quiet: Seconds = 0.0
    sound: Seconds = 0.0  # that belongs to neither word


class Loudness:
    """A channel's decibels, by frame and band."""

    def __init__(self, recording: Recording, channel: int | None) -> None:
        self.seconds = recording.seconds
        starts = np.arange(0, self.seconds, BLOCK)
        blocks = (recording.read(at, min(at + BLOCK, self.seconds), channel) for at in starts)
        self._levels = np.concatenate([*map(_levels, blocks)])

    def between(self, end: Seconds | None, start: Seconds | None) -> Pause:
        """The pause between a word's end and the next one's start. None is a recording's edge."""
        # Where two words' times touch, a brief silence may lie on either side of a short word.
        if end is not None and start is not None and start <= end:
            return Pause()
        first = 0.0 if end is None else max(end - ENDS_EARLY, 0.0)
        last = self.seconds if start is None else start
        # Each side is judged by its own speaker's loudness.
        after = self._quiet(first, min(last, first + AROUND), end) if end is not None else []
        before = self._quiet(max(first, last - AROUND), last, start) if start is not None else []
        # Nothing can be lost or let in where the recording itself ends or starts.
        stop = self.seconds if start is None and last - first < ENDS_EARLY + ENDS_LATE else None
        begin = 0.0 if end is None and last < BEGINS_EARLY else None
        if after and after[0][0] <= first + ENDS_EARLY + ENDS_LATE:
            stop = min(after[0][0] + PADDING, sum(after[0]) / 2)
        if before and before[-1][1] >= last - BEGINS_EARLY:
            begin = max(before[-1][1] - PADDING, sum(before[-1]) / 2, stop or 0.0)
        quiet = sum(b - a for a, b in after or before)
        return Pause(stop, begin, quiet, max(last - first - ENDS_EARLY - quiet, 0.0))

    def _quiet(self, start: Seconds, end: Seconds, word: Seconds) -> list[Span]:
        """The quiet runs in a span, beside the speech at the time `word`."""
        around = self._frames(word - AROUND, word + AROUND)
        if end - start < SHORTEST or not len(around):
            return []
        floor, speech = np.percentile(around, (5, 95), axis=0)
        deepest, least = BELOW_SPEECH_DECIBELS
        limits = np.clip(floor + ABOVE_FLOOR_DECIBELS, speech - deepest, speech - least)
        limits[1] = limits[1] if speech[1] - floor[1] >= USED_DECIBELS else np.inf
        is_quiet = (self._frames(start, end) < limits).all(1)
        edges = np.flatnonzero(np.diff(is_quiet, prepend=False, append=False))
        times = ((edges + round(start / FRAME)) * FRAME).tolist()
        runs = itertools.islice(itertools.pairwise(times), 0, None, 2)
        return [(first, last) for first, last in runs if last - first > SHORTEST - FRAME / 2]

    def _frames(self, start: Seconds, end: Seconds) -> np.ndarray:
        return self._levels[max(round(start / FRAME), 0) : max(round(end / FRAME), 0)]


def _levels(samples: np.ndarray) -> np.ndarray:
    frames = samples[: len(samples) // WIDTH * WIDTH].reshape(-1, WIDTH)
    power = np.abs(np.fft.rfft(frames * np.hanning(WIDTH).astype(np.float32))) ** 2
    bands = (power[:, round(low * FRAME) : round(high * FRAME)] for low, high in BANDS_HERTZ)
    return 10 * np.log10(np.stack([band.sum(1) for band in bands], axis=1) + 1e-10)
