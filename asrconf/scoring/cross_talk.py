"""Marking the words that cannot be made out because two people talk at once."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from asrconf.models.base import OVERLAP_WINDOW
from asrconf.parallel import parallel_map
from asrconf.scoring.channels import Track
from asrconf.transcript import CROSS_TALK, LOOP, Correction, Gap, ScoreName, Seconds, Span, Word

# A word was not heard as it is written if it or its edges lose this much to the scorer's own.
DOUBTFUL_REGRET = -2.5
# A word was made out if a scorer is this sure of another that shares this much of its letters.
SURE_CONVICTION, SAME_LETTERS = -2.5, 0.35
# Overlapping speech blurs the words this near to it.
NEAR: Seconds = 0.3
OVERLAPPING = 0.5
# A turn that was not heard may have been spoken this far from where it is written, and needs this
# much overlap for each of its words.
REACH: Seconds = 10.0
FOR_WORD: Seconds = 0.1
STEP: Seconds = 0.8 * OVERLAP_WINDOW


class CrossTalk:
    """Finds overlapping speech in a track, listening only where it is asked to."""

    def __init__(
        self, detect: Callable[[np.ndarray], np.ndarray], track: Track, span: Span
    ) -> None:
        """`detect` gives the probability of overlap in each frame of a window."""
        self._detect, self._track, self._span = detect, track, span
        self._windows: dict[int, np.ndarray] = {}

    def mark(self, words: Sequence[Word], sentences: Sequence[int]) -> list[Word]:
        """Mark the timed words that were not heard as written, where speech overlaps.

        `sentences` holds the index of each sentence's first word.
        """
        is_doubted = [_is_doubted(word) and not _is_made_out(word) for word in words]
        near = {i: _around(words[i], words[i], NEAR) for i, doubt in enumerate(is_doubted) if doubt}
        ranges = itertools.starmap(range, itertools.pairwise([*sentences, len(words)]))
        lost = [each for each in ranges if 2 * sum(is_doubted[i] for i in each) > len(each)]
        wide = [_around(words[each[0]], words[each[-1]], REACH) for each in lost]
        self._listen([*near.values(), *wide])
        marked = {index for index, span in near.items() if self.seconds(span)}
        for sentence, span in zip(lost, wide, strict=True):
            if self.seconds(span) >= FOR_WORD * (len(sentence) + 2):
                # Forced in where it was not spoken, it also spoils a word on each side.
                marked |= near.keys() & range(sentence.start - 1, sentence.stop + 1)
        return [
            replace(word, unchecked=CROSS_TALK, invented=None) if index in marked else word
            for index, word in enumerate(words)
        ]

    def explains(self, missing: Gap | Correction, words: Sequence[Word]) -> bool:
        """Whether missing speech may be what some unchecked words nearby stand for."""
        times = (word.start or 0.0 for word in words if word.unchecked)
        if not any(missing.start - REACH <= time <= missing.end + REACH for time in times):
            return False
        self._listen([span := (missing.start - NEAR, missing.end + NEAR)])
        return self.seconds(span) > 0

    def seconds(self, span: Span) -> Seconds:
        """How long speech overlaps within a span that has been listened to."""
        total = 0.0
        for number in self._numbers(span):
            frames = self._windows[number]
            frame = OVERLAP_WINDOW / len(frames)
            times = self._start(number) + frame * (np.arange(len(frames)) + 0.5)
            is_own = (times - self._span[0]) // STEP == number
            is_inside = is_own & (span[0] <= times) & (times <= span[1])
            total += frame * (frames[is_inside] >= OVERLAPPING).sum()
        return total

    def _listen(self, spans: Sequence[Span]) -> None:
        def detect(number: int) -> np.ndarray:
            start = self._start(number)
            return self._detect(self._track.read(start, min(start + OVERLAP_WINDOW, self._span[1])))

        new = sorted({n for span in spans for n in self._numbers(span)} - self._windows.keys())
        self._windows |= zip(new, parallel_map(detect, new), strict=True)

    def _numbers(self, span: Span) -> range:
        first, last = (np.clip(time, *self._span) - self._span[0] for time in span)
        return range(int(first // STEP), int(last // STEP) + 1)

    def _start(self, number: int) -> Seconds:
        """Where a window starts. It has some context before and after the step that it judges."""
        start = self._span[0] + number * STEP - (OVERLAP_WINDOW - STEP) / 2
        return max(min(start, self._span[1] - OVERLAP_WINDOW), self._span[0])


def _is_doubted(word: Word) -> bool:
    if word.invented:
        return word.invented != LOOP
    scores = ((ScoreName.parse(name).measure, value) for name, value in word.scores.items())
    return any(
        value < 1 if measure == "agreement" else value < DOUBTFUL_REGRET
        for measure, value in scores
        if measure == "agreement" or measure.startswith("regret")
    )


def _is_made_out(word: Word) -> bool:
    """Whether a scorer clearly heard a near miss of a word, such as "don't" for "do"."""
    names = (name for name in map(ScoreName.parse, word.scores) if name.measure == "conviction")
    return any(
        word.scores[str(name)] <= SURE_CONVICTION
        and word.scores.get(str(replace(name, measure="same-letters")), 0.0) >= SAME_LETTERS
        for name in names
    )


def _around(first: Word, last: Word, margin: Seconds) -> Span:
    return (first.start or 0.0) - margin, (last.end or 0.0) + margin
