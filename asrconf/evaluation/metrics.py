"""How well confidences find wrong words, with intervals from a bootstrap over utterances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 1000
BOOTSTRAP_SEED = 0
# Large test sets have narrow intervals, so fewer resamples place them well enough.
FEWEST_RESAMPLES = 200
RESAMPLED_WORDS = 20_000_000
ECE_BINS = 10
# sclite's bound, which keeps one sure and wrong word from making NCE infinite.
LEAST_PROBABILITY = 1e-7


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. One utterance alone gives no interval."""

    value: float
    low: float | None
    high: float | None


class Ranking:
    """Words in order of confidence. They are sorted once, and a resample only weights them."""

    def __init__(
        self,
        confidence: Sequence[float],
        wrong: Sequence[bool],
        utterance: Sequence[int],
        is_probability: bool = True,
        utterances: int | None = None,
    ) -> None:
        """Sort the words by confidence.

        Words with one `utterance` number are resampled together, so a speaker's number serves too.
        Given a number of `utterances`, those without words are resampled too.
        """
        # Among equals the right words come first, so that ties do not favour us.
        order = np.lexsort((wrong, confidence))
        self.confidence = np.asarray(confidence, float)[order]
        self.wrong = np.asarray(wrong, int)[order]  # whole numbers add up several times as fast
        present, renumbered = np.unique(utterance, return_inverse=True)
        self.utterance = (renumbered if utterances is None else np.array(utterance, int))[order]
        self.utterances = len(present) if utterances is None else utterances
        self.is_probability = is_probability
        self.pseudo_threshold: float | None = None
        self._steps = np.flatnonzero(np.diff(self.confidence, append=np.inf))
        if is_probability:
            p = self.confidence.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
            self._surprise = -np.log(np.where(self.wrong, 1 - p, p))
            bins = np.minimum((self.confidence * ECE_BINS).astype(int), ECE_BINS - 1)
            self._bin_starts = np.unique(bins, return_index=True)[1]
            self._excess = self.confidence - 1 + self.wrong

    def metrics(self, weights: np.ndarray | None = None) -> dict[str, float]:
        """Compute the metrics.

        Each word counts `weights` times. Metrics that are undefined are left out.
        """
        weights = np.ones(len(self.wrong), int) if weights is None else weights
        checked, found = weights.cumsum(), (weights * self.wrong).cumsum()
        if not len(weights) or not checked[-1]:
            return {}
        words, errors = checked[-1], found[-1]
        values = {}
        if errors:
            for percent in (10, 20):
                budget = words * percent // 100
                last = checked.searchsorted(budget)
                within = found[last] - self.wrong[last] * (checked[last] - budget)
                values[f"found_at_{percent}"] = within / errors
                values[f"ceiling_at_{percent}"] = min(budget / errors, 1.0)
            if self.pseudo_threshold is not None:
                flagged = weights * (self.confidence < self.pseudo_threshold)
                values["f1_pseudo"] = 2 * (flagged * self.wrong).sum() / (flagged.sum() + errors)
            # From here on, words of equal confidence are flagged together.
            checked, found = checked[self._steps], found[self._steps]
            gained = np.diff(found, prepend=0)
            values["ap"] = (gained * found / np.maximum(checked, 1)).sum() / errors
            values["f1_oracle"] = (2 * found / (checked + errors)).max()
        if 0 < errors < words:
            alarms = np.diff(checked - found, prepend=0)
            values["auroc"] = (alarms * (found - gained / 2)).sum() / errors / (words - errors)
            if self.is_probability:
                shares = np.array([errors, words - errors])
                entropy = -(shares * np.log(shares / words)).sum()
                values["nce"] = 1 - (weights * self._surprise).sum() / entropy
        if self.is_probability:
            excess = np.add.reduceat(weights * self._excess, self._bin_starts)
            values["ece"] = np.abs(excess).sum() / words
        return {name: float(value) for name, value in values.items()}

    def best_threshold(self) -> float | None:
        """The threshold that gives the oracle F1."""
        if not self.wrong.any():
            return None
        found = self.wrong.cumsum()[self._steps]
        last = self._steps[(found / (self._steps + 1 + found[-1])).argmax()]
        return float(np.append(self.confidence, np.inf)[last : last + 2].mean())

    def resamples(self, rounds: int | None = None) -> Iterator[dict[str, float]]:
        """The metrics of each bootstrap resample.

        Seeded, so that two rankings of the same words draw the same utterances.
        """
        count = self.utterances
        random = np.random.default_rng(BOOTSTRAP_SEED)
        affordable = RESAMPLED_WORDS // max(len(self.wrong), 1)
        rounds = rounds or min(max(affordable, FEWEST_RESAMPLES), RESAMPLES)
        for _ in range(rounds if count > 1 else 0):
            draws = np.bincount(random.integers(count, size=count), minlength=count)
            yield self.metrics(draws[self.utterance])


def estimate(ranking: Ranking) -> dict[str, Estimate]:
    return intervals(ranking.metrics(), list(ranking.resamples()))


def difference(one: Ranking, other: Ranking) -> dict[str, Estimate]:
    """One's metrics less the other's on the same words, with paired intervals."""

    def subtract(a: dict[str, float], b: dict[str, float]) -> dict[str, float]:
        return {name: a[name] - b[name] for name in a if name in b}

    draws = list(map(subtract, one.resamples(), other.resamples()))
    return intervals(subtract(one.metrics(), other.metrics()), draws)


def intervals(values: dict[str, float], draws: list[dict[str, float]]) -> dict[str, Estimate]:
    estimates = {}
    for name, value in values.items():
        drawn = [draw[name] for draw in draws if name in draw]
        low, high = np.percentile(drawn, [2.5, 97.5]).tolist() if drawn else (None, None)
        estimates[name] = Estimate(value, low, high)
    return estimates
