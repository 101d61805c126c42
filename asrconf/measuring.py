"""Every score of every word in one piece of audio."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asrconf import rivals, surplus
from asrconf.hearing import Hearing
from asrconf.measures import MEASURES, Measure
from asrconf.measures.pooling import pool
from asrconf.models.base import Model
from asrconf.transcript import UNHEARD, Word

# A score is named `model:measure`, with `/pool` after it unless that is the minimum.
POOLS = {"posterior": ("min", "product")}

# Whisper skips passages. Its silence alone makes words invented only if they score below this.
SKIPPED_POSTERIOR = -2.0

Learned = Mapping[Model, dict[str, Measure]]


def measure(hearing: Hearing, words: Sequence[str], learned: Learned) -> list[Word]:
    """The words with their scores, their alternatives, and their times in the piece."""
    measured = _measure(hearing, words, learned)
    language = next(iter(hearing.values())).language
    invented = surplus.unheard(words, [encoded.heard for encoded in hearing.values()], language)
    if not invented or not _is_believable(hearing, measured, invented, words):
        return measured
    # Invented words crowd their neighbours off their own speech, so score those again.
    rest = [word for index, word in enumerate(words) if index not in invented]
    again = iter(_measure(hearing, rest, learned) if rest else ())
    return [
        replace(word, start=None, end=None, invented=UNHEARD) if index in invented else next(again)
        for index, word in enumerate(measured)
    ]


def _is_believable(
    hearing: Hearing, measured: Sequence[Word], invented: set[int], words: Sequence[str]
) -> bool:
    if any(model.synchronous for model in hearing) or surplus.is_loop(words, sorted(invented)):
        return True
    names = [f"{model.name}:posterior" for model in hearing]
    scores = [measured[index].scores.get(name, 0.0) for index in invented for name in names]
    return statistics.median(scores) < SKIPPED_POSTERIOR


def _measure(hearing: Hearing, words: Sequence[str], learned: Learned) -> list[Word]:
    traces = {model: model.force(encoded, words) for model, encoded in hearing.items()}
    columns = {}
    for model, trace in traces.items():
        for name, function in (MEASURES | learned.get(model, {})).items():
            values = function(trace)
            for how in POOLS.get(name, ("min",)):
                key = f"{model.name}:{name}" + ("" if how == "min" else f"/{how}")
                columns[key] = pool(trace, values, how)
        columns[f"{model.name}:duration"] = [span and span[1] - span[0] for span in trace.spans]
    clocks = [traces[model] for model in sorted(traces, key=lambda model: not model.synchronous)]
    measured = []
    for index, contest in enumerate(rivals.contests(traces)):
        scores = {key: v for key, values in columns.items() if (v := values[index]) is not None}
        start, end = next(filter(None, (trace.spans[index] for trace in clocks)), (None, None))
        # Six digits survive the result file, so a stored score gives the same confidence.
        rounded = {key: float(f"{value:.6g}") for key, value in (scores | contest.scores).items()}
        measured.append(
            Word(words[index], start, end, scores=rounded, alternatives=contest.alternatives)
        )
    return measured
