"""The calibrator's steps that need a whole recording, or what the user says of its transcript."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asrconf.calibration import stages
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.edits import judge_edits, missing_tokens
from asrconf.calibration.evidence import means, recording_features, sum_evidence
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.other_hypotheses import hypothesis_features
from asrconf.calibration.stages import ANYONE, ENGINE, PERSON, Stage, confidence_feature, run_step
from asrconf.calibration.wer import wrong_tokens
from asrconf.errors import some
from asrconf.transcript import (
    ENGINE_CONFIDENCE,
    Gap,
    ScoreName,
    Utterance,
    recording_key,
    scorers_of,
    with_words,
)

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
    """Run the later steps on what `calibrate` gave. It goes through the utterances twice."""
    totals = sum_evidence(calibrated) if calibrator and calibrator.has(stages.RECORDING) else {}
    unrefined = []
    for each in calibrated:
        own = _stages(each, calibrator, transcript_source(each, conventions))
        recording = next((stage for stage in own if stage.step == stages.RECORDING), None)
        gaps: Sequence[Gap] = ()
        if recording:
            total = totals[recording_key(each)]
            rate = error_rate(_stages(each, calibrator, ANYONE), total)
            each, gaps = judge_edits(adapted(each, own, total), own, rate, conventions.verbatim)
        elif scorers_of([each]):
            unrefined.append(each.id)
        if conventions.glossary:
            each = _with_glossary(each, conventions.glossary, calibrator)
        if recording:
            tokens = [wrong_tokens(each), missing_tokens(each, gaps)]
            errors = float(np.dot(recording.error_weights, tokens))
            each = replace(each, expected_errors=round(errors, 3))
        yield each
    if unrefined and (conventions.by_person or conventions.verbatim):
        log.warning(
            "--by-person and --verbatim need a Parakeet among the scorers, and did nothing for %s",
            some(unrefined),
        )


def adapted(utterance: Utterance, own: Sequence[Stage], total: np.ndarray) -> Utterance:
    """An utterance after the steps for its recording's evidence and for other transcripts."""
    given = utterance.words or ()
    words = run_step(stages.RECORDING, own, given, lambda s: recording_features(given, total, s))
    words = run_step(stages.OTHER_HYPOTHESES, own, words, lambda _: hypothesis_features(words))
    return with_words(utterance, words)


def error_rate(own: Sequence[Stage], total: np.ndarray) -> float:
    """The share of a recording's words that seem wrong."""
    return next((means(total, s)[0] for s in own if s.step == stages.RECORDING), 0.0)


def transcript_source(utterance: Utterance, conventions: Conventions = USUAL) -> str:
    is_engines = any(ENGINE_CONFIDENCE in word.scores for word in utterance.words or ())
    return PERSON if conventions.by_person else ENGINE if is_engines else ANYONE


def _stages(utterance: Utterance, calibrator: Calibrator | None, source: str) -> list[Stage]:
    # An empty transcript has no scores but those of its corrections.
    named = (name for each in utterance.corrections[:1] for name in each.scores)
    scorers = {*scorers_of([utterance]), *(ScoreName.parse(name).model for name in named)}
    return calibrator.stages_for(scorers, source) if calibrator else []


def _with_glossary(
    utterance: Utterance, glossary: Glossary, calibrator: Calibrator | None
) -> Utterance:
    if not utterance.words:
        return utterance
    utterance, matches = glossary.match(utterance)
    words, own = utterance.words or (), calibrator.stages if calibrator else stages.DEFAULT_STAGES
    features = {"confidence": confidence_feature(words), "glossary": matches}
    return with_words(utterance, run_step(stages.GLOSSARY, own, words, lambda _: features))
