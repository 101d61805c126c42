"""Times as people and programs spell them: `1:02`, `00:01:02,500`, `00:01:02:12` or `62.5s`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from asrconf.io.patching.layout import Time
from asrconf.transcript import Seconds

# Premiere and other editors put semicolons in the timecodes of drop-frame video.
CLOCK = (
    r"(?:\d\d;\d\d;\d\d;\d\d"
    r"|\d{1,4}:\d{1,2}(?::\d{1,2}(?:[:;]\d{2,3}(?!\d))?)?(?:[.,]\d{1,9})?)"
)
# Word processors turn --> into a dash or an arrow, and people miscount its hyphens.
ARROW = r"(?:[-–—−=][-–—−= ]{0,4}(?:>{1,2}|&gt;)|[-–—]?[→⟶\uf0e0])"
# A timecode does not state its rate. It is taken to be the first of these that its frames fit.
FRAME_RATES = (25, 30, 50, 60, 100)


@dataclass(frozen=True)
class Clock:
    """How one file spells its times."""

    frames: float = FRAME_RATES[0]  # a second
    is_unpadded: bool = False  # as in Teams, whose 0:0:3.80 is 3 s and 80 ms
    has_hours: bool = True  # or else minutes go on past 59

    @staticmethod
    def of(spellings: Iterable[str]) -> "Clock":
        """The clock that fits all of a file's times."""
        every = "\n".join(spellings)
        last = max(map(int, re.findall(r":\d+:\d+:(\d\d)(?!\d)", every)), default=0)
        lengths = {*map(len, re.findall(r"\.(\d+)", every))}
        is_unpadded = re.search(r"\d:\d:\d+\.|:\d+:\d\.", every) and {3} < lengths <= {1, 2, 3}
        return Clock(next(rate for rate in FRAME_RATES if last < rate), bool(is_unpadded))

    def seconds(self, spelling: str) -> Seconds:
        """The time that a clock, a timecode or a number of seconds stands for."""
        whole, fraction, per_second, _ = self._parse(spelling)
        seconds = sum(float(part) * 60**i for i, part in enumerate(reversed(whole)))
        return round(seconds + min(float(fraction or 0) / per_second, 0.999999999), 6)

    def respell(self, like: str, time: Seconds) -> str:
        """A time with the same fields, separators and precision as another."""
        whole, fraction, per_second, marks = self._parse(like)
        seconds = int(time)
        if (count := round((time - seconds) * per_second)) >= per_second:
            seconds, count = seconds + 1, 0
        if len(whole) == 2 and seconds >= 3600 and self.has_hours and int(whole[0]) < 60:
            whole, marks = [whole[0], "00", whole[1]], [":", *marks]
        fields = [seconds // 60**i % 60 for i in range(len(whole) - 1)]
        fields = [seconds // 60 ** len(fields), *reversed(fields)] + [count] * bool(fraction)
        widths = [len(whole[0]) if len(whole) > 1 else 1, *[2] * (len(whole) - 1), len(fraction)]
        parts = [
            f"{n:0{1 if self.is_unpadded else w}}" for n, w in zip(fields, widths, strict=False)
        ]
        ends = [*marks[: len(parts) - 1], "s" * like.endswith("s")]
        return "".join(part + end for part, end in zip(parts, ends, strict=True))

    def time(self, spelling: str, start: int, is_end: bool = False) -> Time:
        """A time that stands in a file from the character `start` on."""
        place = start, start + len(spelling)
        return Time(place, self.seconds(spelling), partial(self.respell, spelling), is_end)

    def _parse(self, spelling: str) -> tuple[list[str], str, float, list[str]]:
        """The fields of whole seconds, the fraction, its steps in a second, and the separators."""
        parts = re.split(r"([:;]|[.,] ?)", spelling.removesuffix("s"))[:7]
        numbers, marks = parts[::2], parts[1::2]
        *whole, last = numbers
        if marks and marks[-1][0] in ".,":
            return whole, last, 1000 if self.is_unpadded else 10 ** len(last), marks
        if len(numbers) > 2 and len(last) == 3:
            return whole, last, 1000, marks
        if len(numbers) == 4:
            return whole, last, max(self.frames, 30) if ";" in marks else self.frames, marks
        return numbers, "", 1, marks


seconds = Clock().seconds


def counted(unit: Seconds, like: str, time: Seconds) -> str:
    """A time as a number of units, with the decimal mark of another and at least its decimals."""
    mark, decimals = found.groups() if (found := re.search(r"([.,])(\d+)", like)) else (".", "")
    whole, _, fraction = f"{time / unit:.{max(len(decimals), 3 * (unit >= 1))}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(len(decimals), "0")
    return whole + (fraction and mark + fraction) + like.lstrip("0123456789.,")


def exact(time: Seconds, hours: int = 2, decimals: int = 3) -> str:
    """A time as `00:01:02.500`, with this many digits for its hours and its fraction."""
    minutes, rest = divmod(round(max(time, 0), decimals), 60)
    whole, minutes = divmod(int(minutes), 60)
    return f"{whole:0{hours}}:{minutes:02}:{rest:0{decimals + 3}.{decimals}f}"


def spell(time: Seconds) -> str:
    """Whole seconds, as `1:02` or `1:01:02`."""
    minutes, rest = divmod(int(max(time, 0)), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
