"""Where the words of a line are spoken, as far as the scorers heard them."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from asrconf.transcript import ScoreName, Seconds, Span, Utterance, Word, recording_key

# A word was heard if a scorer wrote it too, or if it has this confidence.
HEARD = 0.8
# A line is found if this share of its words was heard. With fewer words, it may be another's "yes".
FOUND_SHARE, SURE_WORDS = 0.5, 3
# A word that was not heard is taken to last this long.
WORD: Seconds = 0.25
# A few words that lie this far from the rest of their line were matched to other speech.
STRAY: Seconds = 2.5
STRAY_WORDS = 2
# Speech that a line leaves out leads up to it if the pause between them is shorter than this.
PAUSE: Seconds = 0.7


@dataclass(frozen=True)
class Speech:
    """When a line is spoken, with any words that it leaves out at its start."""

    start: Seconds
    end: Seconds
    earliest: Seconds  # with those that the line before it leaves out, which may be its own
    words: int  # that were heard
    is_start_heard: bool
    is_end_heard: bool


def by_recording(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    """Each run of utterances that are of one recording."""
    return ([*lines] for _, lines in itertools.groupby(utterances, recording_key))


def span_of(word: Word) -> Span:
    """Where the scorer found a word, whatever times its transcript gave it."""
    return word.aligned or (word.start or 0.0, word.end or 0.0)


def is_placed(word: Word) -> bool:
    """Whether a word was forced into some speech, rightly or not."""
    return bool(word.scores) and not word.invented and word.start is not None


def is_heard(word: Word) -> bool:
    if not is_placed(word) or word.unchecked:
        return False
    return (word.confidence or 0.0) >= HEARD or is_agreed(word)


def is_agreed(word: Word) -> bool:
    """Whether a scorer's own transcript has the word too."""
    scores = word.scores.items()
    return any(value == 1 and ScoreName.parse(key).measure == "agreement" for key, value in scores)


def spoken_words(line: Utterance) -> list[Word]:
    return [word for word in line.words or () if word.scores or word.unchecked]


def find(lines: Sequence[Utterance]) -> list[Speech | None]:
    """When each of a recording's lines is spoken, or None if too little of it was heard."""
    left_out = [*map(_left_out, lines)]
    anyones = sorted(span for own in left_out for span in own)
    return [_find(spoken_words(u), own, anyones) for u, own in zip(lines, left_out, strict=True)]


def _left_out(line: Utterance) -> list[Span]:
    """The end and the start of each stretch of speech that a line lacks, in order."""
    inserted = [(each.end, each.start) for each in line.corrections if not each.length]
    return sorted(inserted + [(gap.end, gap.start) for gap in (*line.gaps, *line.omissions)])


def _find(words: Sequence[Word], own: Sequence[Span], anyones: Sequence[Span]) -> Speech | None:
    heard = _without_strays([i for i, word in enumerate(words) if is_heard(word)], words)
    if not heard or len(heard) < min(FOUND_SHARE * len(words), 2 * SURE_WORDS):
        return None
    first, last = span_of(words[heard[0]])[0], span_of(words[heard[-1]])[1]
    start, unheard = max(first - WORD * heard[0], 0.0), len(words) - 1 - heard[-1]
    earliest, own_start = (min(start, _leading_up(spans, first)) for spans in (anyones, own))
    # More than a few words are the end of a passage that has no subtitles.
    start = own_start if start - own_start < STRAY else start
    return Speech(start, last + WORD * unheard, earliest, len(heard), not heard[0], not unheard)


def _leading_up(left_out: Sequence[Span], time: Seconds) -> Seconds:
    """The start of the speech that is left out just before a time."""
    for index in reversed(range(bisect.bisect(left_out, (time + WORD,)))):
        if left_out[index][0] < time - PAUSE:
            break
        time = min(time, left_out[index][1])
    return time


def _without_strays(heard: list[int], words: Sequence[Word]) -> list[int]:
    """Drop the words at either end that lie far from the rest, as beside an inserted scene."""
    spans = [span_of(words[index]) for index in heard]
    breaks = [at for at in range(1, len(heard)) if spans[at][0] - spans[at - 1][1] > STRAY]
    first = max((at for at in breaks if at <= STRAY_WORDS < len(heard) - at), default=0)
    last = min((at for at in breaks if len(heard) - at <= STRAY_WORDS < at), default=len(heard))
    return heard[first:last]
