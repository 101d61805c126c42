"""A small network from features to a probability, and its stored form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from asrconf.calibration.features import score_columns
from asrconf.transcript import ScoreName

# Features are cut at this many standard deviations, so that odd input cannot run away.
FEATURE_LIMIT = 5.0
# No fit can vouch for certainty.
LEAST_DOUBT = 1e-4
ARRAYS = ("mean", "scale", "hidden", "output")


@dataclass(frozen=True)
class Fusion:
    """A network with one hidden layer, for what has all of the named scores."""

    scores: Sequence[str]
    mean: np.ndarray  # [features]
    scale: np.ndarray  # [features]
    hidden: np.ndarray  # [features + 1, units]; the last row holds the biases
    output: np.ndarray  # [units + 1]
    priors: Mapping[str, float] = field(default_factory=dict)  # if any, they are the last feature
    fluent: bool = False  # whether it takes `fluent_features`

    def predict(self, table: np.ndarray) -> np.ndarray:
        inputs = ((table - self.mean) / self.scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return (1 + np.tanh((units @ self.output[:-1] + self.output[-1]) / 2)) / 2

    def renamed(self, models: Mapping[str, str]) -> "Fusion":
        """The same fusion, for scorers that go by other names."""
        names, signs = [], np.ones(len(self.mean))
        for index, name in enumerate(map(ScoreName.parse, self.scores)):
            new = [models.get(each, each) for each in name.models]
            names.append(str(replace(name, model=ScoreName.of_pair(sorted(new), "").model)))
            # A pair's names are sorted, and this score is the first one's odds less the second's.
            if name.measure == "split" and new != sorted(new):
                signs[score_columns(index, self.scores)] = -1
        hidden = self.hidden * np.append(signs, 1)[:, None]
        return replace(self, scores=names, mean=self.mean * signs, hidden=hidden)

    def to_record(self) -> dict[str, Any]:
        arrays = {key: getattr(self, key).tolist() for key in ARRAYS}
        optional = {key: value for key in ("priors", "fluent") if (value := getattr(self, key))}
        return {"scores": self.scores, **arrays, **optional}

    @classmethod
    def from_record(cls, stored: dict[str, Any], count: Callable[["Fusion"], int]) -> "Fusion":
        """Read one that takes `count` features. Faults raise KeyError, TypeError or ValueError."""
        names, fluent = list(map(str, stored["scores"])), bool(stored.get("fluent"))
        mean, scale, hidden, output = arrays = [np.array(stored[key], float) for key in ARRAYS]
        priors = {word: float(value) for word, value in dict(stored.get("priors", {})).items()}
        fusion = cls(names, mean, scale, hidden, output, priors, fluent)
        width, units = count(fusion), output.size - 1
        shapes = [(width,), (width,), (width + 1, units), (units + 1,)]
        if not names or [array.shape for array in arrays] != shapes:
            raise ValueError("its weights do not fit its scores")
        numbers = [*arrays, np.array([*priors.values()])]
        if not all(np.isfinite(array).all() for array in numbers) or not scale.all():
            raise ValueError("its weights are not all finite")
        return fusion


def rounded(probability: float) -> float:
    """A probability as it is stored: short of certainty, and to five places."""
    return round(min(max(float(probability), LEAST_DOUBT), 1 - LEAST_DOUBT), 5)
