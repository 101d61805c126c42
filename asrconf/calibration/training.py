"""Training a stage's network: a logistic regression, a few small networks, or a shift."""

import warnings
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from asrconf.calibration.network import FEATURE_LIMIT, Network

# Of wrong examples, and of right ones.
FEWEST_EXAMPLES = 20
# With fewer wrong words than this, a hidden layer learns noise.
FEWEST_FOR_NETWORK = 1000
UNITS = 12
NETWORKS = 4
EPOCHS = 20
# Weight decay. With fewer wrong words than `MANY_EXAMPLES`, a network needs the stronger one.
DECAY, STRONG_DECAY = 0.1, 1.0
MANY_EXAMPLES = 5000
PENALTY, SHIFT_PENALTY = 20, 10


def rarer_count(right: np.ndarray) -> int:
    """The number of right examples or of wrong ones, whichever is less."""
    return int(min(right.sum(), (~right).sum()))


def train_network(table: np.ndarray, right: np.ndarray) -> Network:
    """Fit several small networks to [examples, features], and average their log-odds."""
    if rarer_count(right) < FEWEST_FOR_NETWORK:
        return train_regression(table, right)
    mean, scale, inputs = _standardised(table)
    members, decay = [], STRONG_DECAY if rarer_count(right) < MANY_EXAMPLES else DECAY
    for seed in range(NETWORKS):
        member = MLPClassifier([UNITS], alpha=decay, batch_size=256, random_state=seed)
        member.set_params(learning_rate_init=2e-3, max_iter=EPOCHS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            members.append(member.fit(inputs, right))
    hidden = np.hstack([np.vstack([m.coefs_[0], m.intercepts_[0]]) for m in members])
    weights = np.concatenate([member.coefs_[1][:, 0] for member in members]) / NETWORKS
    output = np.append(weights, np.mean([member.intercepts_[1] for member in members]))
    return Network(mean, scale, hidden.astype(float).round(3), output.astype(float).round(3))


def train_regression(table: np.ndarray, right: np.ndarray) -> Network:
    mean, scale, inputs = _standardised(table)
    model = LogisticRegression(max_iter=1000)
    if "alpha" in model.get_params():  # scikit-learn 1.10 puts it in the place of C
        model.set_params(alpha=PENALTY)
    else:
        model.set_params(C=1 / PENALTY)
    model.fit(inputs, right)
    weights = np.append(model.coef_[0], model.intercept_).astype(float).round(3)
    hidden = np.column_stack([weights, -weights])
    return replace(Network.linear(*weights), mean=mean, scale=scale, hidden=hidden)


def train_shift(table: np.ndarray, right: np.ndarray) -> Network:
    """Fit a change to the log-odds in the first column. With few examples it leaves them alone."""
    inputs = np.column_stack([table, np.ones(len(table))])

    def loss(shift: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table[:, 0] + inputs @ shift
        total = (np.logaddexp(0, odds) - right * odds).sum() + SHIFT_PENALTY * shift @ shift / 2
        gradient = inputs.T @ (expit(odds) - right) + SHIFT_PENALTY * shift
        return total / len(table), gradient / len(table)

    weights = minimize(loss, np.zeros(inputs.shape[1]), jac=True).x + np.eye(inputs.shape[1])[0]
    return Network.linear(*weights.round(3))


def _standardised(table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    mean, scale = table.mean(0).round(4), table.std(0).round(4)
    scale[scale < 0.01] = 1
    inputs = ((table - mean) / scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
    return mean, scale, inputs.astype(np.float32)
