"""From one value a row to one value a word."""

import statistics
from collections.abc import Callable

from torch import Tensor

from asrconf.models.base import Trace

# Values are logarithms, so their product is a sum.
POOLS: dict[str, Callable[[list[float]], float]] = {
    "min": min,
    "mean": statistics.fmean,
    "product": sum,
}


def pool(trace: Trace, values: Tensor, how: str = "min") -> list[float | None]:
    """A word that the scorer could not spell has no rows, and gets no value."""
    listed = values.tolist()
    return [POOLS[how]([listed[row] for row in rows]) if rows else None for rows in trace.rows]


def frames_to_rows(trace: Trace, values: Tensor) -> Tensor:
    """Give each word's rows the worst value of the frames in its time span."""
    rate = len(values) / trace.encoded.seconds
    pooled = values.new_full([len(trace.ids)], float(values.max()))
    for rows, span in zip(trace.rows, trace.spans, strict=True):
        if span:
            first = min(round(span[0] * rate), len(values) - 1)
            pooled[rows] = values[first : max(round(span[1] * rate), first + 1)].min()
    return pooled
