"""Whether gaps and proposed corrections are right, by the alignment with a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from asrconf import text
from asrconf.evaluation.labels import Alignment, Labelled, align
from asrconf.text.disfluencies import is_filler
from asrconf.text.normalising import fold
from asrconf.transcript import Correction

# Among wrong words, an alignment may put a dropped one anywhere.
MOST_WRONG_BETWEEN = 3
# A correction is judged with this many words on each side.
CONTEXT = 15
# A long correction is still right with this share of its words wrong.
TOLERATED = 0.2


@dataclass(frozen=True)
class GapCounts:
    reported: int = 0
    right: int = 0  # of those
    dropped: int = 0  # words
    found: int = 0  # of those words, the ones at a gap

    @property
    def precision(self) -> float | None:
        return self.right / self.reported if self.reported else None

    @property
    def recall(self) -> float | None:
        return self.found / self.dropped if self.dropped else None


def count_gaps(labelled: Labelled) -> GapCounts:
    """Judge the reported gaps against the words that the transcripts dropped."""
    gaps = right = 0
    found: dict[tuple[int, int], int] = {}
    for utterance, (alignment, first) in zip(labelled.utterances, labelled.alignments, strict=True):
        for gap in utterance.gaps:
            gaps += 1
            right += is_gap(alignment, first + gap.before, gap.heard)
            for place in _around(alignment, first + gap.before):
                found[id(alignment), place] = len(_dropped(alignment, place))
    return GapCounts(gaps, right, labelled.counts["delete"], sum(found.values()))


def is_gap(alignment: Alignment, before: int, heard: str) -> bool:
    """Whether words were dropped at about this place. Fillers count only for a gap of fillers."""
    places = _around(alignment, before)
    if all(is_filler(fold(word), alignment.language) for word in text.split(heard)):
        return any(place in alignment.dropped for place in places)
    return any(_dropped(alignment, place) for place in places)


def is_right_correction(alignment: Alignment, first: int, correction: Correction) -> bool:
    """Whether a correction leaves fewer errors, and writes what was said."""
    start = first + correction.before
    end = start + correction.length
    low, high = max(start - CONTEXT, 0), min(end + CONTEXT, len(alignment.words))
    reference = [
        token
        for index in range(low, high + 1)
        for side in (alignment.dropped, alignment.said)[: 1 + (index < high)]
        for token in side.get(index, ())
    ]
    written, words = text.split(correction.text), alignment.words
    rule = replace(alignment.rule, ignore_digits=False)
    old, new = (
        align([*words[low:start], *middle, *words[end:high]], reference, alignment.language, rule)
        for middle in (words[start:end], written)
    )
    wrong = sum(map(bool, new.wrong[start - low :][: len(written)]))
    return _errors(new) < _errors(old) and wrong <= TOLERATED * len(written)


def _errors(alignment: Alignment) -> int:
    return alignment.counts.total() - alignment.counts["equal"]


def _around(alignment: Alignment, before: int) -> range:
    """The places from which no more than a few wrong words, and one right one, part this."""

    def reach(verdicts: Sequence[bool | None]) -> int:
        return next((n for n, wrong in enumerate(verdicts) if wrong is False), len(verdicts)) + 1

    earlier = alignment.wrong[max(before - MOST_WRONG_BETWEEN, 0) : before][::-1]
    later = alignment.wrong[before : before + MOST_WRONG_BETWEEN]
    return range(before - reach(earlier), before + reach(later) + 1)


def _dropped(alignment: Alignment, place: int) -> list[str]:
    """The dropped tokens that count as errors."""
    tokens, language = alignment.dropped.get(place, []), alignment.language
    return [each for each in tokens if not (alignment.rule.lenient and is_filler(each, language))]
