"""Choosing the words worth checking."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from asrconf.errors import InputError
from asrconf.transcript import Utterance

# Most words below this are real errors, and a right transcript has under 2% of them.
DEFAULT_THRESHOLD = 0.4


def check_share(name: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise InputError(f"the {name} must lie between 0 and 1 (or 0% and 100%), not {value:g}")


@dataclass(frozen=True)
class FlagRule:
    """Which words to flag: those below a confidence, or the least confident share of all."""

    threshold: float | None = None
    budget: float | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and self.budget is not None:
            raise InputError("give a threshold or a budget, not both")
        check_share("threshold", self.threshold)
        check_share("budget", self.budget)


DEFAULT_RULE = FlagRule()


def select_flags(
    utterances: Iterable[Utterance], rule: FlagRule = DEFAULT_RULE
) -> Iterator[Utterance]:
    """Set `flagged` on each word. A rule with a budget goes through the utterances twice."""
    threshold, budget = rule.threshold, rule.budget
    limit, ties = DEFAULT_THRESHOLD if threshold is None else threshold, 0
    if budget is not None:
        known = (
            w.confidence for u in utterances for w in u.words or () if w.confidence is not None
        )
        ranked = np.sort(np.fromiter(known, float))
        # Any budget buys one word, or a short transcript would seem to have nothing to check.
        count = max(math.floor(budget * len(ranked) + 1e-9), int(budget > 0))
        limit = ranked[count] if count < len(ranked) else math.inf
        ties = count - int(ranked.searchsorted(limit))
    for utterance in utterances:
        words = []
        for word in utterance.words or ():
            tied = word.confidence == limit and ties > 0
            ties -= tied
            flagged = word.confidence is not None and bool(tied or word.confidence < limit)
            words.append(word if flagged == word.flagged else replace(word, flagged=flagged))
        yield replace(utterance, words=tuple(words)) if words else utterance


def is_sure(utterance: Utterance, least: float) -> bool:
    """Whether an utterance has no gap, and no word below this confidence."""
    known = [word.confidence for word in utterance.words or () if word.confidence is not None]
    weakest = min(known, default=None) if utterance.confidence is None else utterance.confidence
    return weakest is not None and weakest >= least and not utterance.gaps
