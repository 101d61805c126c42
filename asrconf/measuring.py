"""Every score of every word in one piece of audio."""

from collections.abc import Mapping, Sequence

from asrconf import rivals
from asrconf.hearing import Hearing
from asrconf.measures import MEASURES, Measure
from asrconf.measures.pooling import pool
from asrconf.models.base import Model
from asrconf.transcript import Word

# A score is named `model:measure`, with `/pool` after it unless that is the minimum.
POOLS = {"posterior": ("min", "product")}

Learned = Mapping[Model, dict[str, Measure]]


def measure(hearing: Hearing, words: Sequence[str], learned: Learned) -> list[Word]:
    """The words with their scores, their alternatives, and their times in the piece."""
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
