"""Keeping the most audio whose estimated WER stays under a target."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from asrconf import text
from asrconf.calibration.wer import Tally
from asrconf.transcript import Utterance

MOST_NAMED = 3


@dataclass(frozen=True)
class Costs:
    """For each utterance, what keeping it brings."""

    seconds: np.ndarray
    errors: np.ndarray
    words: np.ndarray  # none for one with unchecked words or no words, which is never kept

    @classmethod
    def of(cls, utterances: Iterable[Utterance]) -> "Costs":
        tallies = (Tally.of([each]) for each in utterances)
        rows = (
            (t.seconds, t.expected_errors, t.reference_words if t.words and not t.unchecked else 0)
            for t in tallies
        )
        return cls(*np.fromiter(itertools.chain.from_iterable(rows), float).reshape(-1, 3).T)

    def within(self, target: float) -> np.ndarray:
        """Which utterances to keep. Those under the target make room for some that are over it."""
        excess = self.errors - target * self.words
        usable = np.flatnonzero(self.words)
        order = usable[np.argsort((excess / self.seconds.clip(1e-3))[usable], kind="stable")]
        kept = np.zeros(len(excess), bool)
        kept[order[excess[order].cumsum() <= 0]] = True
        return kept

    def wer(self, kept: np.ndarray) -> float:
        return float(self.errors[kept].sum() / max(self.words[kept].sum(), 1))

    @property
    def least_wer(self) -> float | None:
        usable = self.words > 0
        return float((self.errors[usable] / self.words[usable]).min()) if usable.any() else None

    def curve(self, points: int = 60) -> list[tuple[float, float]]:
        """The WER and the hours that are kept, at targets from the least to that of all."""
        if not self.least_wer:
            return []
        targets = np.geomspace(self.least_wer, self.wer(self.words > 0), points) * (1 + 1e-9)
        return [(self.wer(k), self.seconds[k].sum() / 3600) for k in map(self.within, targets)]


def reason(utterance: Utterance) -> str:
    """Why an utterance was not kept, in one line."""
    tally = Tally.of([utterance])
    if tally.unchecked:
        return f"{tally.unchecked} of its words could not be checked"
    if not tally.words:
        return "no words to score"
    words = sorted(
        (w for w in utterance.words or () if w.confidence), key=lambda w: w.confidence or 0
    )
    doubtful = [word for word in words if word.flagged][:MOST_NAMED] or words[:1]
    parts = [] if tally.wer is None else [f"estimated WER {tally.wer:.1%}"]
    parts.append(f"least sure of: {', '.join(text.bare(word.text) for word in doubtful)}")
    parts += [f"missing: {gap.heard}" for gap in utterance.gaps[:MOST_NAMED]]
    return "; ".join(parts)
