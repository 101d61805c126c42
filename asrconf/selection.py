"""Choosing the words worth checking."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from asrconf.errors import InputError
from asrconf.transcript import Utterance

# Below this a word is more likely wrong than right, so most flags are real errors.
DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Summary:
    words: int  # that have a confidence
    flagged: int
    expected: float  # wrong words in all
    covered: float  # wrong words among the flagged
    calibrated: bool


def check_choice(threshold: float | None, budget: float | None) -> None:
    if threshold is not None and budget is not None:
        raise InputError("give a threshold or a budget, not both")
    for name, value in (("threshold", threshold), ("budget", budget)):
        if value is not None and not 0 <= value <= 1:
            raise InputError(f"the {name} must lie between 0 and 1 (or 0% and 100%), not {value:g}")


def select(
    utterances: Sequence[Utterance], threshold: float | None = None, budget: float | None = None
) -> list[Utterance]:
    """Flag the words below a confidence, or a share of all words from the least confident up."""
    ranked = sorted(
        (word.confidence, row, column)
        for row, utterance in enumerate(utterances)
        for column, word in enumerate(utterance.words or ())
        if word.confidence is not None
    )
    if budget is None:
        limit = DEFAULT_THRESHOLD if threshold is None else threshold
        count = sum(confidence < limit for confidence, _, _ in ranked)
    else:
        # Any budget buys one word, or a short transcript would seem to have nothing to check.
        count = max(math.floor(budget * len(ranked) + 1e-9), budget > 0)
    chosen = {(row, column) for _, row, column in ranked[:count]}
    return [
        replace(
            utterance,
            words=tuple(
                replace(word, flagged=(row, column) in chosen)
                for column, word in enumerate(utterance.words or ())
            ),
        )
        for row, utterance in enumerate(utterances)
    ]


def summarise(utterances: Sequence[Utterance]) -> Summary:
    doubts = [
        (1 - word.confidence, word.flagged)
        for utterance in utterances
        for word in utterance.words or ()
        if word.confidence is not None
    ]
    return Summary(
        words=len(doubts),
        flagged=sum(flagged for _, flagged in doubts),
        expected=sum(doubt for doubt, _ in doubts),
        covered=sum(doubt for doubt, flagged in doubts if flagged),
        calibrated=all(utterance.calibrated is not False for utterance in utterances),
    )
