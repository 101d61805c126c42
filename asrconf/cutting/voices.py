"""Listening for cross-talk that spoiled no word, and for changes of speaker that no name shows."""

import bisect
import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from asrconf.cutting.timeline import OVERLAP, Token
from asrconf.io.audio import Recording
from asrconf.models.base import OVERLAP_WINDOW
from asrconf.models.parakeet import overlap
from asrconf.parallel import parallel_map
from asrconf.text.restyling import ends_sentence
from asrconf.transcript import Seconds, Span

# A voice is told from another only within a window, so those must share some time.
SHARED: Seconds = 2.0
# Anything shorter is the model's flicker. One voice in a ringing room also makes it waver, so what
# is brief counts only if an overlap is this sure, or a turn starts where the words allow one.
SHORTEST_OVERLAP, SHORTEST_TURN = 0.1, 0.3
BRIEF_OVERLAP, BRIEF_TURN, SURE = 0.5, 1.0, 0.85
NEAR: Seconds = 0.15

Classifier = Callable[[np.ndarray], np.ndarray]


def mark(tokens: Sequence[Token], recording: Recording, channel: int | None) -> None:
    """Bar the tokens under cross-talk, and mark those at which another speaker starts."""
    spoken = [token for token in tokens if token.word]
    for before, after in itertools.pairwise(spoken):
        after.follows_other_voice = before.line.speaker != after.line.speaker
        if after.line is not before.line and after.start < before.end - NEAR:
            before.obstacle, after.obstacle = before.obstacle or OVERLAP, after.obstacle or OVERLAP
    # It came with the scorer, so there is nothing to download.
    if not spoken or not (classify := overlap.classifier(False)):
        return
    is_named = all(token.line.speaker for token in spoken)
    step, starts = OVERLAP_WINDOW - SHARED * (not is_named), [token.start for token in spoken]

    def listen(start: Seconds) -> tuple[Seconds, np.ndarray]:
        end = min(start + OVERLAP_WINDOW, recording.seconds)
        return start, classify(recording.read(start, end, channel))

    usable = (token.start for token in spoken if not token.obstacle)
    windows = sorted({time // step * step for time in usable if time < recording.seconds})
    for start, classes in parallel_map(listen, windows):
        chances = classes[:, overlap.PAIRS].sum(1)
        sure = [span for span, _ in _runs(chances >= SURE, start, 0.0)]
        for (first, last), _ in _runs(chances >= 0.5, start, SHORTEST_OVERLAP):
            if last - first < BRIEF_OVERLAP and not any(first <= at < last for at, _ in sure):
                continue
            at = max(bisect.bisect(starts, first - NEAR) - 1, 0)
            for token in spoken[at : bisect.bisect(starts, last + NEAR)]:
                if token.end > first - NEAR:
                    token.obstacle = token.obstacle or OVERLAP
        for turns in () if is_named else _changes(classes, start):
            _mark_change(spoken, starts, *turns)


def _runs(labels: np.ndarray, start: Seconds, shortest: Seconds) -> Iterator[tuple[Span, int]]:
    """The spans of a window in which a label other than 0 holds for long enough."""
    frame, at = OVERLAP_WINDOW / len(labels), 0
    for label, run in itertools.groupby(labels.tolist()):
        first, at = at, at + len([*run])
        if label and (at - first) * frame >= shortest:
            yield (start + first * frame, start + at * frame), label


def _changes(classes: np.ndarray, start: Seconds) -> Iterator[tuple[Span, Span]]:
    """Each turn that is followed by another speaker's, with that one."""
    labels = classes[:, : overlap.SPEAKERS.stop].argmax(1)
    for (before, one), (after, other) in itertools.pairwise(_runs(labels, start, SHORTEST_TURN)):
        if one != other:
            yield before, after


def _mark_change(
    spoken: Sequence[Token], starts: Sequence[Seconds], one: Span, other: Span
) -> None:
    """Put a change of speaker before each word that starts between two turns, or else the next."""
    first = max(bisect.bisect(starts, one[1] - NEAR), 1)
    last = max(bisect.bisect(starts, other[0] + NEAR), first + 1)
    is_brief = min(end - start for start, end in (one, other)) < BRIEF_TURN
    for before, after in itertools.pairwise(spoken[first - 1 : last]):
        is_apart = after.start > before.end or after.line is not before.line
        if not is_brief or is_apart or (before.word and ends_sentence(before.word.text)):
            after.follows_other_voice = True
