"""Whether the scorer, left to itself, writes the same word."""

from torch import Tensor

from asrconf.models.base import Trace


def agreement(trace: Trace) -> Tensor:
    """1 where the word survives alignment with the scorer's transcript, else the letters' share."""
    # The last value serves the rows that no word owns.
    values = [*(match.similarity for match in trace.matches), 1.0]
    return trace.states.new_tensor(values)[trace.owners]
