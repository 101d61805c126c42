"""A transcript that covers part of its recording, runs past it, or has turns out of order."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import replace

from asrconf import text
from asrconf.io.formats import clock
from asrconf.scoring.segmenting import fits
from asrconf.transcript import OUTSIDE, UNHEARD, Correction, Gap, Seconds, Utterance, Word

# Less text than this before or after the audio is invented.
FEWEST_WORDS = 15
# Less speech than this before or after a transcript is a gap in it.
FEWEST_HEARD = 10
SHORTEST: Seconds = 4.0

log = logging.getLogger(__name__)


def trimmed(scored: Utterance, name: str) -> Utterance:
    """Leave unjudged the speech beyond a transcript's ends, and the text beyond the audio's."""
    words = [*(scored.words or ())]
    spoken = [index for index, word in enumerate(words) if word.scores]
    heard = [index for index in spoken if not words[index].invented]
    if len(heard) < FEWEST_WORDS // 2:
        return scored
    first, last = words[heard[0]].start or 0.0, words[heard[-1]].end or 0.0
    start, end = scored.start or 0.0, scored.end or 0.0
    sides = [
        ([i for i in spoken if i < heard[0]], first - start, "before the recording starts"),
        ([i for i in spoken if i > heard[-1]], end - last, f"after its end at {clock.spell(end)}"),
    ]
    for run, seconds, place in sides:
        is_unheard = all(words[index].invented == UNHEARD for index in run)
        if len(run) >= FEWEST_WORDS and is_unheard and not fits(_texts(words, run), 2 * seconds):
            log.warning("%s: %d words lie %s, and were not checked", name, len(run), place)
            for index in run:
                words[index] = _outside(words[index])
    missing: list[Gap | Correction] = [*scored.gaps, *scored.corrections]
    beyond = [each for each in missing if _is_long(each) and not _is_inside(each, spoken)]
    if not beyond:
        return replace(scored, words=tuple(words))
    log.warning(
        "%s: the transcript covers %s to %s of a recording of %s; the rest was not counted",
        *(name, clock.spell(first), clock.spell(last), clock.spell(end)),
    )

    def is_covered(each: Gap | Correction) -> bool:
        return not any(each.start < b.end and b.start < each.end for b in beyond)

    return replace(
        scored,
        words=tuple(words),
        gaps=tuple(filter(is_covered, scored.gaps)),
        corrections=tuple(filter(is_covered, scored.corrections)),
    )


def warn_of_order(lines: Sequence[Utterance], name: str) -> None:
    """Say so if a line with no times of its own is spoken wholly before the line above it."""
    heard = ([w for w in each.words or () if w.scores and not w.invented] for each in lines)
    spans = [(own[0].start or 0.0, own[-1].end or 0.0) for own in heard if len(own) > 2]
    swapped = [(a[0], b[0]) for a, b in itertools.pairwise(spans) if b[1] <= a[0]]
    if swapped:
        times = (clock.spell(time) for time in swapped[0])
        more = f", and so in {len(swapped) - 1} more places" * (len(swapped) > 1)
        log.warning("%s: the turn at %s is written before the one at %s%s", name, *times, more)


def _texts(words: Sequence[Word], indexes: Sequence[int]) -> list[str]:
    return [words[index].text for index in indexes]


def _outside(word: Word) -> Word:
    return Word(word.text, word.start, word.end, unchecked=OUTSIDE)


def _is_long(missing: Gap | Correction) -> bool:
    heard = missing.heard if isinstance(missing, Gap) else missing.text
    return missing.end - missing.start >= SHORTEST and len(text.split(heard)) >= FEWEST_HEARD


def _is_inside(missing: Gap | Correction, spoken: Sequence[int]) -> bool:
    # A misheard word at the transcript's end moves the place a little.
    return spoken[2] < missing.before <= spoken[-3]
