"""TTML's times: clocks, timecodes, and counts of hours, seconds, frames or ticks."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.fields import Fields
from asrconf.transcript import Seconds

_COUNT = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)")


@dataclass(frozen=True)
class Rates:
    place: str
    units: dict[str, Seconds]
    clock: clock.Clock
    # How long a second of its timecodes lasts: 1.001 s in NTSC video that drops no frames.
    second: Seconds

    @staticmethod
    def of(root: Fields) -> "Rates":
        nominal = frames = max(root.number("frameRate") or 30, 1)
        scale = root.text("frameRateMultiplier") or ""
        if fraction := re.fullmatch(r"([1-9]\d{0,8}) ([1-9]\d{0,8})", scale):
            frames *= int(fraction[1]) / int(fraction[2])
        ticks = root.number("tickRate") or (frames if root.has("frameRate") else 1)
        units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": 1 / frames, "t": 1 / ticks}
        if root.text("timeBase") == "smpte" and root.text("dropMode") in (None, "nonDrop"):
            return Rates(root.place, units, clock.Clock(nominal), nominal / frames)
        return Rates(root.place, units, clock.Clock(frames), 1.0)

    def seconds(self, spelling: str) -> Seconds:
        if count := _COUNT.fullmatch(spelling):
            return float(count[1]) * self.units[count[2]]
        if re.fullmatch(clock.CLOCK, spelling):
            return self.clock.seconds(spelling) * self.second
        raise InputError(f"{self.place}: cannot read the time {spelling!r:.40}")

    def speller(self, like: str, since: Seconds) -> Callable[[Seconds], str]:
        """A function that spells a time as `like` is spelled, counted from `since`."""
        if count := _COUNT.fullmatch(like):
            return lambda time: clock.counted(self.units[count[2]], like, max(time - since, 0.0))
        return lambda time: self.clock.respell(like, max(time - since, 0.0) / self.second)
