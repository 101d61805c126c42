"""What a version 2 calibrator adds to words' confidences, for one group of scorers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from asrconf.calibration import opinions
from asrconf.calibration.correction_features import correction_feature_count
from asrconf.calibration.fusion import Fusion
from asrconf.calibration.prior import WEIGHTS, Prior

ANYONE, PERSON, ENGINE = "anyone", "person", "engine"


@dataclass(frozen=True)
class Writer:
    """What to expect of the transcripts of one kind of writer."""

    prior: Prior
    opinions: Fusion | None = None  # the probability that a word is right, given other transcripts
    # A WER's errors for each expected wrong token, and for each expected missing one.
    error_weights: Sequence[float] = (1.0, 1.0)

    def to_record(self) -> dict[str, Any]:
        record = {"prior": asdict(self.prior), "error_weights": self.error_weights}
        return record | _records(opinions=self.opinions)

    @classmethod
    def from_record(cls, stored: dict[str, Any]) -> "Writer":
        usual, weights = stored["prior"]["usual"], stored["prior"]["weights"]
        others = stored.get("opinions")
        return cls(
            Prior(_numbers(usual, 2), _numbers(weights, WEIGHTS)),
            Fusion.from_record(others, lambda _: opinions.FEATURES) if others else None,
            _numbers(stored["error_weights"], 2),
        )


@dataclass(frozen=True)
class Refinement:
    """A writer other than `ANYONE`, or a fusion, is absent if it had too few examples."""

    scorers: Sequence[str]
    writers: Mapping[str, Writer]
    gap: Fusion | None = None  # the probability that words are missing
    correction: Fusion | None = None  # that a correction is right

    def renamed(self, models: Mapping[str, str]) -> "Refinement":
        return replace(
            self,
            scorers=[models.get(name, name) for name in self.scorers],
            gap=self.gap and self.gap.renamed(models),
            correction=self.correction and self.correction.renamed(models),
        )

    def to_record(self) -> dict[str, Any]:
        writers = {name: writer.to_record() for name, writer in self.writers.items()}
        fusions = _records(gap=self.gap, correction=self.correction)
        return {"scorers": self.scorers, "writers": writers, **fusions}

    @classmethod
    def from_record(cls, stored: dict[str, Any]) -> "Refinement":
        """A fault raises KeyError, TypeError or ValueError."""
        names = dict.fromkeys([ANYONE, *stored["writers"]])
        writers = {name: Writer.from_record(stored["writers"][name]) for name in names}
        gap, correction = (
            Fusion.from_record(stored[key], lambda fusion: correction_feature_count(fusion.scores))
            if key in stored
            else None
            for key in ("gap", "correction")
        )
        return cls([*map(str, stored["scorers"])], writers, gap, correction)


def _records(**fusions: Fusion | None) -> dict[str, Any]:
    return {key: fusion.to_record() for key, fusion in fusions.items() if fusion}


def _numbers(stored: Any, count: int) -> list[float]:
    numbers = np.array(stored, float)
    if numbers.shape != (count,) or not np.isfinite(numbers).all():
        raise ValueError(f"a refinement lacks a list of {count} numbers")
    return numbers.tolist()
