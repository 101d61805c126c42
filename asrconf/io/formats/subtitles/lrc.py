"""LRC lyrics: each line after the times at which it is sung."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.subtitles.caption import Caption, places
from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Layout, Syntax, Time, placed_lines
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance

_CLOCK = r"(\d{1,4}:\d\d?(?:[.:]\d{1,3})?)"
_TIME = rf"\[{_CLOCK}\]"
_LINE = re.compile(rf"((?:{_TIME}\s*)++)(?P<text>.*)")
_TAG = re.compile(r"\[([a-zA-Z#]+):([^\]]*)\]")
# Lyrics sites give the credits times, as if they were sung.
_CREDIT = re.compile(
    r"(?:作[词詞曲]|[编編]曲|制作人|混音|母带|(?i:lyrics|written|composed|produced) by) ?[:：]"
    r"|[\u4e00-\u9fff]{1,8} : "
)


def matches(file: TextFile) -> bool:
    timed = [match for line in file.head if (match := _LINE.match(line))]
    tags = sum(bool(_TAG.fullmatch(line)) for line in file.head)
    # With neither tags nor repeats, it reads the same as any text with times.
    is_marked = file.suffix == ".lrc" or tags > 0 or any(m[1].count("[") > 1 for m in timed)
    return is_marked and bool(timed) and 2 * (len(timed) + tags) > len(file.head)


def read(file: TextFile) -> Layout:
    lines: list[Caption] = []
    header, offset = [], 0.0
    for number, at, line in placed_lines(file):
        at += len(line) - len(line.lstrip())
        timed, tag = _LINE.match(line := line.strip()), _TAG.fullmatch(line)
        if timed and not _CREDIT.match(timed["text"]):
            lines += _captions(timed, at)
        elif timed or tag:
            header.append((at, at + len(line)))
        elif line:
            raise InputError(f"{file.path}:{number}: expected a time such as [01:02.50] first")
        if tag and tag[1].lower() == "offset" and re.fullmatch(r"\s*[-+]?\d{1,9}\s*", tag[2]):
            offset = int(tag[2]) / 1000
    ordered = sorted((_earlier(each, offset) for each in lines), key=lambda each: each.start)
    found = captions.entries([*_with_ends(ordered)], file.path)
    return Layout(file.text, found, header, Syntax(has_cues=True))


def _with_ends(lines: list[Caption]) -> Iterator[Caption]:
    """The lines that have text. Each lasts until the next one, which may have none."""
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        times = [*line.places.times]
        if below and not below.body.text:
            times += [replace(time, is_end=True) for time in below.places.times]
        if line.body.text:
            own = replace(line.places, times=times)
            yield replace(line, end=below.start if below else None, places=own)


def _captions(line: re.Match[str], at: int) -> Iterator[Caption]:
    """A cue for each of a line's times."""
    # The enhanced form has a time before each word.
    body = Excerpt.of(line["text"], at + line.start("text")).sub(r"<[\d:.]+>").strip()
    starts = [_time(each, at) for each in re.finditer(_TIME, line[1])]
    inner = [_time(each, at) for each in re.finditer(rf"<{_CLOCK}>", line[0])]
    for start in starts:
        alone = places(blocks=[(at, at + len(line[0]))], times=[start, *inner])
        yield Caption(
            start.seconds, None, body, places=places(times=[start]) if starts[1:] else alone
        )


def _time(found: re.Match[str], at: int) -> Time:
    return clock.Clock(has_hours=False).time(
        re.sub(r"(:\d+):", r"\1.", found[1]), at + found.start(1)
    )


def _earlier(line: Caption, offset: Seconds) -> Caption:
    """A line at its times in the recording, which are those of the file less its offset."""

    def moved(time: Time) -> Time:
        seconds = round(max(time.seconds - offset, 0.0), 3)
        return replace(time, seconds=seconds, spell=lambda new: time.spell(max(new + offset, 0.0)))

    times = [*map(moved, line.places.times)]
    return replace(line, start=times[0].seconds, places=replace(line.places, times=times))


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    """A line a cue. A line lasts until the next, so an empty one marks a pause."""
    shown_until = None
    for each in utterances:
        closed = replace(each, end=each.start) if each.end is None else each
        for (start, end), pieces in cues.untagged(closed):
            if shown_until is not None and shown_until < start - 0.01:
                yield f"{_stamp(shown_until)}\n"
            yield f"{_stamp(start)}{' '.join(''.join(piece for piece, _ in pieces).split())}\n"
            shown_until = end if end > start else None
    if shown_until is not None:
        yield f"{_stamp(shown_until)}\n"


def _stamp(time: Seconds) -> str:
    minutes, rest = divmod(round(max(time, 0), 3), 60)
    return f"[{minutes:02.0f}:{rest:06.3f}".removesuffix("0") + "]"
