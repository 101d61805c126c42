"""How likely the scorer finds each forced token."""

import torch
from torch import Tensor

from asrconf.models.base import Trace


def posterior(trace: Trace) -> Tensor:
    """The log-probability of the forced token."""
    return trace.log_probs.gather(1, trace.ids[:, None])[:, 0]


def margin(trace: Trace) -> Tensor:
    """The forced token's lead over the best other one, in nats."""
    return posterior(trace) - trace.log_probs.scatter(1, trace.ids[:, None], -torch.inf).amax(1)
