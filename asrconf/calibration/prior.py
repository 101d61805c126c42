"""Adapting the prior to one recording's transcript, which may be far better or worse than usual.

Each word's log-odds are shifted by how doubtful the recording's other words are.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asrconf.calibration.fusion import LEAST_DOUBT

# A recording's own words are blended with this many usual ones, so a short clip moves little.
USUAL_WORDS = 15
# The mean of doubts to this power counts blatant errors, which hard audio alone does not cause.
BLATANT = 4
WEIGHTS = 4
# However good the rest is, log-odds fall by no more than this, so a blatant error is still flagged.
MOST_TRUST = 2.0


@dataclass(frozen=True)
class Prior:
    usual: Sequence[float]  # the two means of `evidence` over the fitting data
    weights: Sequence[float]  # of `features`, and a bias

    def features(self, doubts: np.ndarray, total: np.ndarray) -> np.ndarray:
        """[words, 3]: the log-odds of each word's doubt, and of the means of the others'."""
        table = np.column_stack([doubts, self.means(total - evidence(doubts))])
        table = table.clip(LEAST_DOUBT, 1 - LEAST_DOUBT)
        return np.log(table / (1 - table))

    def means(self, total: np.ndarray) -> np.ndarray:
        """The mean doubt, and that of blatant errors, from a sum of `evidence`."""
        return (total[..., 1:] + USUAL_WORDS * np.array(self.usual)) / (
            total[..., :1] + USUAL_WORDS
        )

    def adapt(self, doubts: np.ndarray, total: np.ndarray) -> np.ndarray:
        """Some words' probabilities of being wrong, given the sum of their recording's evidence."""
        table = self.features(doubts, total)
        log_odds = np.maximum(
            table @ self.weights[:-1] + self.weights[-1], table[:, 0] - MOST_TRUST
        )
        return (1 + np.tanh(log_odds / 2)) / 2


def evidence(doubts: np.ndarray) -> np.ndarray:
    """[words, 3]: what each word adds to its recording's count, doubt and blatant errors."""
    return np.column_stack([np.ones(len(doubts)), doubts, doubts**BLATANT])
