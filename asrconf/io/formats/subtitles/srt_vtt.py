"""SRT and WebVTT.

Subtitle libraries rewrite a cue's tags and drop its name and settings. To hand cues back intact,
each utterance keeps its own in `extras`.
"""

import html
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.text import turns
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

_CLOCK = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2})(?:[.,:] ?(\d{1,6}))?"
_TIMING = re.compile(
    rf"\s*+{_CLOCK}\s*+(?:{clock.ARROW}|(?<=[,.]\d{{3}} )[-–—>]{{1,3}})\s*+{_CLOCK}(?!\S)"
    r"((?:\s++[a-zA-Z]\w*:\S+)*+)\s*+(.*)"
)
_BAD_TIMING = re.compile(
    rf"\s*+(?:\d[\w.,]*+:[\w:.,]*+\s*+{clock.ARROW}|(?:\d\d:\d\d:\d\d[,.]\d{{3}}\W{{0,8}}){{2}}$)"
)
_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subtitles:
    kind: str  # "srt" or "vtt"

    def matches(self, file: TextFile) -> bool:
        head = file.head
        if self.kind == "vtt":
            return any(line.startswith("WEBVTT") for line in head[:1])
        timings = {row: match for row, line in enumerate(head) if (match := _TIMING.match(line))}
        is_numbered = any(row and head[row - 1].isdecimal() for row in timings)
        if not timings or is_numbered or file.suffix in (".srt", ".vtt"):
            return bool(timings) or (file.suffix == ".srt" and any(map(_BAD_TIMING.match, head)))
        # Meeting transcripts and engines' logs have such times too.
        return not any(match[10] for match in timings.values()) and not turns.has_names(head)

    def read(self, file: TextFile) -> list[Utterance]:
        return captions.utterances(list(_captions(file, self.kind)), file.path)

    def write(self, utterances: Iterable[Utterance]) -> Iterator[str]:
        return _write(utterances, self.kind)


SRT, WEBVTT = Subtitles("srt"), Subtitles("vtt")


def _captions(file: TextFile, kind: str) -> Iterator[captions.Caption]:
    path, lines, is_vtt = file.path, file.text().split("\n"), kind == "vtt"
    timings = {row: match for row, line in enumerate(lines) if (match := _TIMING.match(line))}
    for row, line in enumerate(lines):
        if row not in timings and _BAD_TIMING.match(line):
            raise InputError(f"{path}:{row + 1}: cannot read the times in {line.strip()!r:.60}")
    firsts = [row - _has_name(lines, row, is_vtt) for row in timings]
    before = "\n".join(lines[: firsts[0] if firsts else 0]).strip()
    if before and not is_vtt:
        log.warning("%s: %r stands before the first cue, and is not scored", path, before[:40])
    for first, last, (row, timing) in zip(
        firsts, [*firsts[1:], None], timings.items(), strict=False
    ):
        body, after = _split_off_notes([timing[10], *lines[row + 1 : last]], is_vtt)
        start, end = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:8])
        if end < start:
            log.warning("%s:%d: ends at %g, before it starts at %g", path, row + 1, end, start)
        layout = {"name": "".join(lines[first:row]).strip(), "after": after}
        layout |= {"settings": timing[9].strip(), "before": before, "format": kind}
        voice = re.search(r"<v(?:\.[^\s<>]+)?\s+([^<>]{1,80})>", body)
        voice = voice or re.match(r'\d+ "(.+)" \(\d+\)$', layout["name"])  # as Webex names a cue
        speaker = html.unescape(voice[1].strip()) if voice else None
        yield captions.Caption(start, end, body, speaker, layout)
        before = ""


def _has_name(lines: list[str], row: int, is_vtt: bool) -> bool:
    """Whether the line above a cue's times is its number, and not the last cue's text."""
    above = lines[row - 1].strip() if row else ""
    apart = row < 2 or not lines[row - 2].strip()
    return above.isdecimal() or (is_vtt and apart and bool(above) and not _BLOCK.match(above))


def _split_off_notes(lines: list[str], is_vtt: bool) -> tuple[str, str]:
    for row in range(2, len(lines) if is_vtt else 0):
        if not lines[row - 1].strip() and _BLOCK.match(lines[row]):
            return _split_off_notes(lines[:row], False)[0], "\n".join(lines[row:]).strip()
    return "\n".join(filter(str.strip, lines)), ""


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return round(
        3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}"), 6
    )


def _write(utterances: Iterable[Utterance], kind: str) -> Iterator[str]:
    blocks = _blocks(utterances, kind)
    first = next(blocks, "")
    if kind == "vtt" and not first.startswith("WEBVTT"):
        yield "WEBVTT\n\n" if first else "WEBVTT\n"
    yield first
    yield from blocks


def _blocks(utterances: Iterable[Utterance], kind: str) -> Iterator[str]:
    """The file's cues, and the header and notes around them, which outlive an emptied cue."""
    number, renumber = 0, False
    for each in utterances:
        own = cues.own_layout(each, kind)
        name = own.text("name") or ""
        # After a cue that went or came, the file's own numbers would skip or repeat.
        renumber |= cues.is_emptied(each) or not name
        if before := own.text("before"):
            yield f"{before}\n\n"
        for (start, end), body in cues.tagged(each, kind):
            number += 1
            timing = f"{_clock(start, kind)} --> {_clock(end, kind)} {own.text('settings') or ''}"
            lines = [str(number) if renumber and kind == "srt" else name, timing.strip(), body]
            yield "\n".join(filter(None, lines)) + "\n\n"
        if after := own.text("after"):
            yield f"{after}\n\n"


def _clock(seconds: float, kind: str) -> str:
    return clock.exact(seconds).replace(".", "," if kind == "srt" else ".")
