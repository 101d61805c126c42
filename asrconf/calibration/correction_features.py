"""The features of a proposed correction: the scorers' views, and the words in and around it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.calibration.features import views_of
from asrconf.calibration.network import log_odds
from asrconf.calibration.stages import Features
from asrconf.scoring.corrections import DECODED
from asrconf.text import lexicon
from asrconf.text.disfluencies import LONGEST_REPEAT, is_disfluent, is_filler
from asrconf.text.normalising import flatten, normalise
from asrconf.text.spelling import sound_key
from asrconf.transcript import Correction, ScoreName, Utterance, Word

# For each scorer: the regret of the replaced words, and of the edges on each side of them.
REGRETS = {"replaced": "regret", "before": "regret-after", "after": "regret-before"}
OWN_FEATURES = (
    *("least-confidence", "most-confidence", "confidence-before", "confidence-after", "error-rate"),
    *(
        "inserts",
        "deletes",
        "old-words",
        "new-words",
        "lengthens",
        "old-frequency",
        "new-frequency",
    ),
    *("real-words", "new-letters", "same-letters", "same-sound", "tidying", "fillers", "at-edge"),
)


def feature_names(scores: Sequence[str]) -> list[str]:
    """The names of a correction's features, given the names of its scores."""
    regrets = [
        f"{view} {replace(scorer, measure=measure)}"
        for scorer in _scorers(scores)
        for view, measure in REGRETS.items()
    ]
    return [*views_of(scores, ["own"]), *regrets, *OWN_FEATURES]


def is_proposed(correction: Correction, names: Sequence[str]) -> bool:
    """Whether a correction has these scores, and one of their scorers wrote it."""
    scores = correction.scores
    return scores.keys() >= set(names) and any(scores[str(name)] for name in _scorers(names))


def is_tidying(utterance: Utterance, correction: Correction) -> bool:
    """Whether a correction only puts back a filler, a repeat or a false start."""
    words, language, place = utterance.words or (), utterance.language or "en", correction.before
    before, after = (
        [token for token in _tokens(side, language) if not is_filler(token, language)]
        for side in (
            words[max(place - LONGEST_REPEAT, 0) : place],
            words[place : place + LONGEST_REPEAT],
        )
    )
    written = _written(correction, language)
    return not correction.length and is_disfluent(written, before, after, language)


def correction_features(
    utterance: Utterance, correction: Correction, names: Sequence[str], error_rate: float
) -> Features:
    """The words need their confidences. `error_rate` is the share wrong in their recording."""
    words, language = utterance.words or (), utterance.language or "en"
    end = correction.before + correction.length
    replaced = [word for word in words[correction.before : end] if word.scores]
    before = [w for w in words[max(correction.before - 3, 0) : correction.before] if w.scores][-1:]
    after = [word for word in words[end : end + 3] if word.scores][:1]
    old, new = _tokens(replaced, language), _written(correction, language)
    regrets = [
        _regret(some, replace(scorer, measure=measure))
        for scorer in _scorers(names)
        for some, measure in zip((replaced, before, after), REGRETS.values(), strict=True)
    ]
    odds = _log_odds(replaced)
    values = [
        *(correction.scores[name] for name in names),
        *regrets,
        *(min(odds), max(odds), *_log_odds(before), *_log_odds(after)),
        log_odds(error_rate),
        *(not old, not new, math.log1p(len(old)), math.log1p(len(new)), len(new) > len(old)),
        *(_rarest(old, language), _rarest(new, language)),
        all(lexicon.is_word(token, language) for token in new),
        math.log1p(len("".join(new))),
        Levenshtein.normalized_similarity("".join(old), "".join(new)),
        [*map(sound_key, old)] == [*map(sound_key, new)],
        is_tidying(utterance, correction),
        bool(new) and all(is_filler(token, language) for token in new),
        not before or not after,
    ]
    return dict(zip(feature_names(names), values, strict=True))


def _scorers(names: Sequence[str]) -> list[ScoreName]:
    return [name for name in map(ScoreName.parse, names) if name.measure == DECODED]


def _tokens(words: Sequence[Word], language: str) -> list[str]:
    return flatten(normalise([word.text for word in words if word.scores], language))[0]


def _written(correction: Correction, language: str) -> list[str]:
    return flatten(normalise(text.split(correction.text), language))[0]


def _regret(words: Sequence[Word], name: ScoreName) -> float:
    return math.log1p(-min(sum(word.scores.get(str(name), 0.0) for word in words), 0))


def _log_odds(words: Sequence[Word]) -> list[float]:
    known = np.clip([w.confidence for w in words if w.confidence is not None], 1e-3, 1 - 1e-3)
    return [*map(log_odds, known)] or [0.0]


def _rarest(tokens: Sequence[str], language: str) -> float:
    return min((lexicon.zipf_frequency(token, language) for token in tokens), default=5.0)
