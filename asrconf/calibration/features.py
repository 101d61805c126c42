"""The features of a calibrator's first step: a word's scores, its neighbours' and its spelling."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from asrconf import text
from asrconf.calibration.stages import Features, Stage, confidence_feature
from asrconf.text import figures, lexicon
from asrconf.text.disfluencies import is_filler, is_restarted
from asrconf.text.negations import is_negation
from asrconf.text.normalising import fold, readings
from asrconf.transcript import ENGINE_CONFIDENCE, ScoreName, Word

# Words on each side that show how hard the audio is, and how good the transcript.
CONTEXT = 6
VIEWS = ("own", "before", "after", "around")
SPELLING = ("letters", "frequency", "unknown")
KINDS = ("figure", "number", "negation", "other-figure")
EDGES = ("first", "last")
DISFLUENCY = ("filler", "restarted", "beside-filler", "beside-restarted")


def views_of(scores: Sequence[str], views: Sequence[str] = VIEWS) -> list[str]:
    """The names of the features that come from some scores."""
    return [f"{view} {score}" for view in views for score in scores]


def score_features(words: Sequence[Word], language: str, stage: Stage) -> Features:
    """The features that a stage can choose from. A word that lacks one of its scores has none."""
    if not stage.scores:
        return {"invented": [1 if word.invented else np.nan for word in words]}
    tokens = [fold(text.bare(word.text)) for word in words]
    fillers = np.array([stage.skips_fillers and is_filler(token, language) for token in tokens])
    # The scores of these words say nothing of their neighbours.
    skipped = fillers | [bool(word.unchecked) for word in words]
    table = _table(words, stage.scores, language)
    if skipped.any() and not skipped.all():
        table[~skipped] = _table([*itertools.compress(words, ~skipped)], stage.scores, language)
    spoken = np.flatnonzero(~fillers & [bool(word.scores) for word in words])
    restarted = np.zeros(len(words), bool)
    said = [tokens[index] for index in spoken]
    restarted[spoken] = [is_restarted(said, index) for index in range(len(said))]
    names = [*views_of(stage.scores), *SPELLING, *KINDS, *EDGES, *DISFLUENCY, "prior"]
    priors = [stage.priors.get(prior_key(word), 0.0) for word in words]
    columns = [*table.T, fillers, restarted, _beside(fillers), _beside(restarted), priors]
    return dict(zip(names, columns, strict=True))


def cross_talk_features(words: Sequence[Word]) -> Features:
    return {"unchecked-confidence": confidence_feature(words, lambda word: word.unchecked)}


def _beside(marked: np.ndarray) -> np.ndarray:
    padded = np.pad(marked, 1)
    return padded[:-2] | padded[2:]


def _table(words: Sequence[Word], names: Sequence[str], language: str) -> np.ndarray:
    raw = np.array([[word.scores.get(name, np.nan) for name in names] for word in words])
    complete = ~np.isnan(raw).any(1) & [not word.invented for word in words]
    own = np.column_stack([rescale(n, raw[complete, i]) for i, n in enumerate(names)])
    kept = itertools.compress(words, complete)
    spelling = [(*_spelling(word.text, language), _has_other_figure(word)) for word in kept]
    table = np.full((len(words), len(VIEWS) * len(names) + len(SPELLING + KINDS + EDGES)), np.nan)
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


def _has_other_figure(word: Word) -> bool:
    """Whether a figure was heard as another value, and not just unclearly."""
    return figures.is_figure(word.text) and figures.is_figure("".join(word.alternatives[:1]))


@functools.lru_cache(maxsize=1 << 16)
def _spelling(word: str, language: str) -> tuple[float, ...]:
    """A word's `SPELLING`, and the `KINDS` that its spelling tells."""
    bare = text.bare(word)
    letters = len("".join(readings(bare, language)[0]))
    frequency = lexicon.zipf_frequency(bare, language)
    # Calibrators were fitted on the English negations alone, whatever the language.
    negates = is_negation(fold(bare), "en")
    kinds = figures.is_figure(bare), figures.is_number(bare, language), negates
    return np.log1p(letters), frequency, frequency == 0, *kinds
