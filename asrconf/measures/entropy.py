"""How undecided the scorer is, whatever was written."""

from torch import Tensor

from asrconf.models.base import Trace


def entropy(trace: Trace) -> Tensor:
    """Minus the Gibbs entropy, in nats. Normalising it would underflow on a large vocabulary."""
    return (trace.log_probs.exp() * trace.log_probs).sum(1)
