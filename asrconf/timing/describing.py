"""Saying how a recording's cues are out of step, in a sentence and for the summary."""

import itertools
from collections.abc import Iterator
from typing import Any

from asrconf.errors import some
from asrconf.io.formats import clock
from asrconf.timing.syncing import CUE_IN_STEP, Cue, Sync
from asrconf.transcript import Seconds

# Less than this is shown as none.
LEAST: Seconds = 0.05
LEAST_DRIFT = 5e-5


def sentences(sync: Sync) -> Iterator[str]:
    """What is wrong with the cues' times. There is nothing to say of cues that are in step."""
    if not all(each.is_in_step for each in sync.stretches):
        late, drift = _late_at_start(sync), _drift(sync)
        jumps = [f"{by:+.1f} s at {clock.spell(time)}" for time, by in _jumps(sync)]
        parts = [_lateness(late) + " at the start" * bool(drift or jumps)]
        parts += [f"drifting by {drift:.{1 + (abs(drift) < 1e-3)}%}"] * bool(drift)
        parts += [f"jumping by {some(jumps)}"] * bool(jumps)
        yield f"the cues are {', '.join(parts)}"
    if off := [_off(cue) for cue in sync.cues if cue.is_off]:
        yield f"{len(off):,} {'cue is' if len(off) == 1 else 'cues are'} off: {some(off)}"
    if gone := [_name(cue) for cue in sync.cues if not cue.new]:
        count = "1 cue is" if len(gone) == 1 else f"{len(gone):,} cues are"
        yield f"{count} of a scene that the recording lacks: {some(gone)}"


def record(sync: Sync) -> dict[str, Any]:
    return {
        "in_sync": sync.is_in_step if sync.stretches else None,
        "late_at_start": round(_late_at_start(sync), 2),
        "drift": round(_drift(sync), 5),
        "jumps": [{"at": round(time, 2), "by": round(by, 2)} for time, by in _jumps(sync)],
    }


def _late_at_start(sync: Sync) -> Seconds:
    return next((0.0 - each.offset / each.rate for each in sync.stretches), 0.0)


def _drift(sync: Sync) -> float:
    """The seconds by which the cues fall further behind in each second."""
    drift = max((1 / each.rate - 1 for each in sync.stretches), key=abs, default=0.0)
    return drift if abs(drift) >= LEAST_DRIFT else 0.0


def _jumps(sync: Sync) -> Iterator[tuple[Seconds, Seconds]]:
    """The times in the recording at which the cues get later at once, and by how much."""
    for before, after in itertools.pairwise(sync.stretches):
        time = after.cues[0].start
        if abs(by := before.moved(time) - after.moved(time)) >= LEAST:
            yield after.moved(time), by


def _lateness(late: Seconds) -> str:
    return (
        "on time" if abs(late) < LEAST else f"{abs(late):.1f} s {'late' if late > 0 else 'early'}"
    )


def _off(cue: Cue) -> str:
    late = cue.late or 0.0
    return f"{_name(cue)} {'ends early' if abs(late) < CUE_IN_STEP[1] else 'is ' + _lateness(late)}"


def _name(cue: Cue) -> str:
    return f"cue {cue.lines[0] + 1} at {clock.spell(cue.start)}"
