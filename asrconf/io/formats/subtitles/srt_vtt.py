"""SRT and WebVTT.

Each utterance keeps its cue's name, settings and lines in `extras`. With those the review page
exports subtitles, and SRT becomes WebVTT, where there is no file to patch.
"""

import html
import itertools
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.subtitles.caption import Caption, places
from asrconf.io.formats.text import turns
from asrconf.io.patching.excerpts import Excerpt, Piece
from asrconf.io.patching.layout import Layout, Syntax
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

_CLOCK = r"(?:\d{1,4}:)?\d{1,3}:\d{1,2}(?:(?:[.,] ?|:)\d{1,6})?|\d{1,6}[.,]\d{3}"
_TIMING = re.compile(
    rf"\s*+(?P<start>{_CLOCK})\s*+(?:{clock.ARROW}|(?<=:\d\d[,.]\d{{3}} )[-–—>]{{1,3}})"
    rf"\s*+(?P<end>{_CLOCK})(?!\S)(?P<settings>(?:\s++[a-zA-Z]\w*:\S+)*+)\s*+(?P<text>.*)"
)
_BAD_TIMING = re.compile(
    rf"\s*+(?:\d[\w.,]*+:[\w:.,]*+\s*+{clock.ARROW}|(?:\d\d:\d\d:\d\d[,.]\d{{3}}\W{{0,8}}){{2}}$)"
)
_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s+([^<>]{1,80})>")
_WEBEX_NAME = re.compile(r'\d+ "(.+)" \(\d+\)$')
_INNER_TIME = re.compile(r"<((?:\d{1,4}:){1,2}\d\d\.\d{3})>")
_NOTES = r"^WEBVTT.*(?:\n[\w-]+[:=].*)*|^(?:NOTE|STYLE|REGION)(?!\S).*(?:\n(?!.*-->).+)*"
_MARKUP = rf"{cues.RUBY}|{cues.TAG}|{cues.BREAK}|{_NOTES}"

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
        return not any(match["text"] for match in timings.values()) and not turns.has_names(head)

    def read(self, file: TextFile) -> Layout:
        cut = _Cutter(file, self.kind)
        found = [each for caption in cut.captions() for each in _by_voice(caption)]
        syntax = Syntax(
            self._escape,
            ("<u>", "</u>"),
            (lambda name: f"<v {_escape_name(name)}>") if self.kind == "vtt" else None,
            "\n\n",
            line_break="\n",
            has_cues=True,
            names_carry_on=self.kind == "srt",
        )
        markup = [each.span() for each in re.finditer(_MARKUP, cut.content, re.MULTILINE)]
        return Layout(file.text, captions.entries(found, file.path), cut.heads + markup, syntax)

    def _escape(self, new: str) -> str:
        return " ".join(cues.escape(cues.spell(word), self.kind, True) for word in new.split(" "))

    def write(self, utterances: Iterable[Utterance]) -> Iterator[str]:
        return _write(utterances, self.kind)


SRT, WEBVTT = Subtitles("srt"), Subtitles("vtt")


class _Cutter:
    """Cuts a file into cues, by the lines that hold their times."""

    def __init__(self, file: TextFile, kind: str) -> None:
        self.path, self.kind, self.content = file.path, kind, file.text()
        self.lines = self.content.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.timings = {row: m for row, line in enumerate(self.lines) if (m := _TIMING.match(line))}
        self.clock = clock.Clock.of(
            m[key] for m in self.timings.values() for key in ("start", "end")
        )
        self.heads: list[tuple[int, int]] = []  # each cue's name, times and settings

    def captions(self) -> Iterator[Caption]:
        for row, line in enumerate(self.lines):
            if row not in self.timings and _BAD_TIMING.match(line):
                place = f"{self.path}:{row + 1}"
                raise InputError(f"{place}: cannot read the times in {line.strip()!r:.60}")
        firsts = [row - self._has_name(row) for row in self.timings]
        before = "\n".join(self.lines[: firsts[0] if firsts else 0]).strip()
        for first, row, last in zip(
            firsts, self.timings, [*firsts[1:], len(self.lines)], strict=False
        ):
            caption = self._caption(first, row, last)
            yield replace(caption, layout=caption.layout | {"before": before})
            before = ""

    def _has_name(self, row: int) -> bool:
        """Whether the line above a cue's times is its number, and not the last cue's text."""
        above = self.lines[row - 1].strip() if row else ""
        is_apart = self.kind == "vtt" and (row < 2 or not self.lines[row - 2].strip())
        return above.isdecimal() or (is_apart and bool(above) and not _BLOCK.match(above))

    def _caption(self, first: int, row: int, last: int) -> Caption:
        """The cue in the lines from `first` to `last`, whose times are in `row`."""
        timing, at, top = self.timings[row], self.starts[row], self.starts[first]
        start, end = (
            self.clock.time(timing[key], at + timing.start(key), key == "end")
            for key in ("start", "end")
        )
        if end.seconds < start.seconds:
            message = "%s:%d: ends at %g, before it starts at %g"
            log.warning(message, self.path, row + 1, end.seconds, start.seconds)
        self.heads.append((top, at + timing.start("text")))
        notes = next((each for each in range(row + 2, last) if self._opens_note(each)), last)
        body, name = self._body(row, notes), "".join(self.lines[first:row]).strip()
        inner = _INNER_TIME.finditer(self.content, at, body.pieces[-1].end)
        name_at = self.content.find(name, top)
        is_counted = self.kind == "srt" and 0 < len(name) < 10
        found = places(
            blocks=[(top, body.pieces[-1].end)],
            times=[start, end, *(self.clock.time(each[1], each.start(1)) for each in inner)],
            numbers=[(name_at, name_at + len(name))] if is_counted else (),
            ids=() if is_counted else [(top, at)],
        )
        layout = {"name": name, "settings": timing["settings"].strip(), "format": self.kind}
        layout["after"] = "\n".join(self.lines[notes:last]).strip()
        caption = Caption(start.seconds, end.seconds, body, None, found, layout)
        if webex := _WEBEX_NAME.match(name):
            return _spoken_by(caption, Excerpt.of(webex[1], name_at + webex.start(1)))
        return caption

    def _opens_note(self, row: int) -> bool:
        is_apart = self.kind == "vtt" and not self.lines[row - 1].strip()
        return is_apart and bool(_BLOCK.match(self.lines[row]))

    def _body(self, row: int, last: int) -> Excerpt:
        """The text beside and below a cue's times, less its blank lines."""
        timing = self.timings[row]
        lines = [(self.starts[row] + timing.start("text"), timing["text"])]
        lines += [(self.starts[each], self.lines[each]) for each in range(row + 1, last)]
        pieces = [Piece(f"{x}\n", at, at + len(x) + 1) for at, x in lines if x.strip()]
        if not pieces:
            end = self.starts[row + 1] - 1
            return Excerpt(
                [Piece("", end, end, lambda new: f"\n{cues.escape(new, self.kind, False)}")]
            )
        return (body := Excerpt(pieces)).cut(0, len(body.text) - 1)


def _by_voice(caption: Caption) -> Sequence[Caption]:
    """A cue for each of the voices that speak in one."""
    body, voices = caption.body, [*_VOICE.finditer(caption.body.text)]
    runs = [[*own] for _, own in itertools.groupby(voices, lambda voice: voice[1].strip())]
    # A dash may stand before the tag.
    starts = [len(body.text[: own[0].start()].rstrip("- ")) for own in runs[1:]]
    found: list[Caption] = []
    for own, start, end in zip(runs, [0, *starts], [*starts, len(body.text)], strict=False):
        part = caption
        if len(runs) > 1:
            layout = caption.layout | ({"before": "", "name": ""} if found else {})
            layout |= {} if own is runs[-1] else {"after": ""}
            shared = replace(caption.places, blocks=())
            part = replace(caption, body=body.cut(start, end).strip(), places=shared, layout=layout)
        found.append(_spoken_by(part, *(body.cut(*voice.span(1)).strip() for voice in own)))
    return found or [caption]


def _spoken_by(caption: Caption, *names: Excerpt) -> Caption:
    spelled = [
        Piece(x.text, x.places[0][0], x.places[-1][1], _escape_name) for x in names if x.text
    ]
    own = replace(caption.places, names=[*caption.places.names, *(Excerpt([x]) for x in spelled)])
    return replace(caption, speaker=html.unescape(names[0].text) or None, places=own)


def _escape_name(name: str) -> str:
    return html.escape(name, quote=False)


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
