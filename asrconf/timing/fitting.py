"""Fitting the map from the times of subtitles to those of their speech.

The map is `rate * time + offset`. The rate is the same throughout, since it comes from a frame
rate, and the offset changes wherever a scene was inserted or removed.
"""

from dataclasses import dataclass

import numpy as np

from asrconf.transcript import Seconds

FRAME_RATES = (24 / 1.001, 24, 25, 30 / 1.001, 30)
RATES = sorted({round(one / other, 9) for one in FRAME_RATES for other in FRAME_RATES})
# A cue that misses the map by this much is simply off, and costs no more for missing it by more.
OFF: Seconds = 0.8
# What a change of offset costs, and what a usual and any other change of rate do. So a new offset
# takes four cues that agree on it.
JUMP_COST, USUAL_RATE_COST, FREE_RATE_COST = 3.2 * OFF, 0.8 * OFF, 2 * OFF
STEP: Seconds = 0.05
MOST_OFFSETS = 2000


@dataclass(frozen=True)
class Fit:
    rate: float
    offsets: np.ndarray  # for each cue
    is_near: np.ndarray  # whether each cue follows the map
    cost: float


def fit(shown: np.ndarray, spoken: np.ndarray) -> Fit:
    """The map that best takes some cues' starts, in rising order, to the starts of their speech."""
    rough = _rough_rate(shown, spoken)
    usual = {1.0, *sorted(RATES, key=lambda rate: abs(rate - rough))[:4]}
    fits = [_with_rate(shown, spoken, rate, USUAL_RATE_COST * (rate != 1)) for rate in usual]
    free = min([*fits, _with_rate(shown, spoken, rough, FREE_RATE_COST)], key=lambda f: f.cost)
    for _ in range(2):
        free = _with_rate(shown, spoken, _refined_rate(shown, spoken, free), FREE_RATE_COST)
    return min([*fits, free], key=lambda each: each.cost)


def _rough_rate(shown: np.ndarray, spoken: np.ndarray) -> float:
    """The median rate between nearby cues, which few jumps and bad cues can move."""
    apart = min(max(len(shown) // 10, 1), 20)
    lengths = shown[apart:] - shown[:-apart]
    rates = (spoken[apart:] - spoken[:-apart])[lengths > 0] / lengths[lengths > 0]
    return float(np.clip(np.median(rates), 0.5, 2)) if len(rates) else 1.0


def _refined_rate(shown: np.ndarray, spoken: np.ndarray, given: Fit) -> float:
    """The rate by least squares, with each stretch of one offset centred on its own mean."""
    x, y = shown[given.is_near], spoken[given.is_near]
    _, stretches, sizes = np.unique(
        given.offsets[given.is_near], return_inverse=True, return_counts=True
    )
    x = x - (np.bincount(stretches, x) / sizes)[stretches]
    return float(np.clip(x @ y / (x @ x), 0.5, 2)) if x @ x > 1e-6 else given.rate


def _with_rate(shown: np.ndarray, spoken: np.ndarray, rate: float, cost: float) -> Fit:
    misses = spoken - rate * shown
    offsets = _cheapest_offsets(misses)
    jumps = np.flatnonzero(np.diff(offsets)) + 1
    for own, offset in zip(np.split(misses, jumps), np.split(offsets, jumps), strict=True):
        offset[:] = np.median(own[abs(own - offset) < OFF])
    errors = abs(misses - offsets)
    cost += errors.clip(max=OFF).sum() + JUMP_COST * len(jumps)
    return Fit(rate, offsets, errors < OFF, cost)


def _cheapest_offsets(misses: np.ndarray) -> np.ndarray:
    """An offset for each cue, by Viterbi's algorithm over the offsets that the cues suggest."""
    options = np.unique(np.round(misses[:: len(misses) // MOST_OFFSETS + 1] / STEP)) * STEP
    totals, steps = np.zeros(len(options)), []
    for miss in misses:
        best = int(totals.argmin())
        jumps = totals > totals[best] + JUMP_COST
        totals = np.where(jumps, totals[best] + JUMP_COST, totals)
        totals += np.minimum(abs(options - miss), OFF)
        steps.append((best, jumps))
    path = [int(totals.argmin())]
    for best, jumps in reversed(steps[1:]):
        path.append(best if jumps[path[-1]] else path[-1])
    return options[path[::-1]]
