"""Fitting a calibrator to labelled words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from asrconf import text
from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.features import features, fluent_features, prior_key
from asrconf.calibration.fit_refinement import fit_refinement
from asrconf.calibration.fusion import Fusion
from asrconf.calibration.networks import FEWEST_EXAMPLES, rarer_count, train_fusion
from asrconf.errors import InputError
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.levels import source_words
from asrconf.scoring.linking import ATTENTION
from asrconf.text.disfluencies import is_filler
from asrconf.text.normalising import fold
from asrconf.transcript import CORRECTED, ENGINE_CONFIDENCE, NO_SPEECH, ScoreName, Utterance

# A word's own record is blended with this many words at the overall rate of errors.
PRIOR_WEIGHT = 10
FEWEST_FOR_PRIOR = 3
FOLDS = 10

Line = tuple[Utterance, list[bool | None]]  # with whether each word is wrong


def fit_calibrator(
    data: Sequence[Labelled], scorers: Sequence[str], fitted_on: Mapping[str, Any]
) -> Calibrator:
    """Fit fusions for all scorers together and each alone, with and without engine confidence."""
    if any(each.source for labelled in data for each in labelled.utterances):
        sides = data, [*map(source_words, data)]
        fusions = [each for side in sides for each in _fusions(side, scorers, with_priors=True)]
        return Calibrator(list(scorers), fusions, fitted_on)
    calibrator = Calibrator(list(scorers), _fusions(data, scorers, with_priors=False), fitted_on)
    groups = _groups(scorers) if _has_corrections(data) else []
    return replace(calibrator, refinements=[fit_refinement(data, calibrator, g) for g in groups])


def _groups(scorers: Sequence[str]) -> list[list[str]]:
    """All the scorers together, and each alone."""
    return [list(scorers), *([scorer] for scorer in scorers if len(scorers) > 1)]


def _has_corrections(data: Sequence[Labelled]) -> bool:
    return any(each.corrections for labelled in data for each in labelled.utterances)


def _fusions(data: Sequence[Labelled], scorers: Sequence[str], with_priors: bool) -> list[Fusion]:
    lines = [pair for each in data for pair in zip(each.utterances, each.wrong, strict=True)]
    priors = _priors(lines) if with_priors else {}
    # A word's prior must not have seen its own label.
    others = ([each for n, each in enumerate(lines) if n % FOLDS != f] for f in range(FOLDS))
    folds = [*map(_priors, others)] if priors else []
    # An external alignment leaves words out, and is not there for the next text.
    names = sorted(n for n in score_names(data) if ScoreName.parse(n).aligner in ("", ATTENTION))
    groups, fluent = [*map(set, _groups(scorers))], _has_corrections(data)
    fusions = []
    for group in groups:
        own = [name for name in names if group.issuperset(_scorers_of(name))]
        if missing := group.difference(*map(_scorers_of, own)):
            raise InputError(f"the scored files hold no scores from {min(missing)}")
        for inputs in ([*own, ENGINE_CONFIDENCE], own):
            table, right = _examples(lines, inputs, folds, fluent)
            if rarer_count(right) >= FEWEST_EXAMPLES:
                # The fallbacks serve other languages, where a plain model strays less.
                fusion = train_fusion(inputs, table, right, may_be_network=group == groups[0])
                fusions.append(replace(fusion, priors=priors, fluent=fluent))
            elif inputs is own:
                raise InputError(
                    f"calibrating needs {FEWEST_EXAMPLES} wrong and {FEWEST_EXAMPLES} right words; "
                    f"these files have {(~right).sum()} and {right.sum()}"
                )
    return fusions


def score_names(data: Sequence[Labelled]) -> dict[str, None]:
    """The scorers' scores, in the order of their first appearance."""
    utterances = (utterance for labelled in data for utterance in labelled.utterances)
    names = dict.fromkeys(
        name for u in utterances for word in u.words or () for name in word.scores
    )
    return {name: None for name in names if name not in (ENGINE_CONFIDENCE, NO_SPEECH, CORRECTED)}


def _scorers_of(name: str) -> list[str]:
    return ScoreName.parse(name).models


def _priors(lines: Sequence[Line]) -> dict[str, float]:
    """Each word's log error rate, relative to that of all words."""
    seen, wrong = Counter[str](), Counter[str]()
    for utterance, labels in lines:
        for word, label in zip(utterance.words or (), labels, strict=True):
            seen[prior_key(word)] += label is not None
            wrong[prior_key(word)] += bool(label)
    rate = (wrong.total() + 1) / (seen.total() + 2)
    return {
        key: round(math.log((wrong[key] / rate + PRIOR_WEIGHT) / (count + PRIOR_WEIGHT)), 2)
        for key, count in sorted(seen.items())
        if count >= FEWEST_FOR_PRIOR
    }


def _examples(
    lines: Sequence[Line], names: Sequence[str], folds: Sequence[Mapping[str, float]], fluent: bool
) -> tuple[np.ndarray, np.ndarray]:
    tables, labels = [], []
    for number, (utterance, wrong) in enumerate(lines):
        words, language = utterance.words or (), utterance.language or "en"
        if words and fluent:
            tables.append(fluent_features(words, names, language))
            # Where fillers are not judged, none is an error.
            fillers = (is_filler(fold(text.bare(word.text)), language) for word in words)
            labels += [bool(w) if filler else w for w, filler in zip(wrong, fillers, strict=True)]
        elif words:
            priors = folds[number % FOLDS] if folds else None
            tables.append(features(words, names, language, priors))
            labels += wrong
    table = np.vstack(tables)
    usable = ~np.isnan(table[:, 0]) & np.array([label is not None for label in labels])
    return table[usable], ~np.array(labels, bool)[usable]
