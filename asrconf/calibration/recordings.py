"""Refining confidences by the whole recording, and judging its gaps and corrections."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asrconf.calibration import opinions
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.correction_features import correction_features, is_proposed, is_tidying
from asrconf.calibration.fusion import Fusion, rounded
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.prior import Prior, evidence
from asrconf.calibration.refinement import ANYONE, ENGINE, PERSON, Refinement, Writer
from asrconf.calibration.wer import count_tokens, wrong_tokens
from asrconf.errors import some
from asrconf.transcript import (
    CORRECTED,
    ENGINE_CONFIDENCE,
    Correction,
    Gap,
    ScoreName,
    Utterance,
    Word,
    recording_key,
    scorers_of,
    with_words,
)

# A gap is reported from this probability on.
GAP_THRESHOLD = 0.5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Conventions:
    """What the user says of how the transcript was written."""

    glossary: Glossary | None = None
    verbatim: bool = False  # whether fillers, repeats and false starts belong in it
    by_person: bool = False


USUAL = Conventions()


def calibrate_all(
    utterances: Iterable[Utterance], calibrator: Calibrator | None, conventions: Conventions = USUAL
) -> list[Utterance]:
    """`calibrate` and `refine`, in memory."""
    return [*refine([calibrate(each, calibrator) for each in utterances], calibrator, conventions)]


def refine(
    calibrated: Iterable[Utterance], calibrator: Calibrator | None, conventions: Conventions = USUAL
) -> Iterator[Utterance]:
    """Refine what `calibrate` gave. It goes through the utterances twice."""
    totals = sum_evidence(calibrated) if calibrator and calibrator.refinements else {}
    unrefined = []
    for each in calibrated:
        if not (refinement := _refinement(each, calibrator)):
            unrefined += [each.id] if scorers_of([each]) else []
            yield conventions.glossary.apply(each) if conventions.glossary else each
            continue
        total, writer = totals[recording_key(each)], _writer(each, conventions, refinement)
        each = _with_opinions(adapted(each, writer.prior, total), writer.opinions)
        each, gaps = judged(each, refinement, total, conventions.verbatim)
        each = conventions.glossary.apply(each) if conventions.glossary else each
        tokens = [wrong_tokens(each), missing_tokens(each, gaps)]
        errors = np.dot(writer.error_weights, tokens)
        yield replace(each, expected_errors=round(float(errors), 3))
    if unrefined and (conventions.by_person or conventions.verbatim):
        log.warning(
            "--by-person and --verbatim need a Parakeet among the scorers, and did nothing for %s",
            some(unrefined),
        )


def sum_evidence(calibrated: Iterable[Utterance]) -> dict[str, np.ndarray]:
    """For each recording, the sum of its words' evidence of how good the transcript is."""
    totals: dict[str, np.ndarray] = {}
    for each in calibrated:
        key = recording_key(each)
        totals[key] = totals.get(key, 0) + evidence(doubts(each.words or ())).sum(0)
    return totals


def has_engine_confidence(utterance: Utterance) -> bool:
    return any(ENGINE_CONFIDENCE in word.scores for word in utterance.words or ())


def doubts(words: Sequence[Word]) -> np.ndarray:
    """The probability of being wrong, for each word that a calibrator judged."""
    return np.array([1 - (word.confidence or 0.0) for word in words if is_judged(word)])


def is_judged(word: Word) -> bool:
    return word.confidence is not None and not word.invented and CORRECTED not in word.scores


def adapted(utterance: Utterance, prior: Prior, total: np.ndarray) -> Utterance:
    """An utterance with its confidences adapted to its recording's `total` evidence."""
    words = utterance.words or ()
    values = iter(1 - prior.adapt(doubts(words), total))
    new = [replace(w, confidence=rounded(next(values))) if is_judged(w) else w for w in words]
    return with_words(utterance, new)


def judged(
    utterance: Utterance, refinement: Refinement, total: np.ndarray, verbatim: bool
) -> tuple[Utterance, list[Gap]]:
    """An utterance with its corrections' probabilities and its likely gaps; and all its gaps."""
    corrections, likeliest = [], dict[int, Gap]()
    error_rate = refinement.writers[ANYONE].prior.means(total)[0]
    for each in utterance.corrections:
        is_wanted = verbatim or not is_tidying(utterance, each)
        fusions = [refinement.correction, None if each.length else refinement.gap]
        right, missing = _predict(utterance, each, fusions if is_wanted else [None] * 2, error_rate)
        corrections.append(replace(each, probability=right))
        if missing is not None:
            gap = Gap(each.start, each.end, each.text, each.before, missing)
            # Two scorers may put one gap on either side of a word that they hear differently.
            rivals = [likeliest[at] for at in (gap.before - 1, gap.before) if at in likeliest]
            same = [rival for rival in rivals if rival.before == gap.before or overlap(rival, gap)]
            if all((rival.probability or 0.0) < missing for rival in same):
                for rival in same:
                    del likeliest[rival.before]
                likeliest[gap.before] = gap
    if not refinement.gap:
        return replace(utterance, corrections=tuple(corrections)), list(utterance.gaps)
    gaps = sorted(likeliest.values(), key=lambda gap: gap.before)
    likely = tuple(gap for gap in gaps if (gap.probability or 0.0) >= GAP_THRESHOLD)
    return replace(utterance, corrections=tuple(corrections), gaps=likely), gaps


def overlap(one: Gap | Correction, other: Gap | Correction) -> bool:
    """Whether two stretches of speech are mostly the same one."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared > min(one.end - one.start, other.end - other.start)


def missing_tokens(utterance: Utterance, gaps: Sequence[Gap]) -> float:
    """The tokens that these gaps are expected to hold."""
    language = utterance.language or "en"
    return sum((gap.probability or 1.0) * count_tokens(gap.heard, language) for gap in gaps)


def _writer(utterance: Utterance, conventions: Conventions, refinement: Refinement) -> Writer:
    is_engines = has_engine_confidence(utterance)
    kind = PERSON if conventions.by_person else ENGINE if is_engines else ANYONE
    return refinement.writers.get(kind) or refinement.writers[ANYONE]


def _refinement(utterance: Utterance, calibrator: Calibrator | None) -> Refinement | None:
    if not calibrator or not calibrator.refinements:
        return None
    # An empty transcript has no scores but those of its corrections.
    named = (name for each in utterance.corrections[:1] for name in each.scores)
    scorers = {*scorers_of([utterance]), *(ScoreName.parse(name).model for name in named)}
    return calibrator.refinement_for(scorers)


def _predict(
    utterance: Utterance, correction: Correction, fusions: Sequence[Fusion | None], rate: float
) -> list[float | None]:
    """Each fusion's probability for a correction. They all take the same features."""
    names = next((fusion.scores for fusion in fusions if fusion), None)
    if not names or not is_proposed(correction, names):
        return [None for _ in fusions]
    table = np.array([correction_features(utterance, correction, names, rate)])
    return [rounded(fusion.predict(table)[0]) if fusion else None for fusion in fusions]


def _with_opinions(utterance: Utterance, fusion: Fusion | None) -> Utterance:
    words, needed = list(utterance.words or ()), set(opinions.SCORES)
    known = [i for i, word in enumerate(words) if word.scores.keys() >= needed and is_judged(word)]
    if not fusion or not known:
        return utterance
    table = np.array([opinions.opinion_features(words[index]) for index in known])
    for index, value in zip(known, fusion.predict(table), strict=True):
        words[index] = replace(words[index], confidence=rounded(value))
    return with_words(utterance, words)
