"""The figures of one evaluation, and their table."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.metrics import Estimate, Ranking, estimate
from asrconf.evaluation.verdicts import count_gaps
from asrconf.transcript import ENGINE_CONFIDENCE, Word

COLUMNS = {
    "found_at_10": "found at 10%",
    "found_at_20": "found at 20%",
    "ap": "AP",
    "auroc": "AUROC",
    "nce": "NCE",
    "ece": "ECE",
    "f1_oracle": "oracle F1",
}
OURS = "confidence"


def rank(labelled: Labelled, name: str = OURS, shared_with: Sequence[str] = ()) -> Ranking:
    """Words by one score, keeping those that also have each of the others."""
    value, others = _getter(name), [_getter(other) for other in shared_with]
    confidences, verdicts, utterances = [], [], []
    for number, utterance in enumerate(labelled.utterances):
        for word, wrong in zip(utterance.words or (), labelled.wrong[number], strict=True):
            confidence = value(word)
            if wrong is None or confidence is None or any(get(word) is None for get in others):
                continue
            confidences.append(confidence)
            verdicts.append(wrong)
            utterances.append(number)
    calibrated = all(utterance.calibrated is not False for utterance in labelled.utterances)
    is_probability = name == ENGINE_CONFIDENCE or (name == OURS and calibrated)
    return Ranking(confidences, verdicts, utterances, is_probability)


def _getter(name: str) -> Callable[[Word], float | None]:
    return lambda word: word.confidence if name == OURS else word.scores.get(name)


def tally(labelled: Labelled) -> dict[str, int]:
    verdicts = [
        (wrong, word.flagged)
        for utterance, row in zip(labelled.utterances, labelled.wrong, strict=True)
        for word, wrong in zip(utterance.words or (), row, strict=True)
        if wrong is not None
    ]
    return {
        "words": len(verdicts),
        "wrong": sum(wrong for wrong, _ in verdicts),
        "flagged": sum(flagged for _, flagged in verdicts),
        "flagged_wrong": sum(wrong and flagged for wrong, flagged in verdicts),
    }


def report(labelled: Labelled, scores: Sequence[str] = ()) -> dict[str, Any]:
    """Counts, and the metrics of our confidence, the engine's and any named scores."""
    rankings = {name: rank(labelled, name) for name in (OURS, ENGINE_CONFIDENCE, *scores)}
    gaps = count_gaps(labelled)
    return {
        "version": 1,
        "utterances": len(labelled.utterances),
        "reference_words": labelled.reference_words,
        "substitutions": labelled.counts["substitute"],
        "insertions": labelled.counts["insert"],
        "deletions": labelled.counts["delete"],
        "wer": labelled.wer,
        **tally(labelled),
        "gaps": asdict(gaps) | {"precision": gaps.precision, "recall": gaps.recall},
        "no_reference": labelled.no_reference,
        "no_hypothesis": labelled.no_hypothesis,
        "empty_reference": labelled.empty_reference,
        "empty_hypothesis": labelled.empty_hypothesis,
        "scores": {
            name: {"words": len(ranking.wrong)}
            | {metric: asdict(value) for metric, value in estimate(ranking).items()}
            for name, ranking in rankings.items()
            if len(ranking.wrong)
        },
    }


def cell(metric: str, found: Estimate | None) -> str:
    """A figure with its interval: shares of errors in percent, the rest to three places."""
    if found is None:
        return "-"
    scale, digits = (100, 1) if "_at_" in metric else (1, 3)
    value, low, high = (f"{scale * (x or 0):.{digits}f}" for x in asdict(found).values())
    return value if found.low is None else f"{value} ({low} to {high})"
