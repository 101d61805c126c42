"""Forcing a segment's words through the models, and measuring every word."""

import functools
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from asrconf import text
from asrconf.measures import FURTHER_MEASURES, MEASURES, Measure
from asrconf.measures.alignment import Affinity, read_links
from asrconf.measures.pooling import OnSource, frames_to_rows, pool, pool_source
from asrconf.models.base import Model, Trace
from asrconf.scoring import alternatives, hallucinations
from asrconf.scoring.encode import EncoderOutputs
from asrconf.scoring.gaps import find_gaps
from asrconf.scoring.verbatim import Verbatim, find_verbatim
from asrconf.text.normalising import fold, normalise
from asrconf.transcript import UNHEARD, Links, ScoreName, Word

# Every measure is pooled over a word's rows by the minimum, and these by the product too.
ALSO_AS_PRODUCT = ("posterior",)

# Beside a shorter gap, the neighbour is often the word that is wrong.
FILLED_WORDS = 3
# Scorers may hear nothing in a shorter clip that does hold speech.
WORDLESS_SECONDS = 4

# Whisper's log-probabilities take 0.3 MB a word.
BATCH_WORDS = 120

Columns = dict[str, list[float | None]]  # each score, word by word
Traces = dict[Model, Trace]
Learned = Mapping[Model, dict[str, Measure]]


@dataclass
class Measured:
    """Words with their scores, their alternatives, and their times in the segment."""

    words: list[Word]
    source: list[Word] = field(default_factory=list)
    links: dict[str, Links] = field(default_factory=dict)


def force(requests: Sequence[tuple[EncoderOutputs, Sequence[str]]]) -> Iterator[tuple[int, Traces]]:
    """Force each request's words, batched by length. Yields its index and its traces."""
    left = sorted(range(len(requests)), key=lambda index: len(requests[index][1]))
    while left:
        size = max(1, BATCH_WORDS // len(requests[left[-1]][1]))
        batch: dict[int, Traces] = {index: {} for index in left[-size:]}
        del left[-size:]
        for model in dict.fromkeys(model for index in batch for model in requests[index][0]):
            own = [index for index in batch if model in requests[index][0]]
            given = [(requests[index][0][model], requests[index][1]) for index in own]
            for index, trace in zip(
                own, model.within_memory(model.force_batch, given), strict=True
            ):
                batch[index][model] = trace
        yield from batch.items()


def measure(traces: Traces, learned: Learned) -> Measured:
    """Apply every measure to one transcript's traces.

    Gaps, hallucinations and what an editor tidied away all drag their neighbours down. Where
    there are any, the words are measured as they were probably said.
    """
    some = next(iter(traces.values()))
    if some.encoded.sentence:
        return _measure(traces, learned)
    as_written = functools.cache(lambda: _measure(traces, learned).words)
    invented, verbatim = _invented(traces, as_written), _verbatim(traces)
    missing = verbatim.left_out | _long_gaps(traces)
    if not invented and not missing and not verbatim.said:
        return Measured(as_written())
    said: list[str] = []
    places = {}
    for index, word in enumerate(some.words):
        said += missing.get(index, ())
        if index not in invented:
            said += filter(None, [verbatim.said.get(index, word)])
            places[index] = len(said) - 1
    said += missing.get(len(some.words), ())
    again = _measure({m: m.force(t.encoded, said) for m, t in traces.items()}, learned).words
    return Measured(
        [
            again[places[index]]
            if index in places
            else replace(as_written()[index], start=None, end=None, invented=UNHEARD)
            for index in range(len(some.words))
        ]
    )


def _invented(traces: Traces, as_written: Callable[[], list[Word]]) -> set[int]:
    some = next(iter(traces.values()))
    words, language = some.words, some.encoded.language
    decoded = {model: trace.encoded.decoded for model, trace in traces.items()}
    if some.encoded.seconds >= WORDLESS_SECONDS and not any(decoded.values()):
        # Nothing here is blurred by other speech, so any number of unlikely words is invented.
        everything = set(range(len(words)))
        if words and _posterior(traces, as_written(), everything) < Model.skipped_posterior:
            return everything
    invented = hallucinations.find_hallucinations(words, [*decoded.values()], language)
    return invented if invented and _is_hallucination(traces, as_written(), invented) else set()


def _verbatim(traces: Traces) -> Verbatim:
    for model, trace in traces.items():
        if model.writes_verbatim:
            decoded, language = trace.encoded.decoded_texts, trace.encoded.language
            return find_verbatim(trace.words, decoded, language, not model.frame_synchronous)
    return Verbatim()


def _long_gaps(traces: Traces) -> dict[int, list[str]]:
    """The words of each long gap, by the index of the word that follows it."""
    some = next(iter(traces.values()))
    decoded = {model: trace.encoded.decoded for model, trace in traces.items()}
    gaps = find_gaps(some.words, decoded, some.encoded.language)
    heard = {gap.before: text.speech(text.split(gap.heard)) for gap in gaps}
    return {at: [*map(fold, words)] for at, words in heard.items() if len(words) >= FILLED_WORDS}


def _is_hallucination(traces: Traces, measured: Sequence[Word], invented: set[int]) -> bool:
    """Whether words that no scorer decoded are invented, and not speech that they skipped."""
    if hallucinations.is_loop([word.text for word in measured], sorted(invented)):
        return True
    if len(traces) > 1 and any(model.frame_synchronous for model in traces):
        return True
    return _posterior(traces, measured, invented) < min(m.skipped_posterior for m in traces)


def _posterior(traces: Traces, measured: Sequence[Word], indexes: set[int]) -> float:
    """The median of these words' posteriors, over the scorers."""
    names = [str(ScoreName(model.name, "posterior")) for model in traces]
    return statistics.median(measured[i].scores.get(name, 0.0) for i in indexes for name in names)


def _measure(traces: Traces, learned: Learned) -> Measured:
    some, result = next(iter(traces.values())), Measured([])
    columns: Columns = {}
    source_columns: Columns = {}
    for model, trace in traces.items():
        further = {name: FURTHER_MEASURES[name] for name in model.further_measures}
        for name, function in (MEASURES | further | learned.get(model, {})).items():
            key, values = ScoreName(model.name, name), function(trace)
            if isinstance(values, Affinity):
                result.links[str(key)] = read_links(trace, values)
                continue
            if isinstance(values, OnSource):
                source_columns[str(key)] = pool_source(trace, values.frames)
                values = frames_to_rows(trace, values.frames)
            columns[str(key)] = pool(trace, values)
            if name in ALSO_AS_PRODUCT:
                columns[str(replace(key, pool="product"))] = pool(trace, values, "product")
        durations = [span and span[1] - span[0] for span in trace.spans]
        columns[str(ScoreName(model.name, "duration"))] = durations
    by_timing = [
        traces[model] for model in sorted(traces, key=lambda model: not model.frame_synchronous)
    ]
    readings = _unusual_readings(by_timing[0])
    for index, comparison in enumerate(alternatives.compare(traces)):
        start, end = next(filter(None, (trace.spans[index] for trace in by_timing)), (None, None))
        scores = _rounded(_row(columns, index) | comparison.scores)
        word = Word(some.words[index], start, end, scores=scores, reading=readings.get(index))
        result.words.append(replace(word, alternatives=comparison.alternatives))
    for index, source in enumerate(some.encoded.sentence.words if some.encoded.sentence else ()):
        result.source.append(Word(source, scores=_rounded(_row(source_columns, index))))
    return result


def _unusual_readings(trace: Trace) -> dict[int, str]:
    """How words were said, by index, where they are usually read in another way."""
    if trace.encoded.sentence:
        return {}
    pairs = enumerate(
        zip(trace.spoken, normalise(trace.words, trace.encoded.language), strict=True)
    )
    return {index: " ".join(said) for index, (said, usual) in pairs if said != usual}


def _row(columns: Columns, index: int) -> dict[str, float]:
    return {key: value for key, values in columns.items() if (value := values[index]) is not None}


def _rounded(scores: Mapping[str, float]) -> dict[str, float]:
    """Round to the six digits that the native file keeps, so stored scores calibrate alike."""
    return {key: float(f"{value:.6g}") for key, value in scores.items()}
