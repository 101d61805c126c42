"""A calibrator's input features: each word's scores, its neighbours' and its spelling."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from asrconf import text
from asrconf.text import lexicon
from asrconf.text.disfluencies import is_filler, is_restarted
from asrconf.text.normalising import fold, readings
from asrconf.transcript import ENGINE_CONFIDENCE, ScoreName, Word

# Words on each side that show how hard the audio is, and how good the transcript.
CONTEXT = 6
DISFLUENCY_FEATURES = 4


def feature_count(names: Sequence[str]) -> int:
    return 4 * len(names) + 5


def score_columns(index: int, names: Sequence[str]) -> slice:
    """The features that come from one score: the word's, its two neighbours' and their mean."""
    return slice(index, 4 * len(names), len(names))


def features(
    words: Sequence[Word], names: Sequence[str], language: str, priors: Mapping[str, float] | None
) -> np.ndarray:
    """[words, features], with NaN in the rows of words that are invented or lack a score."""
    table = _table(words, names, language)
    if priors is None:
        return table
    return np.column_stack([table, [priors.get(prior_key(word), 0.0) for word in words]])


def fluent_features(words: Sequence[Word], names: Sequence[str], language: str) -> np.ndarray:
    """The features of version 2, in which a filler is no word's neighbour."""
    tokens = [fold(text.bare(word.text)) for word in words]
    fillers = np.array([is_filler(token, language) for token in tokens])
    table = _table(words, names, language)
    if (fluent := [*itertools.compress(words, ~fillers)]) and fillers.any():
        table[~fillers] = _table(fluent, names, language)
    spoken = np.flatnonzero(~fillers & [bool(word.scores) for word in words])
    restarted = np.zeros(len(words), bool)
    said = [tokens[index] for index in spoken]
    restarted[spoken] = [is_restarted(said, index) for index in range(len(said))]
    return np.column_stack([table, fillers, restarted, _beside(fillers), _beside(restarted)])


def _beside(marked: np.ndarray) -> np.ndarray:
    padded = np.pad(marked, 1)
    return padded[:-2] | padded[2:]


def _table(words: Sequence[Word], names: Sequence[str], language: str) -> np.ndarray:
    raw = np.array([[word.scores.get(name, np.nan) for name in names] for word in words])
    complete = ~np.isnan(raw).any(1) & [not word.invented for word in words]
    own = np.column_stack([rescale(n, raw[complete, i]) for i, n in enumerate(names)])
    spelling = [
        _spelling(word, language) for word, kept in zip(words, complete, strict=True) if kept
    ]
    table = np.full((len(words), feature_count(names)), np.nan)
    if not len(own):
        return table
    place = np.arange(len(own))
    first, last = np.maximum(place - CONTEXT, 0), np.minimum(place + CONTEXT + 1, len(own))
    totals = np.vstack([np.zeros(len(names)), own.cumsum(0)])
    around = (totals[last] - totals[first]) / (last - first)[:, None]
    before, after = np.vstack([around[:1], own[:-1]]), np.vstack([own[1:], around[-1:]])
    edges = [place == 0, place == len(own) - 1]
    table[complete] = np.column_stack([own, before, after, around, spelling, *edges])
    return table


def prior_key(word: Word) -> str:
    return text.bare(word.text) or word.text


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def rescale(name: str, values: np.ndarray) -> np.ndarray:
    """Put a score on a scale on which equal steps matter about equally."""
    measure = ScoreName.parse(name).measure
    if name == ENGINE_CONFIDENCE:
        # Engines round to two places and are too sure of the ends.
        clipped = values.clip(0.01, 0.995)
        return np.log(clipped / (1 - clipped))
    if measure in ("posterior", "entropy", "duration"):
        return np.log(np.abs(values) + 1e-3)
    if measure.startswith("regret"):
        return np.log(0.1 - values.clip(max=0))
    if measure in ("agreement", "same-letters", "same-sound"):
        return (values + (values == 1)) / 2
    return np.arcsinh(values / 2)


def _spelling(word: Word, language: str) -> tuple[float, float, float]:
    bare = text.bare(word.text)
    letters = len("".join(readings(bare, language)[0]))
    zipf_frequency = lexicon.zipf_frequency(bare, language)
    return np.log1p(letters), zipf_frequency, zipf_frequency == 0
