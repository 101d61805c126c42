"""The cross-model matrix: how well each scorer finds each generator's errors."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from asrconf.errors import InputError
from asrconf.evaluation.labels import Labelled, label
from asrconf.evaluation.levels import LEVELS, TARGET_WORDS
from asrconf.evaluation.metrics import Estimate, Ranking, intervals
from asrconf.measures.custom import BUILT_IN, LEARNED
from asrconf.models.espnet_files import is_checkpoint
from asrconf.research.matrix import baselines
from asrconf.scoring.linking import COMPARED
from asrconf.transcript import CORRECTED, ENGINE_CONFIDENCE, NO_SPEECH, ScoreName, Utterance, Word

MEASURES = ("posterior", *LEARNED, "margin", "entropy")
# The row of a score whose name has no scorer in it.
UNNAMED = "given"
FUSED = "fused"
# The scorers of the rows that stand beside the models': a generator's own confidence, and presets.
ENGINE, PRESET = ScoreName.parse(ENGINE_CONFIDENCE).model, "preset"
COMPARISONS = (ENGINE, PRESET)
# The one level of speech.
WORDS = "words"
# Only log-probabilities are on one scale for all scorers, so only they are averaged.
FUSIBLE = ("posterior", "dec-auto-posterior", "enc-auto-posterior")

Judged = tuple[Mapping[str, float], bool, str]  # a word's scores, its verdict and its utterance


@dataclass(frozen=True)
class Cell:
    subset: str
    level: str
    scorer: str
    generator: str
    measure: str
    wer: float | None
    ranking: Ranking
    # All cells of a subset draw the same utterances or speakers, so any two can be compared.
    draws: list[dict[str, float]]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return intervals(self.ranking.metrics(), self.draws)

    @property
    def is_custom(self) -> bool:
        return is_custom(f"{self.scorer}:{self.measure}")


def short_name(model: str) -> str:
    """A model's name in the tables. ESPnet gives every experiment's checkpoint the same name."""
    path = PurePath(model)
    return f"{path.parent.name}-{path.stem}".lstrip("-") if is_checkpoint(model) else path.name


def combine(files: Sequence[tuple[str, Sequence[Utterance]]]) -> list[Utterance]:
    """One generator's transcript with the scores of several named files."""
    merged: dict[str, Utterance] = {}
    for name, utterances in files:
        for each in utterances:
            known = merged.setdefault(each.id, each)
            if _spelling(each) != _spelling(known):
                raise InputError(f"{name}: {each.id} has other words than in {files[0][0]}")
            merged[each.id] = replace(
                known,
                words=_united(known.words or (), each.words or ()),
                source=known.source and _united(known.source, each.source or ()),
            )
    return list(merged.values())


def _spelling(utterance: Utterance) -> list[list[str]]:
    return [[word.text for word in side or ()] for side in (utterance.words, utterance.source)]


def _united(ours: Sequence[Word], theirs: Sequence[Word]) -> tuple[Word, ...]:
    pairs = zip(ours, theirs, strict=True)
    return tuple(replace(one, scores={**one.scores, **other.scores}) for one, other in pairs)


def with_fusion(utterance: Utterance, calibrated: Utterance, name: str) -> Utterance:
    """Keep the confidences of `calibrated` as scores, to make a row."""
    key = f"{FUSED}:{name}"

    def side(words: Sequence[Word] | None, theirs: Sequence[Word] | None) -> tuple[Word, ...]:
        found = [{} if w.confidence is None else {key: w.confidence} for w in theirs or ()]
        return _united(words or (), [Word("", scores=scores) for scores in found])

    source = utterance.source and side(utterance.source, calibrated.source)
    return replace(utterance, words=side(utterance.words, calibrated.words), source=source)


def cells(
    subset: str,
    references: Sequence[Utterance],
    generators: Mapping[str, Sequence[Utterance]],
    resamples: int,
    other: Sequence[Utterance] = (),
    by_speaker: bool = False,
) -> Iterator[Cell]:
    """Yield a cell for each generator, level, scorer and measure.

    `other` is a further generator's output, for the pseudo-labels.
    """
    units = {each.id: each.speaker if by_speaker else each.id for each in references}
    order = {unit: number for number, unit in enumerate(dict.fromkeys(units.values()))}
    numbers = {name: order[unit] for name, unit in units.items()}
    for generator, hypotheses in generators.items():
        own = [each for each in hypotheses if each.id in numbers]
        levels = {WORDS: LEVELS[TARGET_WORDS]}
        if any(each.source for each in own):
            own, levels = baselines.add(own, {each.id: each for each in references}), LEVELS
        elif given := {each.id for each in own}:
            # The words of a clip that the generator lacks count as dropped.
            own += [Utterance(each.id, ()) for each in references if each.id not in given]
        labelled, guessed = label(own, references), label(own, other)
        for level, view in levels.items():
            name = subset if level == WORDS else f"{subset}, {level}"
            viewed = view(labelled)
            true, pseudo = _judged(viewed), _judged(view(guessed))
            for (scorer, measure), names in _rows(viewed, level).items():
                ranking = _rank(true, names, numbers)
                if pseudo:
                    ranking.pseudo_threshold = _rank(pseudo, names, numbers).best_threshold()
                draws = list(ranking.resamples(resamples))
                yield Cell(name, level, scorer, generator, measure, labelled.wer, ranking, draws)


def _judged(labelled: Labelled) -> list[Judged]:
    return [
        (word.scores, wrong, utterance.id)
        for utterance, row in zip(labelled.utterances, labelled.wrong, strict=True)
        for word, wrong in zip(utterance.words or (), row, strict=True)
        if wrong is not None
    ]


def _rank(judged: Sequence[Judged], names: Sequence[str], numbers: Mapping[str, int]) -> Ranking:
    values = [_mean(scores, names) for scores, _, _ in judged]
    utterances = [numbers[name] for _, _, name in judged]
    count = len(set(numbers.values()))
    return Ranking(values, [wrong for _, wrong, _ in judged], utterances, False, count)


def _rows(labelled: Labelled, level: str) -> dict[tuple[str, str], list[str]]:
    """Each scorer and measure, with the scores that it averages.

    Scorers that end in the same name share a row if no word has both, as with folds' models.
    """
    words = (word for utterance in labelled.utterances for word in utterance.words or ())
    together = list(dict.fromkeys(tuple(word.scores) for word in words))
    unmeasured = (FUSED, baselines.BASELINE, *(COMPARISONS if level == WORDS else ()))
    rows: dict[tuple[str, str], list[str]] = defaultdict(list)
    fused: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in sorted(dict.fromkeys(name for names in together for name in names), key=_order):
        score = ScoreName.parse(name)
        is_measure = score.measure in (COMPARED if score.aligner else MEASURES) and not score.pool
        if is_measure or is_custom(name) or score.model in unmeasured:
            row = rows[short_name(score.model) or UNNAMED, score.variant]
            for rival in row:
                if any(name in names and rival in names for names in together):
                    raise InputError(f"the scorers of {name} and {rival} end in the same name")
            row.append(name)
            fused[FUSED, score.variant] += [name] if score.measure in FUSIBLE else []
    scorers = Counter(variant for _, variant in rows)
    return rows | {key: names for key, names in fused.items() if names and scorers[key[1]] > 1}


def is_custom(name: str) -> bool:
    """Whether a score is a researcher's own, and not one that asrconf gives."""
    score = ScoreName.parse(name)
    is_built_in = score.measure in BUILT_IN or len(score.models) > 1 or score.aligner
    is_comparison = score.model in (FUSED, PRESET, baselines.BASELINE)
    return not (is_built_in or is_comparison or name in (ENGINE_CONFIDENCE, NO_SPEECH, CORRECTED))


def _order(name: str) -> tuple[bool, bool, int]:
    """Measures as in the paper, each with its variants. Scorers stay in the order given."""
    score = ScoreName.parse(name)
    place = MEASURES.index(score.measure) if score.measure in MEASURES else len(MEASURES)
    return place == len(MEASURES), bool(score.aligner), place


def _mean(scores: Mapping[str, float], names: Sequence[str]) -> float:
    """The mean of the named scores.

    A word with none stays in every cell. It is checked last, or first if it stands over silence.
    """
    if known := [scores[name] for name in names if name in scores]:
        return statistics.fmean(known)
    extremes = np.finfo(np.float32)
    return float(extremes.min if NO_SPEECH in scores else extremes.max)
