"""Fitting stages out of fold, so that no stage learns from confidences that saw their labels."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from asrconf.calibration.examples import Examples
from asrconf.calibration.network import Network
from asrconf.calibration.stages import Stage
from asrconf.calibration.training import FEWEST_EXAMPLES, rarer_count
from asrconf.evaluation.labels import Labelled
from asrconf.transcript import Utterance, recording_name

FOLDS = 3
Train = Callable[[np.ndarray, np.ndarray], Network]


def fold_of(utterance: Utterance) -> int:
    """A minute of audio lies in one fold, with all of its transcripts."""
    minute = int((utterance.start or 0.0) // 60)
    return (zlib.crc32(recording_name(utterance).encode(errors="replace")) + minute) % FOLDS


class Folds:
    """The stages fitted so far: on all the data, and without each fold."""

    def __init__(self, count: int) -> None:
        self.stages: list[Stage] = []
        self.without: list[list[Stage]] = [[] for _ in range(count)]
        self.counts = (0, 0)  # of the last stage's wrong and right examples

    def fit(self, stage: Stage, examples: Iterable[Examples], train: Train) -> bool:
        """Fit a stage's network and add it. Returns whether there were enough examples."""
        given = list(examples)
        wrong = np.array([label for each in given for label in each.wrong], float)
        table = np.vstack([np.empty((0, len(stage.features))), *(stage.table(e[1]) for e in given)])
        folds = np.array([f for each in given for f in [fold_of(each[0])] * len(each.wrong)])
        usable = ~np.isnan(table).any(1) & ~np.isnan(wrong)
        table, right, folds = table[usable], wrong[usable] == 0, folds[usable]
        self.counts = int((~right).sum()), int(right.sum())
        if min(self.counts) < FEWEST_EXAMPLES:
            return False
        self.stages.append(replace(stage, network=train(table, right)))
        for fold, stages in enumerate(self.without):
            rest = folds != fold
            is_enough = rarer_count(right[rest]) >= FEWEST_EXAMPLES // 2
            network = train(table[rest], right[rest]) if is_enough else self.stages[-1].network
            stages.append(replace(stage, network=network))
        return True

    def add(self, stages: Sequence[Stage]) -> None:
        """Add stages that were not fitted on this data."""
        for own in (self.stages, *self.without):
            own += stages

    def apply(
        self, labelled: Labelled, run: Callable[[Utterance, list[Stage]], Utterance]
    ) -> Labelled:
        """Run each utterance through the stages that never saw its fold."""
        utterances = [run(each, self.without[fold_of(each)]) for each in labelled.utterances]
        return replace(labelled, utterances=utterances)
