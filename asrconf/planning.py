"""Turning a recording and its transcripts into pieces of audio, each with its words."""

import functools
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from asrconf import hearing, lexicon, segmenting, text
from asrconf.audio import Recording
from asrconf.models.base import Model
from asrconf.normalising import fold, readings
from asrconf.parallel import parallel_map
from asrconf.transcript import Utterance, Word

# About this share of the work on a long recording goes to the first hearing.
SKIMMING_SHARE = 0.6


@dataclass
class Piece(hearing.Clip):
    """A clip with, for each transcript, its words there by index and what was measured."""

    shares: list[dict[int, str]] = field(default_factory=list)
    transcribe: bool = False  # whether some transcript has yet to be made
    heard: dict[Model, tuple[Word, ...]] = field(default_factory=dict)
    measured: list[Any] = field(default_factory=list)

    @property
    def transcript(self) -> tuple[Word, ...]:
        """What the first model heard."""
        return next(iter(self.heard.values()), ())


class Plan:
    """The work for one span of audio and one or more transcripts of it."""

    def __init__(
        self,
        versions: Sequence[Utterance],
        recording: Recording,
        models: Sequence[Model],
        cache: Path | None,
        progress: Callable[[float], None],
    ) -> None:
        """`progress` takes the share of this plan's work that is done."""
        self.done = 0.0
        first = versions[0]
        self.versions = versions
        self.speech = [speech(version.words or (), version.language) for version in versions]
        self.span = recording.clamp(first.start, first.end)
        channel = recording.channel(first.channel)
        spans = segmenting.cut(recording, *self.span, channel)
        seconds = self.span[1] - self.span[0]
        whole = len(spans) == 1 and all(segmenting.fits(words, seconds) for words in self.speech)
        self._scratch = None
        if not whole and not cache:
            # Placing words takes a first hearing, whose states wait on disk for the second.
            self._scratch = tempfile.TemporaryDirectory(prefix="asrconf-")
            cache = Path(self._scratch.name)
        language = first.language or ("en" if lexicon.looks_english(self.speech[0]) else None)
        transcribe = any(version.words is None for version in versions)
        self.pieces = [
            Piece(recording, *span, channel, language, cache, [{} for _ in versions], transcribe)
            for span in spans
        ]
        if whole:
            self.pieces[0].shares = [
                {index: word for index, word in enumerate(words) if word} for words in self.speech
            ]
        else:
            language = language or hearing.detect_language(models, self.pieces)
            self._share_out(models, language, progress)

    def _share_out(
        self, models: Sequence[Model], language: str, progress: Callable[[float], None]
    ) -> None:
        for piece in self.pieces:
            piece.language = language
        usable = [model for model in models if hearing.knows(model, language)]
        if not usable or not any(map(any, self.speech)):
            return
        skim = functools.partial(_skim, max(usable, key=lambda model: model.synchronous))
        heard: list[tuple[Word, ...]] = []
        for batch in parallel_map(skim, hearing.batches(self.pieces)):
            heard += batch
            self.done = SKIMMING_SHARE * len(heard) / len(self.pieces)
            progress(self.done)
        spans = [(piece.start, piece.end) for piece in self.pieces]
        for version, words in enumerate(self.speech):
            hints = _hints(self.versions[version])
            for index, place in enumerate(segmenting.place(words, spans, heard, language, hints)):
                if place is not None:
                    self.pieces[place].shares[version][index] = words[index]

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()


def speech(words: Sequence[Word], language: str | None) -> list[str]:
    """What scorers get for each word; empty for one that is not spoken."""
    bare = text.speech([word.text for word in words])
    return [fold(word) if readings(word, language or "en")[0] else "" for word in bare]


def _hints(utterance: Utterance) -> list[float]:
    """A time for each word, if the transcript has any. Line breaks carry their cues' times."""
    words = utterance.words or ()
    known = [(index, word.start) for index, word in enumerate(words) if word.start is not None]
    return np.interp(range(len(words)), *np.array(known).T).tolist() if known else []


def _skim(model: Model, batch: Sequence[hearing.Clip]) -> list[tuple[Word, ...]]:
    return [heard[model].heard if heard else () for heard in hearing.hear([model], batch)]
