"""Proposing corrections: where the scorers' own transcripts differ from the user's."""

import bisect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.models.base import Model
from asrconf.text.aligning import keys
from asrconf.text.disfluencies import is_filler
from asrconf.text.edits import edits, is_other_value
from asrconf.text.normalising import fold
from asrconf.text.spelling import spelling_key
from asrconf.transcript import Correction, ScoreName, Span, Word

LEAST_DOUBT = 1e-3
# The score that says whether a scorer itself wrote the correction.
DECODED = "decoded"


@dataclass(frozen=True)
class Proposal:
    """One scorer's words for the user's from `start` up to `end`."""

    start: int
    end: int
    words: Sequence[Word]
    letters: str  # alike for all spellings of them
    span: Span  # of those words, or if there are none, of the time between their neighbours


def propose_corrections(
    words: Sequence[str], decoded: Mapping[Model, Sequence[Word]], language: str
) -> list[Correction]:
    """Each correction that some scorer proposes, with every scorer's view of it."""
    proposals = {
        model.name: sorted(_proposals(words, _plain(transcript), language), key=_place)
        for model, transcript in decoded.items()
        if model.proposes_corrections
    }
    alike: dict[tuple[int, int, str], list[Proposal]] = {}
    for proposal in (each for own in proposals.values() for each in own):
        alike.setdefault((*_place(proposal), proposal.letters), []).append(proposal)
    corrections = []
    for _, group in sorted(alike.items()):
        first = group[0]
        scores = {
            str(ScoreName(name, measure)): round(value, 3)
            for name, own in proposals.items()
            for measure, value in _view(first, own).items()
        }
        start, end = (round(time, 3) for time in first.span)
        length = first.end - first.start
        corrections.append(Correction(start, end, _spelling(group), first.start, length, scores))
    return corrections


def _plain(transcript: Sequence[Word]) -> list[Word]:
    """A scorer's words with no punctuation, and no capital for merely opening a sentence."""
    words, opens_sentence = [], True
    for word in transcript:
        if bare := text.bare(word.text):
            spelling = bare.lower() if opens_sentence and bare[1:] == bare[1:].lower() else bare
            words.append(Word(spelling, word.start, word.end, word.confidence))
        opens_sentence = word.text.endswith((".", "?", "!"))
    return words


def _proposals(words: Sequence[str], decoded: Sequence[Word], language: str) -> Iterator[Proposal]:
    """A scorer's edits. Fillers take no part in them, but each that is left out is a gap."""
    fluent = [word for word in decoded if not is_filler(fold(word.text), language)]
    spoken = [index for index, word in enumerate(words) if word]
    yield from _edited(
        words, [i for i in spoken if not is_filler(words[i], language)], fluent, language
    )
    if len(fluent) < len(decoded):
        for each in _edited(words, spoken, decoded, language):
            are_fillers = all(is_filler(fold(word.text), language) for word in each.words)
            if each.start == each.end and are_fillers:
                yield each


def _edited(
    words: Sequence[str], indexes: Sequence[int], decoded: Sequence[Word], language: str
) -> Iterator[Proposal]:
    for edit in edits([words[i] for i in indexes], [word.text for word in decoded], language):
        ours, theirs = indexes[edit.ours], decoded[edit.theirs]
        tokens = " ".join(keys([word.text for word in theirs], language)).split()
        letters = "".join(spelling_key(token, language) for token in tokens)
        span = _span(decoded, edit.their_start, edit.their_end)
        if ours:
            yield Proposal(ours[0], ours[-1] + 1, theirs, letters, span)
        # Where the scorer has more words, some may be missing whether or not ours are right.
        texts = [words[index] for index in ours], [word.text for word in theirs]
        said = " ".join(keys(texts[0], language)).split()  # a figure is several words
        if len(theirs) > len(said) and not is_other_value(*texts, language):
            before = indexes[edit.start - 1] + 1 if edit.start else 0
            is_alike = Levenshtein.normalized_similarity("".join(said), letters) >= 0.5
            if not ours or len(theirs) > 2 * len(said) or not is_alike:
                yield Proposal(before, before, theirs, letters, span)


def _span(decoded: Sequence[Word], start: int, end: int) -> Span:
    if start < end:
        return decoded[start].start or 0.0, decoded[end - 1].end or 0.0
    if 0 < start < len(decoded):
        return decoded[start - 1].end or 0.0, decoded[start].start or 0.0
    return 0.0, 0.0


def _place(proposal: Proposal) -> tuple[int, int]:
    return proposal.start, proposal.end


def _view(proposal: Proposal, own: Sequence[Proposal]) -> dict[str, float]:
    """How far one scorer, whose own proposals these are, supports a proposal."""
    after = bisect.bisect_right(own, proposal.end, key=lambda each: each.start)
    near = [each for each in own[max(after - 6, 0) : after] if each.end >= proposal.start]

    def likeness(other: Proposal) -> tuple[float, bool]:
        similarity = Levenshtein.normalized_similarity(proposal.letters, other.letters)
        return similarity, _place(other) == _place(proposal)

    nearest = max(near, key=likeness, default=None)
    doubts = [
        max(1 - (w.confidence or 0.0), LEAST_DOUBT) for w in (nearest.words if nearest else ())
    ]
    return {
        DECODED: float(nearest is not None and likeness(nearest) == (1, True)),
        "same-letters": likeness(nearest)[0] if nearest else 0.0,
        "differs": float(nearest is not None),
        "conviction": -math.log(max(doubts, default=1.0)),
        "mean-conviction": -math.log(sum(doubts) / len(doubts)) if doubts else 0.0,
    }


def _spelling(group: Sequence[Proposal]) -> str:
    """The best of the scorers' spellings: with capitals, and with no digits."""
    lines = [text.join([word.text for word in each.words])[0] for each in group]
    return max(lines, key=lambda line: (not any(map(str.isdigit, line)), line != line.lower()))
