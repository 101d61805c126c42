"""Fitting what refines a calibrator's confidences: the prior, gaps, corrections and opinions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit

from asrconf.calibration import opinions, recordings
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.correction_features import correction_features, is_proposed
from asrconf.calibration.fusion import Fusion
from asrconf.calibration.networks import FEWEST_EXAMPLES, rarer_count, train_fusion
from asrconf.calibration.prior import WEIGHTS, Prior, evidence
from asrconf.calibration.refinement import ANYONE, ENGINE, PERSON, Refinement, Writer
from asrconf.calibration.wer import wrong_tokens
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.verdicts import is_gap, is_right_correction
from asrconf.transcript import ENGINE_CONFIDENCE, ScoreName, Utterance, recording_key

MOST_OPINIONS = 3
PENALTY = 10
MIXED_IN = 0.1
Example = tuple[Sequence[float], bool]
Adapted = tuple[Labelled, dict[str, np.ndarray]]  # a file, and its recordings' total evidence
# Each clip's transcripts, by the content of their files, so that a copy of a file counts once.
Versions = dict[tuple[str, str | None], dict[str, Utterance]]


def fit_refinement(
    data: Sequence[Labelled], calibrator: Calibrator, scorers: Sequence[str]
) -> Refinement:
    """Fit each part on the confidences that the parts before it give."""
    plain = [_calibrated(labelled, calibrator, scorers, with_engine=False) for labelled in data]
    engines = [each for each in data if any(map(recordings.has_engine_confidence, each.utterances))]
    others = {
        PERSON: [labelled for labelled in plain if labelled.by_person],
        ENGINE: [_calibrated(each, calibrator, scorers, with_engine=True) for each in engines],
    }
    by_writer = {ANYONE: plain} | {name: own for name, own in others.items() if _has_enough(own)}
    priors = {writer: _prior(own) for writer, own in by_writer.items()}
    adapted = {
        writer: [_adapted(f, priors[writer]) for f in by_writer[writer]] for writer in priors
    }
    names, gaps, corrections = _correction_examples(adapted[ANYONE], priors[ANYONE], scorers)
    writers = {writer: Writer(prior) for writer, prior in priors.items()}
    refinement = Refinement(scorers, writers, _train(names, gaps), _train(names, corrections))
    versions = _versions([labelled for labelled, _ in adapted[ANYONE]])
    for writer, own in adapted.items():
        # Beside a reference every other opinion is wrong, which holds only of a careful person.
        judged = [labelled for labelled, _ in own if writer == PERSON or _has_errors(labelled)]
        second = _train(opinions.SCORES, [*_opinion_examples(judged, versions)], False)
        writers[writer] = Writer(priors[writer], second, _error_weights(own, refinement))
    return refinement


def _calibrated(
    labelled: Labelled, calibrator: Calibrator, scorers: Sequence[str], with_engine: bool
) -> Labelled:
    def is_own(name: str) -> bool:
        if name == ENGINE_CONFIDENCE:
            return with_engine
        return set(ScoreName.parse(name).models) <= set(scorers)

    own = replace(calibrator, fusions=[f for f in calibrator.fusions if all(map(is_own, f.scores))])
    return replace(labelled, utterances=[calibrate(each, own) for each in labelled.utterances])


def _prior(data: Sequence[Labelled]) -> Prior:
    """The prior that best predicts the labels, in each recording and in each file taken as one."""
    files, chance = [*map(_by_recording, data)], random.Random(0)
    groups = [words for own in files for words in own]
    # A reference has no errors only by definition, so each file is mixed with some of all.
    groups += [np.hstack([*own, *chance.sample(groups, int(MIXED_IN * len(own)))]) for own in files]
    everything, wrong = np.hstack(groups)
    usual = Prior(evidence(everything).mean(0)[1:].round(5).tolist(), ())
    table = np.vstack([usual.features(doubts, evidence(doubts).sum(0)) for doubts, _ in groups])
    # The regression fits the shift alone, so with few examples it leaves the odds as they are.
    weights = minimize(_loss, np.zeros(WEIGHTS), (table, wrong), jac=True).x + np.eye(WEIGHTS)[0]
    return replace(usual, weights=weights.round(3).tolist())


def _loss(shift: np.ndarray, table: np.ndarray, wrong: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean penalised log loss of a shift's weights, and its gradient."""
    inputs = np.column_stack([table, np.ones(len(table))])
    log_odds = table[:, 0] + inputs @ shift
    loss = (np.logaddexp(0, log_odds) - wrong * log_odds).sum() + PENALTY * shift @ shift / 2
    gradient = inputs.T @ (expit(log_odds) - wrong) + PENALTY * shift
    return loss / len(table), gradient / len(table)


def _has_enough(data: Sequence[Labelled]) -> bool:
    verdicts = [v for labelled in data for row in labelled.wrong for v in row if v is not None]
    return rarer_count(np.array(verdicts, bool)) >= FEWEST_EXAMPLES


def _by_recording(labelled: Labelled) -> list[np.ndarray]:
    """For each recording, [2, words]: the probability of being wrong, and whether it is."""
    found: dict[str, list[tuple[float, bool]]] = {}
    for utterance, verdicts in zip(labelled.utterances, labelled.wrong, strict=True):
        found.setdefault(recording_key(utterance), []).extend(
            (1 - (word.confidence or 0.0), wrong)
            for word, wrong in zip(utterance.words or (), verdicts, strict=True)
            if wrong is not None and recordings.is_judged(word)
        )
    return [np.reshape(pairs, (-1, 2)).T for pairs in found.values()]


def _adapted(labelled: Labelled, prior: Prior) -> Adapted:
    totals = recordings.sum_evidence(labelled.utterances)
    adapted = [recordings.adapted(u, prior, totals[recording_key(u)]) for u in labelled.utterances]
    return replace(labelled, utterances=adapted), totals


def _correction_examples(
    data: Sequence[Adapted], prior: Prior, scorers: Sequence[str]
) -> tuple[list[str], list[Example], list[Example]]:
    """The names of the scorers' scores, and the examples of gaps and of corrections."""
    proposed = (c for labelled, _ in data for u in labelled.utterances for c in u.corrections)
    names = sorted({n for c in proposed for n in c.scores if ScoreName.parse(n).model in scorers})
    gaps: list[Example] = []
    corrections: list[Example] = []
    for labelled, totals in data:
        for each, (alignment, first) in zip(labelled.utterances, labelled.alignments, strict=True):
            rate = prior.means(totals[recording_key(each)])[0]
            for one in (c for c in each.corrections if is_proposed(c, names)):
                row = correction_features(each, one, names, rate)
                corrections.append((row, is_right_correction(alignment, first, one)))
                if not one.length:
                    gaps.append((row, is_gap(alignment, first + one.before, one.text)))
    return names, gaps, corrections


def _has_errors(labelled: Labelled) -> bool:
    """Whether a file is a real attempt, and not made from its reference."""
    return labelled.counts["substitute"] > 0


def _content(labelled: Labelled) -> str:
    return "\n".join(each.text for each in labelled.utterances)


def _versions(data: Sequence[Labelled]) -> Versions:
    versions: Versions = {}
    for labelled in filter(_has_errors, data):
        content = _content(labelled)
        for each in labelled.utterances:
            versions.setdefault((each.id, each.audio), {})[content] = each
    return versions


def _opinion_examples(data: Sequence[Labelled], versions: Versions) -> Iterator[Example]:
    """Each transcript's words, beside a few of the other files' transcripts of its clip."""
    chance = random.Random(0)
    for labelled in data:
        content = _content(labelled)
        for each, verdicts in zip(labelled.utterances, labelled.wrong, strict=True):
            known = versions.get((each.id, each.audio), {})
            if others := [other for key, other in known.items() if key != content]:
                count = chance.randint(1, min(len(others), MOST_OPINIONS))
                words = opinions.add_opinions(each, chance.sample(others, count)).words or ()
                for word, wrong in zip(words, verdicts, strict=True):
                    if wrong is not None and recordings.is_judged(word):
                        yield opinions.opinion_features(word), not wrong


def _error_weights(data: Sequence[Adapted], refinement: Refinement) -> list[float]:
    """The weights that best give each file's errors, relative to their number."""
    # One more example for each holds a weight near 1 where the files say little about it.
    rows = [[0.2, 0, 0.2], [0, 0.2, 0.2]]
    for labelled, totals in (each for each in data if _has_errors(each[0])):
        wrong = missing = 0.0
        for each in labelled.utterances:
            _, gaps = recordings.judged(each, refinement, totals[recording_key(each)], False)
            wrong += wrong_tokens(each)
            missing += recordings.missing_tokens(each, gaps)
        errors = labelled.counts.total() - labelled.counts["equal"]
        rows.append([wrong / errors, missing / errors, 1.0])
    table = np.array(rows)
    return nnls(table[:, :2], table[:, 2])[0].round(3).tolist()


def _train(
    names: Sequence[str], examples: Sequence[Example], may_be_network: bool = True
) -> Fusion | None:
    right = np.array([label for _, label in examples], bool)
    if rarer_count(right) < FEWEST_EXAMPLES:
        return None
    return train_fusion(names, np.array([row for row, _ in examples], float), right, may_be_network)
