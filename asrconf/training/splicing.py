"""Finding where words end, so that new clips can be spliced from them."""

import itertools
from typing import Any

import numpy as np
import torch

from asrconf.audio import RATE
from asrconf.models import espnet
from asrconf.models.base import Encoded
from asrconf.models.vocabulary import Vocabulary
from asrconf.training.examples import Examples

WINDOW = RATE // 50


@torch.no_grad()
def word_ends(network: Any, examples: Examples, vocabulary: Vocabulary) -> list[int]:
    """For each word of each example, the sample at which to cut after it."""
    network.eval()
    cuts = []
    for example in examples.all:
        samples = examples.read(example)
        encoded = Encoded(espnet.encode(network, samples), len(samples) / RATE)
        spellings = vocabulary.spell([[word] for word in example.words])
        # CTC marks a moment inside each word; the edge is the quietest point between two.
        end = 0
        for before, after in itertools.pairwise(espnet.word_spans(network, encoded, spellings)):
            if before and after:
                first, last = max(end, int(before[1] * RATE) - WINDOW), int(after[0] * RATE)
                energy = np.convolve(samples[first : last + WINDOW] ** 2, np.ones(WINDOW), "valid")
                end = min(first + int(energy.argmin()) + WINDOW // 2, len(samples) - 1)
            cuts.append(end)
        cuts.append(len(samples))
    network.train()
    return cuts
