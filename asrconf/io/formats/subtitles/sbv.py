"""SBV, YouTube's SubViewer captions: a line of two times, and the text below it."""

import re
from collections.abc import Iterable, Iterator

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.subtitles.caption import Caption, places
from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Layout, Syntax, placed_lines
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

_TIME = r"(\d{1,4}:\d\d?:\d\d?\.\d{1,3})"
_TIMING = re.compile(rf"\s*{_TIME} ?, ?{_TIME}\s*")
# SubViewer 2 opens with lines such as [TITLE] and [COLF].
_HEADER = "["


def matches(file: TextFile) -> bool:
    return bool(_TIMING.fullmatch(next((x for x in file.head if not x.startswith(_HEADER)), "")))


def read(file: TextFile) -> Layout:
    blocks: list[tuple[int, re.Match[str], list[Excerpt]]] = []
    header = []
    for number, at, line in placed_lines(file):
        if timing := _TIMING.fullmatch(line):
            blocks.append((at, timing, []))
        elif re.match(rf"\s*{_TIME},\d", line) or (not blocks and line.strip()[:1] not in _HEADER):
            raise InputError(f"{file.path}:{number}: cannot read the times in {line.strip()!r:.60}")
        elif not blocks:
            header.append((at, at + len(line)))
        elif line.strip():
            blocks[-1][2].append(Excerpt.of(f"{line}\n", at))
    found = [_caption(*block) for block in blocks]
    markup = [each.span() for each in re.finditer(cues.TAG, file.text())]
    syntax = Syntax(joint="\n\n", line_break="\n", has_cues=True)
    return Layout(file.text, captions.entries(found, file.path), header + markup, syntax)


def _caption(at: int, timing: re.Match[str], lines: list[Excerpt]) -> Caption:
    start, end = (clock.Clock().time(timing[i], at + timing.start(i), i == 2) for i in (1, 2))
    body = Excerpt.join(lines).strip().sub(r"\[br\]", "\n")
    last = lines[-1].pieces[0].end - 1 if lines else at + timing.end()
    return Caption(
        start.seconds, end.seconds, body, places=places(blocks=[(at, last)], times=[start, end])
    )


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    for span, pieces in (cue for each in utterances for cue in cues.untagged(each)):
        timing = ",".join(clock.exact(time, hours=1) for time in span)
        yield f"{timing}\n{''.join(piece for piece, _ in pieces)}\n\n"
