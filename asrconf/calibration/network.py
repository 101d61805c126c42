"""A small network from features to a probability, and its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

# Features are cut at this many standard deviations, so that odd input cannot run away.
FEATURE_LIMIT = 5.0
# No fit can vouch for certainty.
LEAST_DOUBT = 1e-4
# A scale at which log-odds are never cut.
WIDE = 10.0


@dataclass(frozen=True)
class Network:
    """A network with one hidden layer of rectified units."""

    mean: np.ndarray  # [features]
    scale: np.ndarray  # [features]
    hidden: np.ndarray  # [features + 1, units]; the last row holds the biases
    output: np.ndarray  # [units + 1]

    def predict(self, table: np.ndarray) -> np.ndarray:
        inputs = ((table - self.mean) / self.scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return (1 + np.tanh((units @ self.output[:-1] + self.output[-1]) / 2)) / 2

    @classmethod
    def of_units(cls, units: Sequence[Sequence[float]], output: Sequence[float]) -> "Network":
        """A network whose units take the features as they are. Each list ends in its bias."""
        hidden = np.array(units, float).T
        hidden[:-1] *= WIDE
        width = len(hidden) - 1
        return cls(np.zeros(width), np.full(width, WIDE), hidden.round(9), np.array(output, float))

    @classmethod
    def linear(cls, *weights: float) -> "Network":
        """A logistic regression, as two units, since x is relu(x) - relu(-x)."""
        return cls.of_units([weights, [-weight for weight in weights]], [1, -1, 0])

    def to_record(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name).tolist() for each in fields(self)}

    @classmethod
    def from_record(cls, stored: Mapping[str, Any], width: int) -> "Network":
        """Read one that takes `width` features. Faults raise KeyError, TypeError or ValueError."""
        arrays = [np.array(stored[each.name], float) for each in fields(cls)]
        units = arrays[-1].size - 1
        if [a.shape for a in arrays] != [(width,), (width,), (width + 1, units), (units + 1,)]:
            raise ValueError("its weights do not fit its features")
        if not all(np.isfinite(array).all() for array in arrays) or not arrays[1].all():
            raise ValueError("its weights are not all finite")
        return cls(*arrays)


def rounded(probability: float) -> float:
    """A probability as it is stored: short of certainty, and to five places."""
    return round(min(max(float(probability), LEAST_DOUBT), 1 - LEAST_DOUBT), 5)


def log_odds(probability: Any) -> Any:
    """The log-odds of a probability, or of an array of them."""
    clipped = np.clip(probability, LEAST_DOUBT, 1 - LEAST_DOUBT)
    return np.log(clipped / (1 - clipped))
