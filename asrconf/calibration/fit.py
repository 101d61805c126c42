"""Fitting a calibrator to labelled words. Each stage learns from what the earlier ones give."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import nnls

from asrconf.calibration import evidence, examples, features, other_hypotheses, recordings, stages
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.correction_features import feature_names
from asrconf.calibration.edits import judge_edits, missing_tokens
from asrconf.calibration.folds import FOLDS, Folds, fold_of
from asrconf.calibration.network import Network
from asrconf.calibration.stages import ANYONE, DEFAULT_STAGES, ENGINE, PERSON, Stage
from asrconf.calibration.training import (
    FEWEST_EXAMPLES,
    train_network,
    train_regression,
    train_shift,
)
from asrconf.calibration.wer import wrong_tokens
from asrconf.errors import InputError
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.levels import source_words
from asrconf.scoring.linking import ATTENTION
from asrconf.transcript import (
    CORRECTED,
    ENGINE_CONFIDENCE,
    NO_SPEECH,
    ScoreName,
    Utterance,
    recording_key,
)

# A word's own record is blended with this many words at the overall rate of errors.
PRIOR_WEIGHT = 10
FEWEST_FOR_PRIOR = 3
PRIOR_FOLDS = 10
UNFITTED = Network.linear(0)

Line = tuple[Utterance, list[bool | None]]  # with whether each word is wrong


def fit_calibrator(
    data: Sequence[Labelled],
    scorers: Sequence[str],
    fitted_on: Mapping[str, Any],
    shipped: Calibrator | None = None,
) -> Calibrator:
    """Fit stages for all the scorers together, and for each alone.

    `shipped` lends its stages for gaps and corrections where the data has too few examples.
    """
    groups = [list(scorers), *([scorer] for scorer in scorers if len(scorers) > 1)]
    is_translation = any(each.source for labelled in data for each in labelled.utterances)
    found = []
    for side in (data, [*map(source_words, data)]) if is_translation else (data,):
        for group in groups:
            lent = shipped.stages_for(group, ANYONE) if shipped else []
            has_edits = lent or any(u.corrections for each in side for u in each.utterances)
            fit = _Fit(side, group, Folds(FOLDS if has_edits else 0))
            # A scorer alone serves other languages, where a plain model strays less.
            fit.scores(group == groups[0], is_translation)
            if has_edits:
                fit.later_steps([s for s in lent if s.step in (stages.GAP, stages.CORRECTION)])
            found += fit.folds.stages
    return Calibrator(list(scorers), [*found, *DEFAULT_STAGES], fitted_on)


def fit_first_step(
    data: Sequence[Labelled], scorers: Sequence[str], left_out: Collection[str] = ()
) -> Calibrator:
    """Fit only the step for the scores, without some features, to see what those are worth."""
    fit = _Fit(data, list(scorers), Folds(0))
    fit.scores(left_out=left_out)
    return Calibrator(list(scorers), [*fit.folds.stages, *DEFAULT_STAGES], {})


@dataclass
class _Fit:
    """Fits the stages for one group of scorers."""

    data: Sequence[Labelled]
    scorers: list[str]
    folds: Folds

    def scores(
        self, may_be_network: bool = True, with_priors: bool = False, left_out: Collection[str] = ()
    ) -> None:
        """Fit the first step, with and without an engine's own confidence."""
        # An external alignment leaves words out, and is not there for the next text.
        names = [ScoreName.parse(name) for name in sorted(score_names(self.data))]
        own = [n for n in names if n.aligner in ("", ATTENTION) and {*n.models} <= {*self.scorers}]
        if missing := set(self.scorers).difference(*(name.models for name in own)):
            raise InputError(f"the scored files hold no scores from {min(missing)}")
        lines = [*examples.lines(self.data)]
        priors, held_out = _priors_by_fold(lines) if with_priors else ({}, [{}])
        rest = ["prior"] if with_priors else [*features.KINDS, *features.DISFLUENCY]
        for engine in ([ENGINE_CONFIDENCE], []):
            scores = [*(str(name) for name in own if f"own {name}" not in left_out), *engine]
            inputs = [*features.views_of(scores), *features.SPELLING, *features.EDGES, *rest]
            kept = [name for name in inputs if name not in left_out]
            stage = Stage(stages.SCORES, kept, UNFITTED, skips_fillers=not with_priors)
            variants = [replace(stage, priors=each) for each in held_out]
            given = (
                examples.of_scores(each, wrong, variants[number % len(variants)])
                for number, (each, wrong) in enumerate(lines)
            )
            train = train_network if may_be_network else train_regression
            if not self.folds.fit(replace(stage, priors=priors), given, train) and not engine:
                raise InputError(
                    f"calibrating needs {FEWEST_EXAMPLES} wrong and {FEWEST_EXAMPLES} right words; "
                    "these files have {} and {}".format(*self.folds.counts)
                )

    def later_steps(self, lent: Sequence[Stage]) -> None:
        """Fit the other steps. One with too few examples is left out, or taken from `lent`."""
        plain = self._calibrated(self.data, with_engine=False)
        stage = Stage(stages.CROSS_TALK, ["unchecked-confidence"], UNFITTED)
        self.folds.fit(stage, examples.of_cross_talk(plain), train_regression)
        engines = [
            f for f in self.data if ENGINE in map(recordings.transcript_source, f.utterances)
        ]
        # Planted errors say nothing of how many others a transcript has.
        real = [labelled for labelled in plain if not labelled.is_planted]
        sources = {
            ANYONE: real,
            PERSON: [labelled for labelled in real if labelled.by_person],
            ENGINE: self._calibrated(engines, with_engine=True),
        }
        sources = {name: own for name, own in sources.items() if self._recording(name, own)}
        adapted = {name: [self._adapted(f, name) for f in own] for name, own in sources.items()}
        planted = [labelled for labelled in plain if labelled.is_planted]
        later = [*adapted[ANYONE], *(self._adapted(labelled, ANYONE) for labelled in planted)]
        self._edits([*real, *planted], later, lent)
        for name, own in adapted.items():
            # Beside a reference every other transcript is wrong, which holds only of a person's.
            judged = [f for f in own if name == PERSON or examples.has_errors(f)]
            stage = self._stage(stages.OTHER_HYPOTHESES, other_hypotheses.FEATURES, name)
            self.folds.fit(stage, examples.of_hypotheses(judged, adapted[ANYONE]), train_shift)
            weights = self._error_weights(sources[name], own)
            self.folds.stages = [
                replace(s, error_weights=weights)
                if (s.step, s.transcript_source) == (stages.RECORDING, name)
                else s
                for s in self.folds.stages
            ]

    def _stage(self, step: str, names: Sequence[str], source: str = "") -> Stage:
        return Stage(step, list(names), UNFITTED, self.scorers, source)

    def _calibrated(self, data: Sequence[Labelled], with_engine: bool) -> list[Labelled]:
        def run(utterance: Utterance, fitted: list[Stage]) -> Utterance:
            first = [each for each in fitted if each.step == stages.SCORES]
            first = first if with_engine else first[-1:]
            return calibrate(utterance, Calibrator(self.scorers, [*first, DEFAULT_STAGES[0]], {}))

        return [self.folds.apply(labelled, run) for labelled in data]

    def _recording(self, source: str, data: Sequence[Labelled]) -> bool:
        sums = (total for f in data for total in evidence.sum_evidence(f.utterances).values())
        count, *totals = sum(sums, np.zeros(3))
        stage = self._stage(stages.RECORDING, evidence.FEATURES, source)
        usual = [round(float(total / max(count, 1)), 5) for total in totals]
        stage = replace(stage, usual_evidence=usual, error_weights=[1.0, 1.0])
        return self.folds.fit(stage, examples.of_recordings(data, stage), train_shift)

    def _adapted(self, labelled: Labelled, source: str) -> Labelled:
        totals = evidence.sum_evidence(labelled.utterances)

        def run(utterance: Utterance, fitted: list[Stage]) -> Utterance:
            own = [stage for stage in fitted if stage.transcript_source == source]
            return recordings.adapted(utterance, own, totals[recording_key(utterance)])

        return self.folds.apply(labelled, run)

    def _error_rates(self, calibrated: Labelled) -> dict[str, float]:
        totals = evidence.sum_evidence(calibrated.utterances)
        return {key: recordings.error_rate(self.folds.stages, sum_) for key, sum_ in totals.items()}

    def _edits(
        self, calibrated: Sequence[Labelled], adapted: Sequence[Labelled], lent: Sequence[Stage]
    ) -> None:
        proposed = (c for labelled in adapted for u in labelled.utterances for c in u.corrections)
        names = {name for each in proposed for name in each.scores}
        scores = sorted(name for name in names if ScoreName.parse(name).model in self.scorers)
        pairs = [
            pair
            for before, labelled in zip(calibrated, adapted, strict=True)
            for pair in examples.of_edits(labelled, scores, self._error_rates(before))
        ]
        for index, step in enumerate((stages.GAP, stages.CORRECTION)):
            stage = self._stage(step, feature_names(scores))
            if not self.folds.fit(stage, (pair[index] for pair in pairs), train_network):
                self.folds.add([replace(s, scorers=self.scorers) for s in lent if s.step == step])

    def _error_weights(
        self, calibrated: Sequence[Labelled], adapted: Sequence[Labelled]
    ) -> list[float]:
        """The weights that best give each file's errors, relative to their number."""
        # One more example for each holds a weight near 1 where the files say little about it.
        rows = [[0.2, 0, 0.2], [0, 0.2, 0.2]]
        for before, labelled in zip(calibrated, adapted, strict=True):
            if not examples.has_errors(labelled):
                continue
            rates, tokens = self._error_rates(before), np.zeros(2)
            for each in labelled.utterances:
                own = self.folds.without[fold_of(each)]
                _, gaps = judge_edits(each, own, rates[recording_key(each)], False)
                tokens += wrong_tokens(each), missing_tokens(each, gaps)
            rows.append([*tokens / (labelled.counts.total() - labelled.counts["equal"]), 1.0])
        table = np.array(rows)
        return nnls(table[:, :2], table[:, 2])[0].round(3).tolist()


def score_names(data: Sequence[Labelled]) -> dict[str, None]:
    """The scorers' scores, in the order of their first appearance."""
    utterances = (utterance for labelled in data for utterance in labelled.utterances)
    names = dict.fromkeys(
        name for u in utterances for word in u.words or () for name in word.scores
    )
    return {name: None for name in names if name not in (ENGINE_CONFIDENCE, NO_SPEECH, CORRECTED)}


def _priors_by_fold(lines: Sequence[Line]) -> tuple[dict[str, float], list[dict[str, float]]]:
    """The words' priors, and those without each fold, since none may have seen its own label."""
    folds = range(PRIOR_FOLDS)
    rests = ([each for n, each in enumerate(lines) if n % PRIOR_FOLDS != f] for f in folds)
    return _priors(lines), [*map(_priors, rests)]


def _priors(lines: Sequence[Line]) -> dict[str, float]:
    """Each word's log error rate, relative to that of all words."""
    seen, wrong = Counter[str](), Counter[str]()
    for utterance, labels in lines:
        for word, label in zip(utterance.words or (), labels, strict=True):
            seen[features.prior_key(word)] += label is not None
            wrong[features.prior_key(word)] += bool(label)
    rate = (wrong.total() + 1) / (seen.total() + 2)
    return {
        key: round(math.log((wrong[key] / rate + PRIOR_WEIGHT) / (count + PRIOR_WEIGHT)), 2)
        for key, count in sorted(seen.items())
        if count >= FEWEST_FOR_PRIOR
    }
