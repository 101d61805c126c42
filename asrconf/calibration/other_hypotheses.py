"""What other transcripts of the same audio say of each word."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from asrconf import text
from asrconf.calibration.stages import Features, confidence_feature
from asrconf.scoring.alternatives import MOST_SHOWN
from asrconf.scoring.redaction import conceal
from asrconf.text.edits import edits
from asrconf.text.normalising import fold
from asrconf.transcript import Utterance, Word

# The numbers of other transcripts that have a word and that lack it, and the confidence of the
# likeliest words that one has in its place.
SCORES = AGREEING, DIFFERING, RIVAL = "also:agreeing", "also:differing", "also:confidence"
FEATURES = (
    *("confidence", "confidence-if-differing", "agreeing", "differing", "any-differing"),
    *("share-differing", "rival-confidence", "no-rival"),
)
LONGEST_ALTERNATIVE = 3  # in words


def add_hypotheses(utterance: Utterance, others: Sequence[Utterance]) -> Utterance:
    """Give the words scores and alternatives from other transcripts, which have confidences."""
    rivals: dict[int, list[Word]] = {}
    for other in others:
        for index, rival in differing(utterance, other):
            rivals.setdefault(index, []).append(rival)
    words = [
        _with_rivals(word, rivals.get(index, []), len(others)) if word.scores else word
        for index, word in enumerate(utterance.words or ())
    ]
    return conceal(replace(utterance, words=tuple(words)))


def differing(utterance: Utterance, other: Utterance) -> Iterator[tuple[int, Word]]:
    """The index of each word that the other lacks, and what it has there, as one word."""
    (indexes, ours), (their_indexes, theirs) = _spoken(utterance), _spoken(other)
    for edit in edits(ours, theirs, utterance.language or "en"):
        words = [(other.words or ())[index] for index in their_indexes[edit.theirs]]
        least = min((word.confidence or 0.0 for word in words), default=0.0)
        rival = Word(text.join(theirs[edit.theirs])[0], confidence=least)
        yield from ((index, rival) for index in indexes[edit.ours])


def hypothesis_features(words: Sequence[Word]) -> Features:
    """The features of the words that have a confidence and `SCORES`."""
    agreeing, differing_, rival = (
        np.array([word.scores.get(name, np.nan) for word in words]) for name in SCORES
    )
    own, differs = confidence_feature(words), differing_ > 0
    columns = [own, own * differs, np.log1p(agreeing), np.log1p(differing_), differs]
    columns += [differing_ / np.maximum(agreeing + differing_, 1), rival, differs & (rival == 0)]
    return dict(zip(FEATURES, columns, strict=True))


def _spoken(utterance: Utterance) -> tuple[list[int], list[str]]:
    speech = text.speech([word.text for word in utterance.words or ()])
    return [index for index, word in enumerate(speech) if word], [word for word in speech if word]


def _with_rivals(word: Word, rivals: Sequence[Word], others: int) -> Word:
    ranked = sorted(rivals, key=lambda rival: -(rival.confidence or 0.0))
    best = (ranked[0].confidence or 0.0) if ranked else 0.0
    scores = {AGREEING: float(others - len(rivals)), DIFFERING: float(len(rivals)), RIVAL: best}
    offered = [each for each in ranked if 0 < len(each.text.split()) <= LONGEST_ALTERNATIVE]
    likely = [each.text for each in offered if (each.confidence or 0.0) > 0.5]
    spellings: dict[str, str] = {}
    for each in [*likely, *word.alternatives[:1], *(r.text for r in offered), *word.alternatives]:
        spellings.setdefault(fold(each), each)
    alternatives = tuple(spellings.values())[:MOST_SHOWN]
    return replace(word, scores={**word.scores, **scores}, alternatives=alternatives)
