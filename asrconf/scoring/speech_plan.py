"""Turning a recording and its transcripts into segments of audio, each with its words."""

import functools
import itertools
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from asrconf.io.audio import Recording
from asrconf.models import loudness
from asrconf.models.base import Model
from asrconf.scoring import channels, encode, first_pass, hallucinations, segmenting, turns
from asrconf.scoring.cross_talk import CrossTalk
from asrconf.scoring.gaps import find_gaps
from asrconf.scoring.hypothesis import Decoded, Hypothesis, speech
from asrconf.scoring.plan import Plan, Segment
from asrconf.text import lexicon
from asrconf.transcript import GENERATOR, Span, Utterance, Word, shift

# About this share of the work on a long recording goes to the first pass.
FIRST_PASS_SHARE = 0.6
HALVINGS = 2


@dataclass
class SpeechSegment(Segment):
    track: int = 0
    heard: tuple[Word, ...] | None = None  # in the first pass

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

    segments: list[SpeechSegment]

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
        self.hypotheses, self._texts = hypotheses, [*map(Hypothesis, hypotheses)]
        self.span = recording.clamp(first.start, first.end)
        self._tracks = channels.tracks(recording, self.span, first.channel)
        detect = next(filter(None, (model.detect_overlap for model in models)), None)
        self._cross_talk = [detect and CrossTalk(detect, each, self.span) for each in self._tracks]
        long = all(model.takes_long_segments for model in models)
        places = [
            (number, span)
            for number, track in enumerate(self._tracks)
            for span in segmenting.cut(recording, *self.span, track.channel, long)
        ]
        seconds = self.span[1] - self.span[0]
        is_whole = len(places) == 1 and all(each.is_one_turn(seconds) for each in self._texts)
        self._scratch = None
        if not is_whole and not cache:
            # Placing words takes a first pass, whose states wait on disk for the second.
            self._scratch = tempfile.TemporaryDirectory(prefix="asrconf-")
            cache = Path(self._scratch.name)
        self._cache = cache
        is_english = not first.language and lexicon.looks_english(self._texts[0].speech)
        language = "en" if is_english else first.language
        self.segments = [self._segment(*place, language) for place in places]
        if is_whole:
            self.segments[0].word_indexes = [
                {index: word for index, word in enumerate(each.speech) if word}
                for each in self._texts
            ]
        else:
            language = language or encode.detect_language(models, self.segments)
            self._place_words(models, language, progress)

    def _segment(self, track: int, span: Span, language: str | None) -> SpeechSegment:
        read = functools.partial(_read, self._tracks[track], span)
        transcribe = any(hypothesis.words is None for hypothesis in self.hypotheses)
        word_indexes: list[dict[int, str]] = [{} for _ in self.hypotheses]
        cache = self._cache
        return SpeechSegment(read, language, cache, *span, word_indexes, transcribe, track=track)

    def _by_track(self) -> list[list[SpeechSegment]]:
        return [[*own] for _, own in itertools.groupby(self.segments, lambda each: each.track)]

    def _place_words(
        self, models: Sequence[Model], language: str, progress: Callable[[float], None]
    ) -> None:
        """Share the words among the segments, by aligning them with a first transcript."""
        for segment in self.segments:
            segment.language = language
        usable = [model for model in models if encode.supports(model, language)]
        if not usable or not any(any(each.speech) for each in self._texts):
            for each in self._texts:
                each.arrange([()] * len(self._tracks), language)
            return
        model = max(usable, key=lambda model: model.frame_synchronous)
        seconds = (self.span[1] - self.span[0]) * len(self._tracks)
        for segment, heard in first_pass.transcribe(model, self.segments):
            segment.heard = heard
            self.done += FIRST_PASS_SHARE * (segment.end - segment.start) / seconds
            progress(self.done)
        may_skip = not model.frame_synchronous and len(self._tracks) == 1
        for _ in range(HALVINGS if may_skip else 0):
            self._halve_where_skipped(model, language)
        tracks = self._by_track()
        timed = [[w for s in own for w in _in_recording(s.heard or (), s)] for own in tracks]
        for number, each in enumerate(self._texts):
            each.arrange(timed, language)
            for order, own in zip(each.orders, tracks, strict=True):
                words = [each.speech[index] for index in order]
                spans, decoded = [(s.start, s.end) for s in own], [s.heard or () for s in own]
                hints = _hints(each.utterance, order)
                places = segmenting.place_words(words, spans, decoded, language, hints)
                for index, place in zip(order, places, strict=True):
                    if place is not None:
                        own[place].word_indexes[number][index] = each.speech[index]

    def _halve_where_skipped(self, model: Model, language: str) -> None:
        """Halve the segments in which a scorer may have written down only one of two speakers."""
        decoded, (track,) = [segment.heard or () for segment in self.segments], self._tracks
        skipped = (
            hallucinations.skipped_segments(t.speech, decoded, language) for t in self._texts
        )
        for index in sorted(set[int]().union(*skipped), reverse=True):
            span = self.segments[index].start, self.segments[index].end
            if len(halves := segmenting.halve(track.recording, span, track.channel)) > 1:
                self.segments[index : index + 1] = [self._segment(0, s, language) for s in halves]
        new = [segment for segment in self.segments if segment.heard is None]
        for segment, heard in first_pass.transcribe(model, new):
            segment.heard = heard

    def transcribed(self, hypothesis: int) -> Utterance:
        utterance = super().transcribed(hypothesis)
        words = utterance.words or ()
        utterance = replace(utterance, words=tuple(words[i] for i in self._written_order()))
        writers = (model.name for segment in self.segments for model in segment.decoded)
        if writer := next(writers, None):
            return replace(utterance, extras={**utterance.extras, GENERATOR: writer})
        return utterance

    def _written_order(self) -> list[int]:
        """The order in which to write the words of all the segments' transcripts."""
        tracks = [
            [w for s in own for w in _in_recording(s.transcript, s)] for own in self._by_track()
        ]
        firsts = [*itertools.accumulate(map(len, tracks), initial=0)]
        return [firsts[track] + index for track, index in turns.by_phrase(tracks)]

    def scored(self, hypothesis: int) -> Utterance:
        own, column = self._texts[hypothesis], hypothesis
        indexes = [[*segment.word_indexes[hypothesis]] for segment in self.segments]
        if own.utterance.words is None:
            (own, indexes), column = self._generated(hypothesis), -1
        own.utterance = replace(own.utterance, language=self.segments[0].language)
        measured: dict[int, Word] = {}
        for segment, held in zip(self.segments, indexes, strict=True):
            if segment.measured and (found := segment.measured[column]):
                pairs = zip(held, found.words, strict=True)
                measured |= {index: shift(word, segment.start) for index, word in pairs}
        return own.scored(measured, [*map(_decoded, self._by_track())], self._cross_talk, self.span)

    def _generated(self, hypothesis: int) -> tuple[Hypothesis, list[list[int]]]:
        """The first model's transcript, and the indexes of its words in each segment."""
        own = Hypothesis(self.transcribed(hypothesis))
        places = iter(np.argsort(self._written_order()).tolist())
        indexes = [[next(places) for _ in segment.transcript] for segment in self.segments]
        own.orders = [[] for _ in self._tracks]
        for segment, held in zip(self.segments, indexes, strict=True):
            own.orders[segment.track] += held
            for index, word in zip(held, segment.spoken_forms(segment.transcript), strict=True):
                own.speech[index] = word
        return own, indexes

    def close(self) -> None:
        if self._scratch:
            self._scratch.cleanup()


def _decoded(segments: Sequence[Segment]) -> Decoded:
    """Each scorer's own transcript of some segments."""
    decoded: dict[Model, list[Word]] = {}
    for segment in segments:
        for model, words in segment.decoded.items():
            decoded.setdefault(model, []).extend(_in_recording(words, segment))
    return decoded


def _in_recording(words: Sequence[Word], segment: Segment) -> list[Word]:
    """A segment's words at their times in the recording. One with none is somewhere inside it."""
    return [
        replace(word, start=segment.start, end=segment.end)
        if word.start is None
        else shift(word, segment.start)
        for word in words
    ]


def _read(track: channels.Track, span: Span) -> np.ndarray | None:
    samples = track.read(*span)
    return None if loudness.is_silent(samples) else samples


def _hints(utterance: Utterance, order: Sequence[int]) -> list[float]:
    """A time for each word in order, if the transcript has any. Line breaks carry their cues'."""
    words = utterance.words or ()
    starts = (words[index].start if index < len(words) else None for index in order)
    known = [(place, start) for place, start in enumerate(starts) if start is not None]
    return np.interp(range(len(order)), *np.array(known).T).tolist() if known else []
