"""The one scoring path: a source and words in, the same words with scores and times out."""

import functools
import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrconf.errors import InputError
from asrconf.io.audio import Recording
from asrconf.models.base import Model
from asrconf.parallel import parallel_map
from asrconf.scoring import encode
from asrconf.scoring.measuring import Learned, Traces, force, measure
from asrconf.scoring.plan import Plan, Segment
from asrconf.scoring.speech_plan import SpeechPlan
from asrconf.scoring.translation_plan import TranslationPlan
from asrconf.text.languages import primary_code
from asrconf.transcript import Utterance

Item = Sequence[Utterance]  # one or more hypotheses for the same source
Outcome = list[Utterance] | InputError
Progress = Callable[[float], None]  # takes the share of the work that is done
TraceCallback = Callable[[Traces], Any]

log = logging.getLogger(__name__)


class Scorer:
    """Forces transcripts through models. The first model transcribes where there is none."""

    def __init__(
        self, models: Sequence[Model], cache: Path | None = None, allow_commands: bool = False
    ) -> None:
        if odd := [model.name for model in models if model.translates != models[0].translates]:
            raise InputError(f"of {models[0].name} and {odd[0]}, one takes audio and one text")
        self.models = models
        self.cache = cache
        self.allow_commands = allow_commands
        self.learned: Learned = {}
        self._languages: set[str] = set()

    def score(self, items: Sequence[Item], progress: Progress | None = None) -> Iterator[Outcome]:
        """Score each item, in order; a bad item gives its error and the rest go on.

        An item is one or more hypotheses of the same source, which each model encodes once.
        """
        for plan in self._run(items, progress, functools.partial(measure, learned=self.learned)):
            if isinstance(plan, InputError):
                yield plan
            else:
                yield [plan.scored(hypothesis) for hypothesis in range(len(plan.hypotheses))]

    def transcribe(
        self, utterances: Sequence[Utterance], progress: Progress | None = None
    ) -> Iterator[Utterance | InputError]:
        """Transcribe with the first model: words and its own confidence, with no scores."""
        items = [[replace(utterance, words=None)] for utterance in utterances]
        for plan in self._run(items, progress, None):
            yield plan if isinstance(plan, InputError) else plan.transcribed(0)

    def observe(
        self,
        utterances: Sequence[Utterance],
        on_traces: TraceCallback,
        progress: Progress | None = None,
        generate: bool = True,
    ) -> Iterator[list[Any] | InputError]:
        """Force each utterance, and yield what `on_traces` returns for its segments.

        Without `generate`, the model makes no transcript of its own to take the words' style from.
        """
        items = [[utterance] for utterance in utterances]
        # Only speech is forced in the style of the model's own transcript.
        generate = generate and not self.models[0].translates
        for plan in self._run(items, progress, on_traces, generate):
            if isinstance(plan, InputError):
                yield plan
            else:
                yield [p.measured[0] for p in plan.segments if p.measured and p.word_indexes[0]]

    def language_code(self, language: str) -> str:
        """The scorers' name for a language: "zh" for "zh-CN"."""
        code = primary_code(language)
        if not any(encode.supports(model, code) for model in self.models):
            known = sorted({known for model in self.models for known in model.languages or ()})
            raise InputError(f"no scorer knows the language {language!r}; try {' '.join(known)}")
        return code

    def _run(
        self,
        items: Sequence[Item],
        progress: Progress | None,
        on_traces: TraceCallback | None,
        generate: bool = True,
    ) -> Iterator[Plan | InputError]:
        """Plan each item, work on the segments in batches, and yield each plan once done."""
        waiting: deque[Plan | InputError] = deque()
        open_recording = functools.lru_cache(maxsize=2)(Recording)

        segments_done = items_done = 0
        furthest = 0.0

        def report(partly: float) -> None:
            # The next item's first pass overlaps this one's last batches, which would turn it back.
            nonlocal furthest
            furthest = max(furthest, items_done + partly)
            if progress and items:
                progress(furthest / len(items))

        def segments() -> Iterator[Segment]:
            for hypotheses in items:
                try:
                    plan = self._plan(hypotheses, open_recording, report)
                except InputError as error:
                    waiting.append(error)
                else:
                    waiting.append(plan)
                    yield from plan.segments

        report(0)
        # Batches ignore where items end, so count off the finished segments.
        work = functools.partial(self._work, on_traces=on_traces, generate=generate)
        for count in itertools.chain(parallel_map(work, encode.batches(segments())), [0]):
            segments_done += count
            while waiting and _size(waiting[0]) <= segments_done:
                plan = waiting.popleft()
                segments_done, items_done = segments_done - _size(plan), items_done + 1
                report(0)
                yield plan if isinstance(plan, InputError) else self._close(plan)
            if waiting and isinstance(first := waiting[0], Plan):
                report(first.done + (1 - first.done) * segments_done / _size(first))
            else:
                report(0)

    def _plan(
        self,
        hypotheses: Sequence[Utterance],
        open_recording: Callable[..., Recording],
        report: Progress,
    ) -> Plan:
        first, name = hypotheses[0], self.models[0].name
        if first.language:
            code = self.language_code(first.language)
            hypotheses = [replace(hypothesis, language=code) for hypothesis in hypotheses]
        if self.models[0].translates:
            if first.source is None:
                raise InputError(f"{name} translates text; use it with asrconf flag-translation")
            return TranslationPlan(hypotheses, self.models, self.cache)
        if first.source is not None:
            raise InputError(f"{name} hears audio; text needs a scorer such as google-t5/t5-small")
        if not first.audio:
            raise InputError("names no audio file")
        recording = open_recording(first.audio, self.allow_commands)
        return SpeechPlan(hypotheses, recording, self.models, self.cache, report)

    def _work(self, batch: list[Segment], on_traces: TraceCallback | None, generate: bool) -> int:
        """Encode and force a batch, leaving the results in its segments. Returns its size."""
        requests: list[tuple[encode.EncoderOutputs, Sequence[str]]] = []
        wanted = []  # for each segment and transcript, its request's index
        for segment, decoded in zip(
            batch, encode.encode_batch(self.models, batch, generate), strict=True
        ):
            segment.keep_transcripts(decoded)
            texts = [tuple(indexed.values()) for indexed in segment.word_indexes] if decoded else []
            if decoded and segment.transcribe:
                texts.append(tuple(segment.spoken_forms(segment.transcript)))
            # Engines often agree, and then one pass serves them all.
            distinct = {
                w: i for i, w in enumerate(dict.fromkeys(filter(None, texts)), len(requests))
            }
            requests += [(decoded, words) for words in distinct]
            wanted.append([distinct.get(words, -1) for words in texts])
        if on_traces:
            results = {index: on_traces(traces) for index, traces in force(requests)}
            for segment, indexes in zip(batch, wanted, strict=True):
                segment.measured = [results.get(index) for index in indexes]
        return len(batch)

    def _close(self, plan: Plan) -> Plan | InputError:
        plan.close()
        language = plan.segments[0].language
        if not language:
            return plan
        unsupported = [model.name for model in self.models if not encode.supports(model, language)]
        if len(unsupported) == len(self.models):
            place = plan.hypotheses[0].audio or plan.hypotheses[0].id
            return InputError(f"{place}: no scorer knows the language {language!r}")
        if language not in self._languages:
            self._languages.add(language)
            for name in unsupported:
                log.warning("%s is left out: it does not know the language %r", name, language)
        return plan


def _size(plan: Plan | InputError) -> int:
    return 0 if isinstance(plan, InputError) else len(plan.segments)
