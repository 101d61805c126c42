"""CTC models from Hugging Face: wav2vec2 and its kin."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.models import card, ctc, hub
from asrconf.models.base import Encoded, Trace
from asrconf.models.pytorch.base import TorchModel
from asrconf.models.wav2vec2.network import Network
from asrconf.text.normalising import plain_letters
from asrconf.transcript import Span, Word

SHORTEST_SAMPLES = RATE // 10
# A word answers for this many frames on each side, where a letter that it lacks would be heard.
REACH_FRAMES = 6


class CTC(TorchModel[np.ndarray]):
    frame_synchronous = True
    skipped_posterior = math.inf  # it skips none
    log_odds_weight = 0.3

    def __init__(self, name: str, folder: Path, device: str, float32: bool) -> None:
        super().__init__(name, folder, device, float32)
        config = hub.read_settings(folder / "config.json")
        try:
            self.network: Any = Network(folder).eval().requires_grad_(False).to(self.device)
        except KeyError as error:
            raise InputError(
                f"{name}: not a trained recogniser: its weights lack {error}"
            ) from None
        # Some of its kin read their layers' weights directly.
        if config.get("model_type") in ("wav2vec2", "hubert"):
            self.quantise(self.network)
        self.blank = config.get("pad_token_id", 0)
        self.alphabet = _alphabet(folder, len(self.network.lm_head.weight), self.blank)
        self.letters = {index: letter for letter, index in self.alphabet.items()}
        self.separator = self.alphabet.get(" ")
        self.languages = _languages(name, folder)

    def encoder_states(self, clips: Sequence[np.ndarray]) -> list[Tensor]:
        padded = (np.pad(each, (0, max(0, SHORTEST_SAMPLES - len(each)))) for each in clips)
        return self.network([*map(self.tensor, padded)])

    def generate(self, batch: Sequence[Encoded]) -> list[tuple[Word, ...]]:
        return [self._greedy_decode(encoded) for encoded in batch]

    def force(self, encoded: Encoded, words: Sequence[str]) -> Trace:
        spellings = [self._spell(tokens) for tokens in encoded.spoken(words)]
        targets = [index for spelling in spellings for index in spelling]
        spellers = [word for word, spelling in enumerate(spellings) for _ in spelling]
        states, emissions = encoded.states, self.on_arrays(self._head)(encoded.states)
        # Some models end a clip with a separator and some do not: do as this one did.
        emitted = [index for index in emissions.argmax(1).tolist() if index != self.blank]
        if targets[-1:] == [self.separator] and emitted[-1:] != [self.separator]:
            del targets[-1], spellers[-1]
        # With more letters than frames, each frame is used several times.
        if (repeats := -(-ctc.frames_needed(targets) // len(states))) > 1:
            states, emissions = states.repeat(repeats, 0), emissions.repeat(repeats, 0)
        path = ctc.force_align(emissions, targets, self.blank)
        owners, frames = self._assign_frames(path, spellers)
        step = encoded.seconds / len(states)
        spans: list[Span | None] = [
            (frames[word][0] * step, frames[word][1] * step) if word in frames else None
            for word in range(len(words))
        ]
        return Trace(
            words=words,
            spans=spans,
            ids=path,
            owners=owners,
            states=states,
            head=self.on_arrays(self._head),
            encoded=encoded,
            source=states,
            decode=lambda source: source,  # there is no decoder
        )

    def log_odds(self, trace: Trace, word: int, alternatives: Sequence[str]) -> list[float]:
        """Each alternative's log-odds, summed over all paths through it and its neighbours."""
        spelled = [index for index, rows in enumerate(trace.rows) if rows]
        place = spelled.index(word)
        near = spelled[max(place - 1, 0) : place + 2]
        first, last = trace.rows[near[0]][0], trace.rows[near[-1]][-1] + 1
        edges = first, trace.rows[word][0], trace.rows[word][-1] + 1, last
        before, own, after = (
            ctc.collapse(trace.ids[start:end].tolist(), self.blank)
            for start, end in itertools.pairwise(edges)
        )
        spellings = [self._spell(alternative.split()) for alternative in alternatives]
        if not after and own[-1] != self.separator:
            spellings = [s[:-1] if s[-1:] == [self.separator] else s for s in spellings]
        targets = [before + spelling + after for spelling in [own, *spellings]]
        forced, *others = ctc.log_likelihoods(trace.log_probs[first:last], targets, self.blank)
        return [
            float(other - forced) if spelling or not alternative else -math.inf
            for other, spelling, alternative in zip(others, spellings, alternatives, strict=True)
        ]

    def _spell(self, tokens: Sequence[str]) -> list[int]:
        """A word's ids, with a separator after each token; none if the alphabet lacks a letter."""
        ids = []
        for token in tokens:
            for letter in token:
                # "café" is spelled "cafe", and "don't" is "dont" where there is no apostrophe.
                known = (
                    letter if letter in self.alphabet else plain_letters(letter).replace("'", "")
                )
                if any(part not in self.alphabet for part in known):
                    return []
                ids += [self.alphabet[part] for part in known]
            if ids and self.separator is not None and text.separators([token, token])[1]:
                ids.append(self.separator)
        return ids

    def _assign_frames(
        self, path: np.ndarray, spellers: list[int]
    ) -> tuple[np.ndarray, dict[int, tuple[int, int]]]:
        """The word that answers for each frame, and the frames from each word's letters' start
        to their end."""
        emitting = path != self.blank
        fresh = emitting & (np.diff(path, prepend=self.blank) != 0)
        spelled = np.array([-1, *spellers])[fresh.cumsum() * emitting]
        owners = np.full(len(path), -1)
        frames, floor = {}, 0
        for word in dict.fromkeys(spellers):
            own = np.flatnonzero(spelled == word)
            letters = own[path[own] != self.separator]
            frames[word] = (int(letters[0]), int(letters[-1]) + 1)
            end = letters[-1] + 1 + REACH_FRAMES
            if own[-1] > letters[-1]:
                end = min(end, own[-1] + 1)
            owners[max(floor, own[0] - REACH_FRAMES) : end] = word
            owners[own] = word
            floor = own[-1] + 1
        return owners, frames

    def _head(self, states: Tensor) -> Tensor:
        return self.network.lm_head(states).log_softmax(1)

    def _greedy_decode(self, encoded: Encoded) -> tuple[Word, ...]:
        """The best path's words, each with the mean probability of its letters."""
        scores, path = self._head(self.tensor(encoded.states)).exp().max(1)
        frames: list[int] = []
        line = ""
        for index, run in itertools.groupby(enumerate(path.tolist()), key=lambda pair: pair[1]):
            if index in self.letters:
                line += self.letters[index]
                frames.append(next(run)[0])
        step = encoded.seconds / len(path)
        return tuple(
            Word(
                line[start:end],
                frames[start] * step,
                (frames[end - 1] + 1) * step,
                float(scores[frames[start:end]].mean()),
            )
            for start, end in text.locate(line)
        )


def _languages(name: str, folder: Path) -> frozenset[str] | None:
    """The languages that a model's own files name, if they do."""
    if hub.identity(name) == hub.identity("facebook/wav2vec2-base-960h"):
        return frozenset(["en"])  # a copy may lack the card
    # MMS has an adapter for each of its languages, and its weights hold only this one's.
    adapter = hub.read_settings(folder / "tokenizer_config.json").get("target_lang")
    code = adapter and card.short_code(adapter.partition("-")[0])
    return frozenset([code]) if code else card.languages(folder)


def _alphabet(folder: Path, size: int, blank: int) -> dict[str, int]:
    """Lower-case letters to ids, with a space for the token between words."""
    settings = hub.read_settings(folder / "tokenizer_config.json")
    vocabulary = hub.read_settings(folder / "vocab.json")
    vocabulary = vocabulary.get(settings.get("target_lang", ""), vocabulary)
    separator = settings.get("word_delimiter_token") or "|"
    alphabet = {
        " " if token == separator else token.lower(): index
        for token, index in vocabulary.items()
        if len(token) == 1 and index != blank and index < size
    }
    if not alphabet:
        raise InputError(f"{folder}: a CTC scorer needs a vocab.json of single characters")
    return alphabet
