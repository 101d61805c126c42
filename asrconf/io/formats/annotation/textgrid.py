"""Praat's TextGrid, in its long and short text forms."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from asrconf.errors import InputError, some
from asrconf.io.formats.annotation import tiers
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.timing import span, timed
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, recording_name

INTERVALS = "IntervalTier"
SHORTEST = 0.001  # Praat has no empty intervals
# Of the text, Praat reads the strings and the numbers that stand free.
_VALUE = re.compile(r'"(?:[^"]|"")*+"|(?<!\S)-?\d[\d.eE+-]*+(?!\S)')
# An interval's or a point's text, in the long form and in the short one.
LABEL = r'(?m)(?:\b(?:text|mark) = |^\d[\d.]*\n)"(?!(?:Interval|Text)Tier"|sil"|sp")([^"]*)'


def matches(file: TextFile) -> bool:
    return any(re.match(r'"?File type ?= ?"+ooTextFile', line) for line in file.head[:1])


def read(file: TextFile) -> list[Utterance]:
    grid = _parse(file)
    found = tiers.utterances(
        [tiers.Tier(t["name"], t["entries"]) for t in grid["tiers"] if t["class"] == INTERVALS],
        file.path,
    )
    # Phones, tones and notes go along with the first utterance, to be written again.
    others = [
        tier | {"entries": [[*entry] for entry in tier["entries"] if entry[-1]]}
        for tier in grid["tiers"]
        if tier["name"] != "flags" and not _is_speech(tier)
    ]
    kept = {"textgrid": {"xmax": grid["xmax"], "tiers": others}}
    return [replace(each, extras=kept) for each in found[:1]] + found[1:]


def _is_speech(tier: dict[str, Any]) -> bool:
    return tier["class"] == INTERVALS and tiers.is_speech(tiers.Tier(tier["name"], tier["entries"]))


def _parse(file: TextFile) -> dict[str, Any]:
    """The grid. praatio stops silently at a value that is not on the line where Praat puts it."""
    values = iter(_VALUE.findall(file.text())[2:])

    def number() -> float:
        if not math.isfinite(value := float(next(values))):
            raise ValueError
        return value

    def label() -> str:
        if not (value := next(values)).startswith('"'):
            raise ValueError
        return value[1:-1].replace('""', '"').strip()

    try:
        grid: dict[str, Any] = {"xmin": number(), "xmax": number(), "tiers": []}
        for _ in range(int(number())):
            tier: dict[str, Any] = {"class": label(), "name": label()}
            tier |= {"xmin": number(), "xmax": number()}
            times = range(2 if tier["class"] == INTERVALS else 1)
            tier["entries"] = [(*[number() for _ in times], label()) for _ in range(int(number()))]
            grid["tiers"].append(tier)
        if next(values, None):
            raise ValueError
    except (ValueError, StopIteration):
        raise InputError(f"{file.path}: is a damaged or cut-off TextGrid") from None
    return grid


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    """For each speaker a tier of utterances and one of words, and a tier of flags and gaps."""
    from praatio.utilities import errors, textgrid_io

    intervals: dict[str, list[tuple[float, float, str]]] = defaultdict(list)
    flags, others, names, last = [], [], set(), SHORTEST
    for each in utterances:
        names.add(recording_name(each))
        if each.words:
            speaker = " ".join((each.speaker or each.channel or "").split())
            intervals[speaker or "utterances"].append((*span(each), each.text))
            for word, start, end in timed(each):
                if word.start is not None:
                    tier = f"{speaker} - words" if speaker else "words"
                    intervals[tier].append((start, end, word.text))
                if word.flagged:
                    flags.append((start, end, f"{word.text} ({word.confidence or 0:.0%})"))
        flags += [(gap.start, gap.end, f"missing: {gap.heard}") for gap in each.gaps]
        kept = Fields(each.extras, each.id).object("textgrid")
        others += [tier.values for tier in kept.objects("tiers", "tier")]
        last = max(last, kept.number("xmax") or 0.0)
    if len(names) > 1:
        raise InputError(f"a TextGrid is of one recording, and these are of {some(sorted(names))}")
    ours = [
        {"class": INTERVALS, "name": name, "entries": _in_a_row(entries)}
        for name, entries in [*intervals.items(), ("flags", flags)]
    ]
    last = max([last, *(entry[1] for tier in ours for entry in tier["entries"][-1:])])
    try:
        others = [tier | {"entries": [*map(tuple, tier["entries"])]} for tier in others]
        bounds = {"xmin": 0.0, "xmax": last}
        grid = bounds | {"tiers": [tier | bounds for tier in ours + others]}
        yield textgrid_io.getTextgridAsStr(grid, "long_textgrid", includeBlankSpaces=True)
    except (errors.PraatioException, LookupError, TypeError, ValueError):
        raise InputError("the other tiers that came with the transcript are damaged") from None


def _in_a_row(intervals: list[tuple[float, float, str]]) -> Any:
    """The intervals in order, moved so that none overlaps the one before."""
    placed, now = [], 0.0
    for start, end, label in sorted(intervals, key=lambda interval: interval[0]):
        start = max(round(start, 3), now)
        now = round(max(end, start + SHORTEST), 3)
        placed.append((start, now, label))
    return placed
