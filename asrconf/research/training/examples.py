"""Training clips: decoded once into a file, and served in augmented batches."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.audio import RATE, Recording
from asrconf.io.files import write_whole
from asrconf.models.espnet.model import SHORTEST_SAMPLES
from asrconf.models.espnet.vocabulary import Vocabulary
from asrconf.research.training.config import Config
from asrconf.text.normalising import flatten, normalise
from asrconf.transcript import Utterance

LONGEST_LEAD_IN = RATE // 10
# Convolutions are compiled for each shape of batch, which takes as long as a small model's step.
LENGTH_STEP = RATE // 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    first: int  # in the file of samples
    length: int
    words: Sequence[str]
    speaker: str | None


def decode_all(
    utterances: Sequence[Utterance], folder: Path, longest: float, allow_commands: bool
) -> None:
    """Write what `Examples` reads. Bad items are reported by id and left out."""
    examples: list[Example] = []

    def chunks() -> Iterator[bytes]:
        recording, first = None, 0
        for each in utterances:
            spoken = text.speech([word.text for word in each.words or ()])
            words, _ = flatten(normalise(spoken, each.language or "en"))
            try:
                if not words or not each.audio:
                    raise InputError("has an empty transcript" if each.audio else "has no audio")
                if not recording or recording.path != each.audio:
                    recording = Recording(each.audio, allow_commands)
                samples = recording.read(*recording.clamp(each.start, each.end))
                if not SHORTEST_SAMPLES <= len(samples) <= longest * RATE:
                    limits = f"{SHORTEST_SAMPLES / RATE} to {longest:g} s"
                    raise InputError(f"lasts {len(samples) / RATE:.2f} s; training takes {limits}")
            except InputError as error:
                log.warning("%s is left out: %s", each.id, error)
                continue
            examples.append(Example(first, len(samples), words, each.speaker))
            first += len(samples)
            yield (samples.clip(-1, 1) * 32767).astype("<i2").tobytes()

    write_whole(folder / "samples.pcm", chunks())
    if not examples:
        raise InputError("none of the clips can be trained on")
    write_whole(folder / "examples.json", [json.dumps([astuple(each) for each in examples])])


class Examples:
    def __init__(self, folder: Path, config: Config) -> None:
        self.config = config
        self.all = [Example(*row) for row in json.loads((folder / "examples.json").read_bytes())]
        self._samples = folder / "samples.pcm"
        # Once words are aligned: those of each example, by its first sample, and of each speaker.
        self._words: dict[int, list[Example]] = {}
        self._pools: dict[str | None, list[Example]] = defaultdict(list)

    def read(self, example: Example) -> np.ndarray:
        samples = np.fromfile(self._samples, "<i2", example.length, offset=2 * example.first)
        return samples.astype(np.float32) / 32767

    def align(self, cuts: Sequence[int]) -> None:
        """Store word boundaries.

        `cuts` holds the sample at which each word of each example ends.
        """
        ends = iter(cuts)
        for example in [] if self._words else self.all:
            start, words = 0, []
            for word, end in zip(example.words, ends, strict=False):
                words.append(Example(example.first + start, end - start, [word], example.speaker))
                start = end
            self._words[example.first] = words
            self._pools[example.speaker] += words

    def batches(self, epoch: int) -> list[list[Example]]:
        """Clips of about one length together, and the batches shuffled."""
        random = np.random.default_rng([self.config.seed, epoch])
        lengths = np.array([each.length for each in self.all])
        batches: list[list[Example]] = [[]]
        for index in np.argsort(lengths * random.uniform(0.96, 1.04, len(lengths))):
            if len(batches[-1]) * lengths[index] >= self.config.batch_seconds * RATE:
                batches.append([])
            batches[-1].append(self.all[index])
        return [batches[index] for index in random.permutation(len(batches))]

    def tensors(
        self, batch: Sequence[Example], vocabulary: Vocabulary, random: np.random.Generator
    ) -> tuple[list[Tensor], Tensor]:
        """Speech, its lengths, tokens and their lengths, as ESPnet takes them; and the samples
        between which each token's word lies, as [clips, tokens, 2]."""
        speech, tokens, spans = [], [], []
        # One speed for the batch keeps its clips of one length, so that little of it is padding.
        speed = 1 + random.uniform(-1, 1) * self.config.speed_change
        for example in batch:
            parts = self._words.get(example.first, [example])
            # New word orders leave the decoder nothing to recite, so it has to listen.
            if self._words and random.random() < self.config.splice:
                parts = self._splice(example, random)
                samples = np.concatenate([self.read(part) for part in parts])
            else:
                samples = self.read(example)
            speech.append(torch.from_numpy(self._vary(samples, speed, random)))
            spellings = vocabulary.spell([[word] for part in parts for word in part.words])
            tokens.append(torch.tensor([index for spelling in spellings for index in spelling]))
            edges = (
                np.cumsum([0, *(part.length for part in parts)]) * len(speech[-1]) / len(samples)
            )
            owners = [i for i, part in enumerate(parts) for _ in part.words]
            owners = np.repeat(owners, [len(spelling) for spelling in spellings]).tolist()
            spans.append(torch.tensor([edges[i : i + 2].tolist() for i in owners]).view(-1, 2))
        longest = max(range(len(speech)), key=lambda index: len(speech[index]))
        speech[longest] = F.pad(speech[longest], (0, -len(speech[longest]) % LENGTH_STEP))
        tensors = [
            pad_sequence(speech, batch_first=True),
            torch.tensor([len(each) for each in speech]),
            pad_sequence(tokens, batch_first=True, padding_value=-1).long(),
            torch.tensor([len(each) for each in tokens]),
        ]
        return tensors, pad_sequence(spans, batch_first=True)

    def _splice(self, example: Example, random: np.random.Generator) -> list[Example]:
        """Make a new clip of about this length from random words of its speaker."""
        pool = self._pools[example.speaker]
        parts: list[Example] = []
        for index in random.integers(len(pool), size=2 * len(example.words)):
            if not parts or sum(part.length for part in [*parts, pool[index]]) <= example.length:
                parts.append(pool[index])
        return parts

    def _vary(self, samples: np.ndarray, speed: float, random: np.random.Generator) -> np.ndarray:
        """Change a clip's speed, and add a lead-in so that frames fall differently."""
        samples = np.pad(samples, (0, max(0, 2 * SHORTEST_SAMPLES - len(samples))))
        varied = np.interp(np.arange(0, len(samples) - 1, speed), np.arange(len(samples)), samples)
        return np.pad(varied, (int(random.integers(LONGEST_LEAD_IN)), 0), "reflect").astype(
            np.float32
        )
