"""Turning a recording and its transcripts into segments of audio, each with its words."""

import functools
import itertools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from asrconf.io.audio import Recording
from asrconf.models import loudness
from asrconf.models.base import Model
from asrconf.parallel import parallel_map
from asrconf.scoring import encode, hallucinations, segmenting
from asrconf.scoring.corrections import propose_corrections
from asrconf.scoring.gaps import find_gaps
from asrconf.scoring.merging import merge
from asrconf.scoring.plan import Plan, Segment
from asrconf.scoring.redaction import conceal
from asrconf.text import figures, lexicon
from asrconf.text.normalising import fold, readings
from asrconf.transcript import GENERATOR, Span, Utterance, Word, shift

# About this share of the work on a long recording goes to the first pass.
FIRST_PASS_SHARE = 0.6
HALVINGS = 2

Transcripts = dict[Span, tuple[Word, ...]]  # a model's transcript of each segment


class SpeechSegment(Segment):
    def spoken_forms(self, words: Sequence[Word]) -> list[str]:
        return speech(words, self.language)

    def keep_transcripts(self, decoded: encode.EncoderOutputs) -> None:
        """Keep each model's own transcript, and time the first one's where a gap needs that."""
        super().keep_transcripts(decoded)
        if not decoded or self.transcribe or any(model.frame_synchronous for model in decoded):
            return
        model, encoded = next(iter(decoded.items()))
        own, texts = (
            {model: encoded.decoded},
            {tuple(indexed.values()) for indexed in self.word_indexes},
        )
        if any(find_gaps(words, own, encoded.language) for words in texts):
            spans = model.force(encoded, encoded.decoded_texts).spans
            pairs = zip(encoded.decoded, spans, strict=True)
            self.decoded[model] = tuple(
                replace(w, start=s[0], end=s[1]) if s else w for w, s in pairs
            )


class SpeechPlan(Plan):
    """Cuts a span of a recording into segments, and places each hypothesis's words in them."""

    def __init__(
        self,
        hypotheses: Sequence[Utterance],
        recording: Recording,
        models: Sequence[Model],
        cache: Path | None,
        progress: Callable[[float], None],
    ) -> None:
        """`progress` takes the share of this plan's work that is done."""
        first = hypotheses[0]
        self.hypotheses = hypotheses
        self.speech = [
            speech(hypothesis.words or (), hypothesis.language) for hypothesis in hypotheses
        ]
        self.span = recording.clamp(first.start, first.end)
        self._recording, self._channel = recording, recording.channel(first.channel)
        long = all(model.takes_long_segments for model in models)
        spans = segmenting.cut(recording, *self.span, self._channel, long)
        seconds = self.span[1] - self.span[0]
        whole = len(spans) == 1 and all(segmenting.fits(words, seconds) for words in self.speech)
        self._scratch = None
        if not whole and not cache:
            # Placing words takes a first pass, whose states wait on disk for the second.
            self._scratch = tempfile.TemporaryDirectory(prefix="asrconf-")
            cache = Path(self._scratch.name)
        language = first.language or ("en" if lexicon.looks_english(self.speech[0]) else None)
        self._cache = cache
        self.segments = [self._piece(span, language) for span in spans]
        if whole:
            self.segments[0].word_indexes = [
                {index: word for index, word in enumerate(words) if word} for words in self.speech
            ]
        else:
            language = language or encode.detect_language(models, self.segments)
            self._place_words(models, language, progress)

    def _piece(self, span: Span, language: str | None) -> Segment:
        read = functools.partial(_read, self._recording, span, self._channel)
        transcribe = any(hypothesis.words is None for hypothesis in self.hypotheses)
        word_indexes: list[dict[int, str]] = [{} for _ in self.hypotheses]
        return SpeechSegment(read, language, self._cache, *span, word_indexes, transcribe)

    def _place_words(
        self, models: Sequence[Model], language: str, progress: Callable[[float], None]
    ) -> None:
        """Share the words among the segments, by aligning them with a first transcript."""
        for segment in self.segments:
            segment.language = language
        usable = [model for model in models if encode.supports(model, language)]
        if not usable or not any(map(any, self.speech)):
            return
        model = max(usable, key=lambda model: model.frame_synchronous)
        known: Transcripts = {}
        for (start, end), transcript in _first_pass(model, self.segments):
            known[start, end] = transcript
            self.done += FIRST_PASS_SHARE * (end - start) / (self.span[1] - self.span[0])
            progress(self.done)
        for _ in range(0 if model.frame_synchronous else HALVINGS):
            self._halve_where_skipped(model, known, language)
        spans = [(segment.start, segment.end) for segment in self.segments]
        decoded = [known[span] for span in spans]
        for hypothesis, words in enumerate(self.speech):
            hints = _hints(self.hypotheses[hypothesis])
            for index, place in enumerate(
                segmenting.place_words(words, spans, decoded, language, hints)
            ):
                if place is not None:
                    self.segments[place].word_indexes[hypothesis][index] = words[index]

    def _halve_where_skipped(self, model: Model, known: Transcripts, language: str) -> None:
        """Halve the segments in which Whisper may have written down only one of two speakers."""
        spans = [(segment.start, segment.end) for segment in self.segments]
        decoded = [known[span] for span in spans]
        doubted = {
            i
            for words in self.speech
            for i in hallucinations.skipped_segments(words, decoded, language)
        }
        for index in sorted(doubted, reverse=True):
            spans[index : index + 1] = segmenting.halve(
                self._recording, spans[index], self._channel
            )
        self.segments = [self._piece(span, language) for span in spans]
        known.update(
            _first_pass(model, [p for p in self.segments if (p.start, p.end) not in known])
        )

    def transcribed(self, hypothesis: int) -> Utterance:
        utterance = super().transcribed(hypothesis)
        writers = (model.name for segment in self.segments for model in segment.decoded)
        writer = next(writers, None)
        return (
            replace(utterance, extras={**utterance.extras, GENERATOR: writer})
            if writer
            else utterance
        )

    def scored(self, hypothesis: int) -> Utterance:
        utterance = replace(self.hypotheses[hypothesis], language=self.segments[0].language)
        spoken, is_generated = self.speech[hypothesis], utterance.words is None
        if is_generated:
            utterance = self.transcribed(hypothesis)
            spoken = [
                word
                for segment in self.segments
                for word in segment.spoken_forms(segment.transcript)
            ]
        measured: dict[int, Word] = {}
        count = itertools.count()
        for segment in self.segments:
            if segment.measured and (found := segment.measured[-1 if is_generated else hypothesis]):
                indexes = (
                    [next(count) for _ in found.words]
                    if is_generated
                    else segment.word_indexes[hypothesis]
                )
                pairs = zip(indexes, found.words, strict=True)
                measured |= {index: shift(word, segment.start) for index, word in pairs}
        decoded, language = self._decoded(), self.segments[0].language or "en"
        scored = replace(
            merge(utterance, spoken, measured, self.span),
            gaps=tuple(find_gaps(spoken, decoded, language)) if decoded else (),
            corrections=tuple(propose_corrections(spoken, decoded, language)),
        )
        return conceal(scored)

    def _decoded(self) -> dict[Model, list[Word]]:
        """Each scorer's own transcript of all the segments."""
        decoded: dict[Model, list[Word]] = {}
        for segment in self.segments:
            for model, words in segment.decoded.items():
                # With no times of its own, a word is somewhere in its segment.
                decoded.setdefault(model, []).extend(
                    Word(w.text, segment.start, segment.end, w.confidence)
                    if w.start is None
                    else shift(w, segment.start)
                    for w in words
                )
        return decoded

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()


def _read(recording: Recording, span: Span, channel: int | None) -> np.ndarray | None:
    samples = recording.read(*span, channel)
    return None if loudness.is_silent(samples) else samples


def speech(words: Sequence[Word], language: str | None) -> list[str]:
    """Each word as scorers are given it; empty for one that is not spoken."""
    bare = figures.whole_speech([word.text for word in words], language or "en")
    return [fold(word) if readings(word, language or "en")[0] else "" for word in bare]


def _hints(utterance: Utterance) -> list[float]:
    """A time for each word, if the transcript has any. Line breaks carry their cues' times."""
    words = utterance.words or ()
    known = [(index, word.start) for index, word in enumerate(words) if word.start is not None]
    return np.interp(range(len(words)), *np.array(known).T).tolist() if known else []


def _first_pass(
    model: Model, segments: Sequence[Segment]
) -> Iterator[tuple[Span, tuple[Word, ...]]]:
    """Transcribe each segment with one model."""

    def transcribe(batch: Sequence[Segment]) -> Transcripts:
        pairs = zip(batch, encode.encode_batch([model], batch), strict=True)
        return {(p.start, p.end): decoded[model].decoded if decoded else () for p, decoded in pairs}

    # A batch is decoded until its last segment ends, so those of like length go together.
    longest_first = sorted(segments, key=lambda segment: segment.start - segment.end)
    for found in parallel_map(transcribe, encode.batches(longest_first)):
        yield from found.items()
