"""The one scoring path: audio and words in, the same words with scores and times out."""

import functools
import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrconf import hearing, surplus
from asrconf.audio import Recording
from asrconf.errors import InputError
from asrconf.measuring import Learned, Traces, force, measure
from asrconf.merging import merge
from asrconf.models.base import Model
from asrconf.parallel import parallel_map
from asrconf.planning import Piece, Plan, speech
from asrconf.transcript import Gap, Utterance, Word, shift

Progress = Callable[[float], None]  # takes the share of the work that is done
Visit = Callable[[Traces], Any]

log = logging.getLogger(__name__)


class Scorer:
    """Forces transcripts through models. The first model transcribes where there is none."""

    def __init__(
        self, models: Sequence[Model], cache: Path | None = None, allow_commands: bool = False
    ) -> None:
        self.models = models
        self.cache = cache
        self.allow_commands = allow_commands
        self.learned: Learned = {}
        self._languages: set[str] = set()

    def score(
        self, items: Sequence[Sequence[Utterance]], progress: Progress | None = None
    ) -> Iterator[list[Utterance] | InputError]:
        """One result an item, in order; a bad item gives its error and the rest go on.

        An item is one or more transcripts of the same audio, which each model encodes once.
        """
        for plan in self._run(items, progress, functools.partial(measure, learned=self.learned)):
            if isinstance(plan, InputError):
                yield plan
            else:
                yield [_result(plan, version) for version in range(len(plan.versions))]

    def transcribe(
        self, utterances: Sequence[Utterance], progress: Progress | None = None
    ) -> Iterator[Utterance | InputError]:
        """The first model's words and its own confidence, with no scores."""
        items = [[replace(utterance, words=None)] for utterance in utterances]
        for plan in self._run(items, progress, None):
            yield plan if isinstance(plan, InputError) else _transcribed(plan, 0)

    def observe(
        self, utterances: Sequence[Utterance], visit: Visit, progress: Progress | None = None
    ) -> Iterator[list[Any] | InputError]:
        """For each utterance, what `visit` makes of each piece that has words."""
        for plan in self._run([[utterance] for utterance in utterances], progress, visit):
            if isinstance(plan, InputError):
                yield plan
            else:
                yield [p.measured[0] for p in plan.pieces if p.measured and p.shares[0]]

    def language_code(self, language: str) -> str:
        """The scorers' name for a language: "zh" for "zh-CN"."""
        code = language.lower().replace("_", "-").partition("-")[0]
        if not any(hearing.knows(model, code) for model in self.models):
            known = sorted({known for model in self.models for known in model.languages or ()})
            raise InputError(f"no scorer knows the language {language!r}; try {' '.join(known)}")
        return code

    def _run(
        self, items: Sequence[Sequence[Utterance]], progress: Progress | None, visit: Visit | None
    ) -> Iterator[Plan | InputError]:
        waiting: deque[Plan | InputError] = deque()
        open_recording = functools.lru_cache(maxsize=2)(Recording)

        pieces_done = items_done = 0

        def report(partly: float) -> None:
            if progress and items:
                progress((items_done + partly) / len(items))

        def pieces() -> Iterator[Piece]:
            for versions in items:
                try:
                    if not versions[0].audio:
                        raise InputError("names no audio file")
                    if language := versions[0].language:
                        code = self.language_code(language)
                        versions = [replace(version, language=code) for version in versions]
                    recording = open_recording(versions[0].audio, self.allow_commands)
                    plan = Plan(versions, recording, self.models, self.cache, report)
                except InputError as error:
                    waiting.append(error)
                else:
                    waiting.append(plan)
                    yield from plan.pieces

        # Batches ignore where items end, so count off the finished pieces.
        work = functools.partial(self._work, visit=visit)
        for count in itertools.chain(parallel_map(work, hearing.batches(pieces())), [0]):
            pieces_done += count
            while waiting and _size(waiting[0]) <= pieces_done:
                plan = waiting.popleft()
                pieces_done, items_done = pieces_done - _size(plan), items_done + 1
                yield plan if isinstance(plan, InputError) else self._close(plan)
            if waiting and isinstance(first := waiting[0], Plan):
                report(first.done + (1 - first.done) * pieces_done / _size(first))
            else:
                report(0)

    def _work(self, batch: list[Piece], visit: Visit | None) -> int:
        requests: list[tuple[hearing.Hearing, Sequence[str]]] = []
        wanted = []  # for each piece and transcript, its request's index
        for piece, heard in zip(batch, hearing.hear(self.models, batch), strict=True):
            texts = [tuple(share.values()) for share in piece.shares] if heard else []
            piece.heard = {model: encoded.heard for model, encoded in heard.items()}
            if heard and piece.transcribe:
                texts.append(tuple(speech(piece.transcript, piece.language)))
            elif heard:
                piece.heard |= _with_times(heard, texts)
            # Engines often agree, and then one pass serves them all.
            distinct = {
                w: i for i, w in enumerate(dict.fromkeys(filter(None, texts)), len(requests))
            }
            requests += [(heard, words) for words in distinct]
            wanted.append([distinct.get(words, -1) for words in texts])
        if visit:
            results = {index: visit(traces) for index, traces in force(requests)}
            for piece, indexes in zip(batch, wanted, strict=True):
                piece.measured = [results.get(index, []) for index in indexes]
        return len(batch)

    def _close(self, plan: Plan) -> Plan | InputError:
        plan.close()
        language = plan.pieces[0].language
        if not language:
            return plan
        deaf = [model.name for model in self.models if not hearing.knows(model, language)]
        if len(deaf) == len(self.models):
            audio = plan.versions[0].audio
            return InputError(f"{audio}: no scorer knows the language {language!r}")
        if language not in self._languages:
            self._languages.add(language)
            for name in deaf:
                log.warning("%s is left out: it does not know the language %r", name, language)
        return plan


def _with_times(
    heard: hearing.Hearing, texts: Sequence[Sequence[str]]
) -> dict[Model, tuple[Word, ...]]:
    """A gap needs times, which cost the first model a pass unless another one has them."""
    if any(model.synchronous for model in heard):
        return {}
    model, encoded = next(iter(heard.items()))
    own = {model: encoded.heard}
    if not any(surplus.gaps(words, own, encoded.language) for words in set(texts)):
        return {}
    spans = model.force(encoded, [word.text for word in encoded.heard]).spans
    pairs = zip(encoded.heard, spans, strict=True)
    return {model: tuple(replace(w, start=s[0], end=s[1]) if s else w for w, s in pairs)}


def _size(plan: Plan | InputError) -> int:
    return 0 if isinstance(plan, InputError) else len(plan.pieces)


def _transcribed(plan: Plan, version: int) -> Utterance:
    words = tuple(shift(word, piece.start) for piece in plan.pieces for word in piece.transcript)
    utterance = replace(plan.versions[version], words=words, language=plan.pieces[0].language)
    return replace(utterance, confidence=None, calibrated=None)


def _result(plan: Plan, version: int) -> Utterance:
    utterance = replace(plan.versions[version], language=plan.pieces[0].language)
    spoken, heard_by_us = plan.speech[version], utterance.words is None
    if heard_by_us:
        utterance = _transcribed(plan, version)
        spoken = [
            word for piece in plan.pieces for word in speech(piece.transcript, piece.language)
        ]
    measured: dict[int, Word] = {}
    count = itertools.count()
    for piece in plan.pieces:
        if piece.measured:
            words = piece.measured[-1 if heard_by_us else version]
            indexes = [next(count) for _ in words] if heard_by_us else piece.shares[version]
            measured |= {i: shift(w, piece.start) for i, w in zip(indexes, words, strict=True)}
    return replace(merge(utterance, spoken, measured, plan.span), gaps=_gaps(plan, spoken))


def _gaps(plan: Plan, spoken: Sequence[str]) -> tuple[Gap, ...]:
    heard: dict[Model, list[Word]] = {}
    for piece in plan.pieces:
        for model, words in piece.heard.items():
            # With no times of its own, a word is somewhere in its piece.
            heard.setdefault(model, []).extend(
                Word(w.text, piece.start, piece.end, w.confidence)
                if w.start is None
                else shift(w, piece.start)
                for w in words
            )
    return tuple(surplus.gaps(spoken, heard, plan.pieces[0].language or "en")) if heard else ()
