"""Choosing the words worth checking."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from asrconf.calibration import meaning
from asrconf.errors import InputError
from asrconf.text import languages
from asrconf.transcript import Utterance, Word

# A word is flagged below the confidence for its severity. These were chosen on dev data. A number's
# is low because wrong figures get low confidences, while right ones are often heard unclearly.
THRESHOLDS = {
    meaning.NEGATION: 0.8,
    meaning.OPPOSITE: 0.9,
    meaning.NUMBER: 0.6,
    meaning.NAME: 0.7,
    meaning.CONTENT: 0.7,
    meaning.FUNCTION: 0.55,
}
# Most words below this are real errors. It is also the threshold for uncalibrated numbers.
DEFAULT_THRESHOLD = 0.4
# No calibrator was fitted on Whisper's languages, so only a grave doubt means much there.
UNFITTED_THRESHOLD = 0.25


def gap_threshold(severity: str) -> float:
    """The probability from which a gap is shown."""
    return 1 - THRESHOLDS[severity] if severity == meaning.NEGATION else 0.5


def check_share(name: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise InputError(f"the {name} must lie between 0 and 1 (or 0% and 100%), not {value:g}")


@dataclass(frozen=True)
class FlagRule:
    """Which words to flag: those below a confidence, or the least confident share of all.

    With neither, each word has the threshold for its severity.
    """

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
        known = (w.confidence for u in utterances for w in u.words or () if _was_checked(w))
        ranked = np.sort(np.fromiter(known, float))
        # Any budget buys one word, or a short transcript would seem to have nothing to check.
        count = max(math.floor(budget * len(ranked) + 1e-9), int(budget > 0))
        limit = ranked[count] if count < len(ranked) else math.inf
        ties = count - int(ranked.searchsorted(limit))
    for utterance in utterances:
        words = []
        is_default = rule == DEFAULT_RULE and utterance.calibrated and not utterance.source
        limits = _thresholds(utterance) if is_default else itertools.repeat(limit)
        for word, own in zip(utterance.words or (), limits, strict=False):
            tied = _was_checked(word) and word.confidence == own and ties > 0
            ties -= tied
            flagged = _was_checked(word) and bool(tied or (word.confidence or 0.0) < own)
            words.append(word if flagged == word.flagged else replace(word, flagged=flagged))
        yield replace(utterance, words=tuple(words)) if words else utterance


def _was_checked(word: Word) -> bool:
    return word.confidence is not None and not word.unchecked


def _thresholds(utterance: Utterance) -> Iterable[float]:
    words = utterance.words or ()
    if languages.primary_code(utterance.language or "en") not in languages.PARAKEET_TDT:
        return itertools.repeat(UNFITTED_THRESHOLD)
    if all((word.confidence or 0.0) >= max(THRESHOLDS.values()) for word in words):
        return itertools.repeat(DEFAULT_THRESHOLD)
    return (THRESHOLDS[severity] for severity in meaning.severities(utterance))


def is_sure(utterance: Utterance, least: float) -> bool:
    """Whether an utterance has no gap, and no word that is unchecked or below this confidence."""
    if any(word.unchecked for word in utterance.words or ()):
        return False
    known = [word.confidence for word in utterance.words or () if word.confidence is not None]
    weakest = min(known, default=None) if utterance.confidence is None else utterance.confidence
    return weakest is not None and weakest >= least and not utterance.gaps
