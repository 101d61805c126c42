"""Training a fusion: a logistic regression, or a few small networks."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from asrconf.calibration.fusion import FEATURE_LIMIT, Fusion

# Of wrong examples, and of right ones.
FEWEST_EXAMPLES = 20
# With fewer wrong words than this, a hidden layer learns noise.
FEWEST_FOR_NETWORK = 1000
UNITS = 8
NETWORKS = 4
EPOCHS = 20
# Weight decay. With fewer wrong words than `MANY_EXAMPLES`, a network needs the stronger one.
DECAY, STRONG_DECAY = 0.1, 1.0
MANY_EXAMPLES = 5000
PENALTY = 20


def train_fusion(
    names: Sequence[str], table: np.ndarray, right: np.ndarray, may_be_network: bool
) -> Fusion:
    """Fit a fusion to a table of [examples, features], and whether each example is right."""
    network = may_be_network and rarer_count(right) >= FEWEST_FOR_NETWORK
    mean, scale = table.mean(0).round(4), table.std(0).round(4)
    scale[scale < 0.01] = 1
    inputs = ((table - mean) / scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT).astype(np.float32)
    hidden, output = _networks(inputs, right) if network else _regression(inputs, right)
    return Fusion(names, mean, scale, hidden.astype(float).round(3), output.astype(float).round(3))


def rarer_count(right: np.ndarray) -> int:
    """The number of right examples or of wrong ones, whichever is less."""
    return int(min(right.sum(), (~right).sum()))


def _regression(inputs: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A logistic regression, written as two units, since x is relu(x) - relu(-x)."""
    model = LogisticRegression(max_iter=1000)
    if "alpha" in model.get_params():  # scikit-learn 1.10 puts it in the place of C
        model.set_params(alpha=PENALTY)
    else:
        model.set_params(C=1 / PENALTY)
    model.fit(inputs, right)
    weights = np.append(model.coef_[0], model.intercept_)
    return np.column_stack([weights, -weights]), np.array([1.0, -1.0, 0.0])


def _networks(inputs: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Several small networks side by side, with their log-odds averaged."""
    members, decay = [], STRONG_DECAY if rarer_count(right) < MANY_EXAMPLES else DECAY
    for seed in range(NETWORKS):
        member = MLPClassifier([UNITS], alpha=decay, batch_size=256, random_state=seed)
        member.set_params(learning_rate_init=2e-3, max_iter=EPOCHS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            members.append(member.fit(inputs, right))
    hidden = np.hstack([np.vstack([m.coefs_[0], m.intercepts_[0]]) for m in members])
    weights = np.concatenate([member.coefs_[1][:, 0] for member in members]) / NETWORKS
    return hidden, np.append(weights, np.mean([member.intercepts_[1] for member in members]))
