"""Measures turn a trace into one value a row, higher being better."""

from collections.abc import Callable

from torch import Tensor

from asrconf.measures.agreement import agreement
from asrconf.measures.entropy import entropy
from asrconf.measures.posterior import margin, posterior
from asrconf.models.base import Trace

Measure = Callable[[Trace], Tensor]

MEASURES: dict[str, Measure] = {
    "posterior": posterior,
    "margin": margin,
    "entropy": entropy,
    "agreement": agreement,
}
