"""How likely the scorer finds each forced token."""

import torch
from torch import Tensor

from asrconf.models.base import Trace


def posterior(trace: Trace) -> Tensor:
    """The log-probability of the forced token."""
    return trace.log_probs.gather(1, trace.ids[:, None])[:, 0]


def margin(trace: Trace) -> Tensor:
    """The forced token's lead over the best other one, in nats."""
    best = trace.log_probs.topk(2)
    rival = torch.where(best.indices[:, 0] == trace.ids, best.values[:, 1], best.values[:, 0])
    return posterior(trace) - rival
