"""Labelled examples for each step of a calibrator, with the features that it gets in use."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from asrconf import text
from asrconf.calibration.correction_features import correction_features, is_proposed
from asrconf.calibration.evidence import recording_features, sum_evidence
from asrconf.calibration.features import cross_talk_features, score_features
from asrconf.calibration.other_hypotheses import add_hypotheses, hypothesis_features
from asrconf.calibration.stages import PERSON, Features, Stage
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.verdicts import is_gap, is_right_correction
from asrconf.text.disfluencies import is_filler
from asrconf.text.normalising import fold
from asrconf.transcript import Utterance, recording_key

MOST_HYPOTHESES = 3
# Each clip's transcripts, by the content of their files, so that a copy of a file counts once.
Versions = dict[tuple[str, str | None], dict[str, Utterance]]


class Examples(NamedTuple):
    """The features of an utterance's words or edits, and whether each is wrong."""

    utterance: Utterance
    features: Features
    wrong: Sequence[bool | None]


def lines(data: Sequence[Labelled]) -> Iterator[tuple[Utterance, list[bool | None]]]:
    """Each utterance that has words, with their labels."""
    for labelled in data:
        pairs = zip(labelled.utterances, labelled.wrong, strict=True)
        yield from ((each, wrong) for each, wrong in pairs if each.words)


def of_scores(utterance: Utterance, wrong: Sequence[bool | None], stage: Stage) -> Examples:
    words, language = utterance.words or (), utterance.language or "en"
    labels = list(wrong)
    for index, word in enumerate(words):
        if word.unchecked:
            labels[index] = None
        elif stage.skips_fillers and is_filler(fold(text.bare(word.text)), language):
            labels[index] = bool(wrong[index])  # where fillers are not judged, none is an error
    return Examples(utterance, score_features(words, language, stage), labels)


def of_cross_talk(data: Sequence[Labelled]) -> Iterator[Examples]:
    for each, wrong in lines(data):
        yield Examples(each, cross_talk_features(each.words or ()), wrong)


def of_recordings(data: Sequence[Labelled], stage: Stage) -> Iterator[Examples]:
    """Each word in its recording, and in its whole file, which stands for a long recording."""
    for labelled in data:
        totals = sum_evidence(labelled.utterances)
        # A reference has no errors only by definition, which holds of no long transcript but a
        # careful person's.
        is_real = has_errors(labelled) or stage.transcript_source == PERSON
        whole = [np.sum([*totals.values()], 0)] * is_real
        for each, wrong in lines([labelled]):
            for total in (totals[recording_key(each)], *whole):
                yield Examples(each, recording_features(each.words or (), total, stage), wrong)


def of_edits(
    labelled: Labelled, scores: Sequence[str], error_rates: Mapping[str, float]
) -> Iterator[tuple[Examples, Examples]]:
    """Each proposed edit as an example of a gap, and of a correction."""
    for each, (alignment, first) in zip(labelled.utterances, labelled.alignments, strict=True):
        for edit in (c for c in each.corrections if is_proposed(c, scores)):
            features = correction_features(each, edit, scores, error_rates[recording_key(each)])
            no_gap = None if edit.length else not is_gap(alignment, first + edit.before, edit.text)
            is_wrong = not is_right_correction(alignment, first, edit)
            yield Examples(each, features, [no_gap]), Examples(each, features, [is_wrong])


def has_errors(labelled: Labelled) -> bool:
    """Whether a file is a real attempt, and not its reference with some words left out."""
    return labelled.counts["substitute"] > 0


def of_hypotheses(data: Sequence[Labelled], others: Sequence[Labelled]) -> Iterator[Examples]:
    """Each transcript's words, beside a few of the other files' transcripts of its clip."""
    versions: Versions = {}
    for labelled in filter(has_errors, others):
        content = _content(labelled)
        for each in labelled.utterances:
            versions.setdefault((each.id, each.audio), {})[content] = each
    chance = random.Random(0)
    for labelled in data:
        content = _content(labelled)
        for each, wrong in lines([labelled]):
            known = versions.get((each.id, each.audio), {})
            if rest := [other for key, other in known.items() if key != content]:
                count = chance.randint(1, min(len(rest), MOST_HYPOTHESES))
                words = add_hypotheses(each, chance.sample(rest, count)).words or ()
                yield Examples(each, hypothesis_features(words), wrong)


def _content(labelled: Labelled) -> str:
    return "\n".join(each.text for each in labelled.utterances)
