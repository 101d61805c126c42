"""A tiny Parakeet CTC that is sure of hearing a given sentence in any audio."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from asrconf.calibration.presets import CTC
from asrconf.models.activations import log_softmax
from asrconf.models.base import FRAME_SECONDS, Encoded
from asrconf.models.parakeet.ctc import ParakeetCTC

SURE, UNSURE = 13.0, 4.0


class Dictated(ParakeetCTC):
    """Its states are the logits themselves. A word that ends in "?" is heard unsurely."""

    def __init__(self, folder, sentence):
        super().__init__(CTC, Path(folder), "cpu", float32=True)
        self.sentence, self.encodings, self.detect_overlap = sentence, 0, None

    def encode_batch(self, clips):
        self.encodings += len(clips)
        steps = [(self.blank, SURE)]
        for word in self.sentence.lower().split():
            for token in self._spell([word.strip(".,?")]):
                steps += [(token, UNSURE if word.endswith("?") else SURE), (self.blank, SURE)]
        logits = np.zeros((len(steps), self.blank + 1), np.float32)
        for row, (token, logit) in zip(logits, steps, strict=True):
            row[token] = logit
        batch = [Encoded.of(samples, logits) for samples in clips]
        return [replace(each, frames=_spread(len(steps), each.seconds)) for each in batch]

    def _head(self, states):
        return log_softmax(states)


def _spread(count, seconds):
    return np.linspace(0, seconds / FRAME_SECONDS - 1, count).astype(int)
