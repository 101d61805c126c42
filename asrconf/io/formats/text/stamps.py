"""The time, and perhaps the name, with which a line of text opens."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from asrconf.io.formats import clock
from asrconf.io.formats.labels import NAME, could_be_name, is_name, opening
from asrconf.transcript import Seconds

_TIME = rf"(?:{clock.CLOCK}|\d{{1,6}}(?:\.\d{{1,9}})?s|\d{{1,6}}\.\d{{1,9}})"
_RANGE = rf"(?P<start>{_TIME})\ *(?:{clock.ARROW}|[-–—])\ *(?P<end>{_TIME})"
# What a web page says for screen readers, and what is copied along with it.
_UNITS = {
    3600: "hour|Stunde|hora|heure",
    60: "[mM]inute|minuto",
    1: r"seconde(?=s|\b)|second|Sekunde|segundo",
}
# Speech follows with no space, so after "1 second" an s is the next word's.
_PLURAL = r"(?:[sn]\b|(?<!(?:\b|:\d\d)1\ \w+)[sn])?"
_AMOUNT = rf"\d{{1,2}}\ (?:{'|'.join(_UNITS.values())}){_PLURAL}"
SPELLED = rf"{_AMOUNT}(?:,?\ ?(?:(?:y|e|et|und)\ )?{_AMOUNT}){{0,2}}\ ?"
_STAMP = rf"""(?:
      \(? (?P<open>\[) (?P<start>{clock.CLOCK}) \]\((?:http|\#)[^()\s]*\) \)?  # a Markdown link
    | (?P<open>[\[(]) \ ? (?:{_RANGE}|(?P<start>{clock.CLOCK}|\d{{1,6}}\.\d{{1,9}}s)) \ ?[\])]
    | {_RANGE} (?![\w%])
    | (?P<spelled>{SPELLED})? @? (?P<start>{clock.CLOCK}) (?![\w:%]|[,;]\S|\ ?(?i:[ap]\.?m)\b)
    | (?P<start>\d{{1,2}}(?::\d\d){{1,2}}) (?P<spelled>{SPELLED}) )"""
_TIME_FIRST = regex.compile(
    rf"""[\s\#]*+ (?:\*\*?|Transcript:\ )? {_STAMP} (?:\*\*?(?!\w))?
    (?:\ \{{\#[\d:]+\}})? (?:\s*+[-–—|:](?!\S) | \ -(?=\p{{Lu}}))? \s*+""",
    regex.VERBOSE,
)
_NAME_FIRST = regex.compile(
    rf"""\s*+(?:\*\*)? (?:\[(?P<name>{NAME})\] | (?P<name>{NAME})) :? (?:\*\*)? :?
    (?P<gap>\s*+[-–—|•·]\s++|\s++) {_STAMP} :? (?:\*\*)? (?P<after>\s*+)""",
    regex.VERBOSE,
)
_IN_WORDS = regex.compile(rf"(?:(?P<name>.+?)\ )??(?P<time>{SPELLED})", regex.VERBOSE)
_INLINE = regex.compile(r"(?<!\S)\d{1,2}(?::\d\d){1,2}(?!\S)")


@dataclass(frozen=True)
class Stamp:
    start: Seconds
    end: Seconds | None
    name: str | None
    length: int  # of all that it takes up of its line
    is_alone: bool  # on its line
    is_sure: bool  # whereas "10:30 suits me" and "John 3:16" could be speech
    is_spelled: bool = False  # in words
    clocks: tuple[tuple[int, str], ...] = ()  # its times as they are spelled, after their columns


def in_words(line: str) -> tuple[str | None, Seconds | None]:
    """The name and the time on a line that is only a time in words, perhaps after a name."""
    if len(line) > 200 or not (match := _IN_WORDS.fullmatch(opening(line).strip())):
        return None, None
    return match["name"], sum(
        int(count) * seconds
        for seconds, unit in _UNITS.items()
        for count in regex.findall(rf"(\d+) (?:{unit})", match["time"])
    )


def respell_in_words(like: str, time: Seconds) -> str:
    """A time in words, with the units of another. The largest takes all that it can."""
    rest = round(time)

    def amount(found: regex.Match[str]) -> str:
        nonlocal rest
        unit = next(seconds for seconds, name in _UNITS.items() if regex.match(name, found[1]))
        count, rest = divmod(rest, unit)
        return str(count)

    return regex.sub(r"\d+(?=\s(\w+))", amount, like)


def spelled_in(line: str) -> Iterator[tuple[int, str]]:
    """Each time in words that a line holds, after its column."""
    return ((x.start(), x[0]) for x in regex.finditer(SPELLED, opening(line), regex.VERBOSE))


def unfold(line: str) -> list[tuple[int, str]]:
    """The lines of captions that were pasted as one: `0:00 shall we 0:04 start 0:09 now`.

    Each comes after its column.
    """
    if not line.startswith(("0:", "00:")) or len(found := [*_INLINE.finditer(line)]) < 3:
        return [(0, line)]
    starts, now = [0], 0.0
    for match in found[1:]:
        # A time that was said seldom fits in.
        if 0 < (time := clock.seconds(match[0])) - now < 120:
            starts, now = [*starts, match.start()], time
    return [(a, line[a:b].rstrip()) for a, b in itertools.pairwise([*starts, len(line)])]


def find_all(lines: Sequence[str]) -> list[Stamp | None]:
    """Each line's stamp, unless it could be speech and the file does not bear it out."""

    def form(stamp: Stamp) -> tuple[bool, bool]:
        return stamp.name is not None, stamp.is_alone

    found = [*map(find, lines)]
    forms: dict[tuple[bool, bool], list[Stamp]] = {}
    for stamp in filter(None, found):
        forms.setdefault(form(stamp), []).append(stamp)
    trusted = {kind for kind, alike in forms.items() if _is_borne_out(alike, found)}
    # Verses are numbered as times are, but for the zero in 1:01.
    if any(regex.match(r"\s*(?:\w+ )?[1-9]\d*:\d(?![\d:.,])", line) for line in lines):
        trusted = {kind for kind in trusted if forms[kind][0].start < 60}
    return [each if each and (each.is_sure or form(each) in trusted) else None for each in found]


def _is_borne_out(alike: Sequence[Stamp], found: Sequence[Stamp | None]) -> bool:
    """Whether stamps of one form are times in a recording."""
    first = alike[0]
    if 2 * sum(stamp.is_sure for stamp in alike) >= len(alike):
        return True
    if len(alike) == 1:  # a transcript of one turn opens with its time, and has its speech below
        return first.is_alone and found[0] is first and len(found) > 1
    rises = sum(a.start <= b.start for a, b in itertools.pairwise(alike))
    if rises < 0.8 * (len(alike) - 1):
        return False
    if first.start < 60:
        return True
    if first.name:
        return first in found[:2] or max(Counter(stamp.name for stamp in alike).values()) > 1
    is_timetable = first.start >= 6 * 60 and all(stamp.start % 5 == 0 for stamp in alike)
    return first.is_alone or (2 * len(alike) >= len(found) and not is_timetable)


def find(line: str) -> Stamp | None:
    """The stamp that a line may open with."""
    start = opening(line)
    match = _TIME_FIRST.match(start) or _NAME_FIRST.match(start)
    if not match:
        # Teams opens each sentence with a line such as "Host 1 minute 7 seconds".
        name, time = in_words(line)
        if name is None or time is None or not (could_be_name(name) and is_name(name)):
            return None
        return Stamp(time, None, name, len(line), True, " 0 minutes " in line)
    name, end = match.groupdict().get("name"), match["end"]
    is_alone = not line[match.end() :].strip()
    is_exact = bool(regex.search(r"[:;].*[:;.,]|s$", match["start"]))
    is_sure = bool(match["open"] or match["spelled"]) or is_exact or match[0].startswith("@")
    if name is None:
        is_sure |= bool(end and regex.search(clock.ARROW, match[0]))
    else:
        is_set_apart = match["gap"] != " " or start.lstrip().startswith("[")
        has_colon = match[0].rstrip().endswith(":") or f"{name}:" in match[0]
        if not (is_name(name) or is_set_apart or has_colon):
            return None
        if not (is_alone or is_set_apart or has_colon or match["open"]):
            return None
        is_sure |= is_set_apart
    times = clock.seconds(match["start"]), clock.seconds(end) if end else None
    clocks = tuple((match.start(key), match[key]) for key in ("start", "end") if match[key])
    return Stamp(*times, name, match.end(), is_alone, is_sure, bool(match["spelled"]), clocks)
