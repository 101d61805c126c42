"""Choosing scorers by language, so that a model is downloaded only when it is needed."""

import itertools
import logging
import os
import re
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.audio import Recording
from asrconf.models import loudness
from asrconf.models.base import Model
from asrconf.scoring import multilingual, segmenting
from asrconf.scoring.scorer import Item, Outcome, Progress, Scorer
from asrconf.text import languages
from asrconf.transcript import GENERATOR, Seconds, Utterance, Word, audio_track

# Below this mean confidence, the multilingual model may be guessing at a language that it lacks.
LEAST_CONFIDENCE = 0.7
# Audio is transcribed and then scored in chunks of about this length, whose states wait on disk.
CHUNK_SECONDS: Seconds = 1200
# To guess a file's length by, without decoding it.
BYTES_PER_SECOND = 8000

log = logging.getLogger(__name__)

# An item with its scorers' names and the share of its work that is left, or why it has none.
Routed = tuple[tuple[str, ...], Item, float] | InputError


@dataclass(frozen=True)
class Routes:
    """Which models score which languages."""

    english: tuple[str, ...]
    multilingual: str  # for the languages of `languages.PARAKEET_TDT`; it also writes transcripts
    fallback: str  # for those of `languages.WHISPER_SMALL`; it also tells an unknown language
    largest: str | None = None  # for those of `languages.WHISPER_LARGE`

    @property
    def models(self) -> set[str]:
        return {*self.english, self.multilingual, self.fallback, self.largest or self.fallback}

    def scorers(self, language: str, is_generated: bool = False) -> tuple[str, ...]:
        """The scorers of a language. One that none hears well enough is refused."""
        if language == "en":
            # A model flatters its own words.
            return tuple(m for m in self.english if not is_generated or m != self.multilingual)
        if language in languages.PARAKEET_TDT:
            return (self.multilingual,)
        if language in languages.WHISPER_SMALL:
            return (self.fallback,)
        if language in languages.WHISPER_LARGE:
            return (self.largest or self.fallback,)
        raise InputError(
            f"no preset's scorer hears the language {language!r} well enough to judge it; "
            "if that is not the language, give --language, and if you have a model for it, --scorer"
        )


class Router:
    """Scores each item with the scorers of its language, loading each model on first use."""

    def __init__(
        self, routes: Routes, load: Callable[[str], Model], cache: Path | None, allow_commands: bool
    ) -> None:
        self.routes, self._load = routes, load
        self._cache, self._allow_commands = cache, allow_commands
        self._models: dict[str, Model] = {}
        self._has_warned = False

    @staticmethod
    def language_code(language: str) -> str:
        """The scorers' name for a language: "zh" for "zh-CN"."""
        code = languages.primary_code(language)
        if not re.fullmatch("[a-z]{2}|haw|yue", code):
            raise InputError(f"no scorer knows the language {language!r}; give a code, such as de")
        return code

    def score(self, items: Sequence[Item], progress: Progress | None = None) -> Iterator[Outcome]:
        """As `Scorer.score`."""
        tally = _Tally(progress, len(items))
        items = [*map(_with_language, items)]
        ways = [multilingual.scorer_for(item[0]) for item in items]
        pairs = zip(ways, items, strict=True)
        for is_mixed, group in itertools.groupby(pairs, lambda pair: bool(pair[0])):
            if not is_mixed:
                yield from self._score_plain([item for _, item in group], tally)
                continue
            for way, (_, *others) in group:
                assert way
                outcomes = [way(self._score_each), *self._score_each(others)]
                tally.part(1)(1)
                errors = (each for each in outcomes if isinstance(each, InputError))
                yield next(errors, None) or [o[0] for o in outcomes if isinstance(o, list)]

    def _score_each(self, utterances: list[Utterance]) -> list[Outcome]:
        return [*self.score([[each] for each in utterances])] if utterances else []

    def _score_plain(self, items: Sequence[Item], tally: "_Tally") -> Iterator[Outcome]:
        """Score items that are each in one language."""
        for chunk in _chunks(items):
            with tempfile.TemporaryDirectory(prefix="asrconf-") as scratch:
                is_pending = any(map(_needs_transcribing, chunk))
                cache = self._cache or (Path(scratch) if is_pending else None)
                routed = self._route(chunk, cache, tally)
                yield from self._score_routed(routed, cache, tally)

    def transcribe(
        self, utterances: Sequence[Utterance], progress: Progress | None = None
    ) -> Iterator[Utterance | InputError]:
        """Transcribe each utterance as `score` does one that has no words."""
        tally = _Tally(progress, len(utterances))
        for chunk in _chunks([[replace(each, words=None)] for each in utterances]):
            part = tally.part(len(chunk))
            yield from self._transcribe([item[0] for item in chunk], self._cache, part)

    def _route(self, items: Sequence[Item], cache: Path | None, tally: "_Tally") -> list[Routed]:
        """Give each item its scorers, first transcribing those with no words or no language."""
        pending = [item[0] for item in items if _needs_transcribing(item)]
        try:
            transcripts = iter(self._transcribe(pending, cache, tally.part(len(pending) / 2)))
        except InputError as error:
            if len(pending) == len(items):
                raise
            transcripts = iter([error] * len(pending))  # those that need no transcribing go on
        routed: list[Routed] = []
        for item in items:
            is_generated, weight = item[0].words is None, 1.0
            if _needs_transcribing(item):
                if isinstance(transcript := next(transcripts), InputError):
                    routed.append(transcript)
                    continue
                item, weight = [_completed(each, transcript) for each in item], 0.5
            language = languages.primary_code(item[0].language or "en")
            try:
                routed.append((self.routes.scorers(language, is_generated), item, weight))
            except InputError as error:
                routed.append(InputError(f"{item[0].audio or item[0].id}: {error}"))
        return routed

    def _score_routed(
        self, routed: Sequence[Routed], cache: Path | None, tally: "_Tally"
    ) -> Iterator[Outcome]:
        good = [each for each in routed if not isinstance(each, InputError)]
        outcomes = {}
        for names in dict.fromkeys(names for names, _, _ in good):
            items = [item for own, item, _ in good if own == names]
            progress = tally.part(sum(weight for own, _, weight in good if own == names))
            try:
                outcomes[names] = self._scorer(names, cache).score(items, progress)
            except InputError as error:
                if len(items) == len(routed):
                    raise
                outcomes[names] = iter([error] * len(items))  # the other languages go on
        for each in routed:
            yield each if isinstance(each, InputError) else next(outcomes[each[0]])

    def _transcribe(
        self, utterances: Sequence[Utterance], cache: Path | None, progress: Progress
    ) -> list[Utterance | InputError]:
        """Transcribe each with a model that knows its language, and name that language."""
        own = [each for each in utterances if not _needs_fallback(each.language)]
        # The model takes no language, and naming one spares detecting it.
        asked = [replace(each, language="en") for each in own]
        scorer = self._scorer([self.routes.multilingual], cache) if own else None
        first = iter(scorer.transcribe(asked, progress) if scorer else ())
        results = [None if _needs_fallback(each.language) else next(first) for each in utterances]
        return [
            result if isinstance(result, InputError) else self._settle(each, result, cache)
            for each, result in zip(utterances, results, strict=True)
        ]

    def _settle(
        self, utterance: Utterance, first: Utterance | None, cache: Path | None
    ) -> Utterance | InputError:
        """Keep the multilingual model's transcript, unless the language is one that it lacks."""
        if first and utterance.language:
            return replace(first, language=utterance.language)
        language = _language_of(first.words) if first else None
        if first and _is_sure(first) and language in languages.PARAKEET_TDT:
            return replace(first, language=language)
        if first and not first.words and self._is_silent(utterance):
            return first
        try:
            known = utterance.language and languages.primary_code(utterance.language)
            names = self.routes.scorers(known) if known else (self.routes.fallback,)
            scorer = self._scorer(names, cache)
        except InputError as error:
            if not first:
                return error
            if not self._has_warned:
                log.warning("%s: its language is unsure, as %s", utterance.id, error)
                self._has_warned = True
            return replace(first, language=language if language in languages.PARAKEET_TDT else "en")
        (second,) = scorer.transcribe([utterance])
        if first and isinstance(second, Utterance) and not _needs_fallback(second.language):
            return replace(first, language=second.language)
        if not known and isinstance(second, Utterance) and _needs_largest(second.language):
            return self._settle(replace(utterance, language=second.language), None, cache)
        return second

    def _is_silent(self, utterance: Utterance) -> bool:
        recording = Recording(str(utterance.audio), self._allow_commands)
        spans = segmenting.cut(recording, *recording.clamp(utterance.start, utterance.end))
        return all(loudness.is_silent(recording.read(*span)) for span in spans)

    def _scorer(self, names: Sequence[str], cache: Path | None) -> Scorer:
        for name in names:
            if name not in self._models:
                self._models[name] = self._load(name)
        return Scorer([self._models[name] for name in names], cache, self._allow_commands)


class _Tally:
    """Adds up the progress of the parts of a run, each of which is worth some items."""

    def __init__(self, progress: Progress | None, items: int) -> None:
        self._progress, self._items, self._done = progress, items, 0.0

    def part(self, worth: float) -> Progress:
        last = 0.0

        def report(share: float) -> None:
            nonlocal last
            self._done, last = self._done + worth * (share - last), share
            if self._progress:
                self._progress(min(self._done / self._items, 1.0))

        return report


def _with_language(item: Item) -> Item:
    """The item with the language that its words tell, if it names none."""
    language = item[0].language or _language_of(next((u.words for u in item if u.words), None))
    if not language and all(each.words == () for each in item):
        language = "en"  # there is nothing to score
    return [replace(each, language=language) for each in item]


def _language_of(words: Sequence[Word] | None) -> str | None:
    texts = [word.text for word in (words or ())[: 10 * languages.SAMPLE_WORDS]]
    return languages.identify([word for word in text.speech(texts) if word]) if words else None


def _needs_transcribing(item: Item) -> bool:
    return not item[0].language or any(each.words is None for each in item)


def _needs_fallback(language: str | None) -> bool:
    return bool(language) and languages.primary_code(language or "") not in languages.PARAKEET_TDT


def _needs_largest(language: str | None) -> bool:
    return language in languages.WHISPER_LARGE


def _is_sure(transcript: Utterance) -> bool:
    known = [word.confidence for word in transcript.words or () if word.confidence is not None]
    return bool(known) and statistics.fmean(known) >= LEAST_CONFIDENCE


def _completed(hypothesis: Utterance, transcript: Utterance) -> Utterance:
    """A hypothesis with a transcript's language, and its words if it has none."""
    if hypothesis.words is None:
        extras = {**hypothesis.extras, GENERATOR: transcript.extras.get(GENERATOR)}
        hypothesis = replace(hypothesis, words=transcript.words, calibrated=None, extras=extras)
    return replace(hypothesis, language=transcript.language)


def _chunks(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Group items so that a group holds a bounded length of audio to transcribe."""
    chunk: list[Item] = []
    seconds = 0.0
    for item in items:
        chunk.append(item)
        seconds += _rough_seconds(item[0]) if _needs_transcribing(item) else 0
        if seconds >= CHUNK_SECONDS:
            yield chunk
            chunk, seconds = [], 0.0
    if chunk:
        yield chunk


def _rough_seconds(utterance: Utterance) -> Seconds:
    if utterance.end is not None:
        return utterance.end - (utterance.start or 0.0)
    path, _ = audio_track(utterance.audio or "")
    return os.path.getsize(path) / BYTES_PER_SECOND if os.path.isfile(path) else 10.0
