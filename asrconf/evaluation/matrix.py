"""The cross-model matrix: how well each scorer finds each generator's errors."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from asrconf.errors import InputError
from asrconf.evaluation.labels import Labelled, label
from asrconf.evaluation.metrics import Estimate, Ranking, intervals
from asrconf.transcript import Utterance

MEASURES = (
    "posterior",
    "dec-auto",
    "dec-auto-posterior",
    "enc-auto",
    "enc-auto-posterior",
    "enc-distance",
    "enc-sentence-distance",
    "margin",
    "entropy",
)
FUSED = "fused"
# Only log-probabilities are on one scale for all scorers, so only they are averaged.
FUSIBLE = ("posterior", "dec-auto-posterior", "enc-auto-posterior")


@dataclass(frozen=True)
class Cell:
    subset: str
    scorer: str
    generator: str
    measure: str
    wer: float | None
    ranking: Ranking
    # The same utterances are drawn for all cells of a subset, so any two can be compared.
    draws: list[dict[str, float]]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return intervals(self.ranking.metrics(), self.draws)


def short_name(model: str) -> str:
    return PurePath(model).name


def combine(files: Sequence[tuple[str, Sequence[Utterance]]]) -> list[Utterance]:
    """One generator's transcript with the scores of several named files."""
    merged: dict[str, Utterance] = {}
    for name, utterances in files:
        for each in utterances:
            known = merged.setdefault(each.id, each)
            ours, theirs = known.words or (), each.words or ()
            if [word.text for word in ours] != [word.text for word in theirs]:
                raise InputError(f"{name}: {each.id} has other words than in {files[0][0]}")
            pairs = zip(ours, theirs, strict=True)
            words = tuple(replace(a, scores={**a.scores, **b.scores}) for a, b in pairs)
            merged[each.id] = replace(known, words=words)
    return list(merged.values())


def cells(
    subset: str,
    references: Sequence[Utterance],
    generators: Mapping[str, Sequence[Utterance]],
    resamples: int,
) -> Iterator[Cell]:
    numbers = {reference.id: number for number, reference in enumerate(references)}
    for generator, hypotheses in generators.items():
        labelled = label([each for each in hypotheses if each.id in numbers], references)
        judged = [
            (word.scores, wrong, numbers[utterance.id])
            for utterance, row in zip(labelled.utterances, labelled.wrong, strict=True)
            for word, wrong in zip(utterance.words or (), row, strict=True)
            if wrong is not None
        ]
        wrong, utterances = [w for _, w, _ in judged], [number for _, _, number in judged]
        for (scorer, measure), names in _rows(labelled).items():
            values = [_mean(scores, names) for scores, _, _ in judged]
            ranking = Ranking(values, wrong, utterances, False, len(references))
            draws = list(ranking.resamples(resamples))
            yield Cell(subset, scorer, generator, measure, labelled.wer, ranking, draws)


def _rows(labelled: Labelled) -> dict[tuple[str, str], list[str]]:
    """Each scorer and measure, with the scores that it averages."""
    words = (word for utterance in labelled.utterances for word in utterance.words or ())
    rows: dict[tuple[str, str], list[str]] = {}
    fused: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in dict.fromkeys(name for word in words for name in word.scores):
        model, _, measure = name.rpartition(":")
        if measure in MEASURES:
            if (key := (short_name(model), measure)) in rows:
                raise InputError(f"the scorers of {name} and {rows[key][0]} end in the same name")
            rows[key] = [name]
            fused[FUSED, measure] += [name] if measure in FUSIBLE else []
    return rows | {key: names for key, names in fused.items() if len(names) > 1}


def _mean(scores: Mapping[str, float], names: Sequence[str]) -> float:
    """A word with no score is checked last, so that all cells judge the same words."""
    known = [scores[name] for name in names if name in scores]
    return statistics.fmean(known) if known else float(np.finfo(np.float32).max)
