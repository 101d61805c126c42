"""What the two Parakeet families share: the encoder, the subwords and word times."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers

from asrconf import text
from asrconf.errors import InputError
from asrconf.models import hub
from asrconf.models.base import FRAME_SECONDS, Encoded, Model
from asrconf.models.parakeet import features, graph_cache, overlap, runtime
from asrconf.models.parakeet.weights import Weights
from asrconf.transcript import Span, Word

WORD_START = "\u2581"
# A token is emitted in one frame, but its sound goes on for up to this many more.
TAIL_FRAMES = 3


class Emission(NamedTuple):
    """A token that a model decoded."""

    token: int
    frame: int
    probability: float


class Parakeet(Model[np.ndarray]):
    further_measures = (
        *("regret", "regret-before", "regret-after"),
        *("conviction", "same-letters", "same-sound", "frequency-lead"),
    )
    spells_names = True
    takes_long_segments = True
    writes_verbatim = True
    proposes_corrections = True
    blank: int

    def __init__(self, name: str, folder: Path, device: str, float32: bool) -> None:
        super().__init__(name, folder, device, float32)
        self.config = hub.read_settings(folder / "config.json")
        on_gpu, files = runtime.uses_gpu(device), self.weight_files
        if not files or files[0].suffix != ".safetensors":
            raise InputError(f"{name}: has no model.safetensors")
        self.weights = Weights(files)
        self.tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "<pad>" in a transcript is text
        self.unknown = self.tokenizer.token_to_id("<unk>")
        pieces = (self.tokenizer.id_to_token(i) or "" for i in range(self.config["vocab_size"]))
        self.pieces = ["" if p.startswith("<") else p.replace(WORD_START, " ") for p in pieces]
        # CUDA has no kernel for the int8 product.
        self.quantised = not float32 and not on_gpu
        graph = graph_cache.locate(name, files, self.config["encoder_config"], self.quantised)
        self.encoder = runtime.Encoder(graph, device if on_gpu else "cpu")
        # It is fetched now, so that a machine that has the scorer needs the network no more.
        is_from_hub = name in hub.PINS and folder.name == hub.PINS[name].revision
        self.detect_overlap = overlap.detector(may_download=is_from_hub)

    def encode_batch(self, clips: Sequence[np.ndarray]) -> list[Encoded]:
        batch = []
        for samples in clips:
            mel, frames = features.extract(samples, self.config["encoder_config"]["num_mel_bins"])
            batch.append(replace(Encoded.of(samples, self.encoder(mel)), frames=frames))
        return batch

    def _text(self, ids: list[int]) -> str:
        return "".join(self.pieces[index] for index in ids)

    def _words(self, encoded: Encoded, emissions: Sequence[Emission]) -> tuple[Word, ...]:
        """Decoded tokens as timed words, each as confident as its weakest token."""
        pieces = [self.pieces[each.token] for each in emissions]
        line = "".join(pieces)
        offsets = [*itertools.pairwise(itertools.accumulate(map(len, pieces), initial=0))]
        units = text.locate(line)
        owned = text.overlapping([text.core(line, *unit) for unit in units], offsets)
        spans = word_spans(encoded, [[emissions[row].frame for row in rows] for rows in owned])
        return tuple(
            Word(line[slice(*unit)], *span, min(emissions[row].probability for row in rows))
            if span
            else Word(line[slice(*unit)])
            for unit, rows, span in zip(units, owned, spans, strict=True)
        )


def word_spans(encoded: Encoded, emitted: Sequence[Sequence[int]]) -> list[Span | None]:
    """Each word's times, from the states at which its tokens were emitted."""
    assert encoded.frames is not None
    spans: list[Span | None] = []
    limit = encoded.seconds
    for states in reversed(emitted):
        if not states:
            spans.append(None)
            continue
        first, last = encoded.frames[[states[0], states[-1]]].tolist()
        end = min((last + 1 + TAIL_FRAMES) * FRAME_SECONDS, limit)
        limit = min(first * FRAME_SECONDS, end)
        spans.append((limit, end))
    return spans[::-1]


def regret_between(log_probs: np.ndarray, path: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What a path's steps lose to the best choice at each, summed before each of some steps.

    The last of `rows` stands for the end, so it also takes its own step's loss and later ones.
    """
    losses = log_probs.max(1) - log_probs[np.arange(len(path)), path]
    losses[rows[:-1]] = 0
    return np.bincount(rows[:-1].searchsorted(np.arange(len(path))), losses, len(rows))
