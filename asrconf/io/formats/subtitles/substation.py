"""SubStation Alpha, both ASS and SSA."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.subtitles.caption import Caption, joined, places
from asrconf.io.patching.excerpts import Excerpt, Piece
from asrconf.io.patching.layout import Layout, Syntax, placed_lines
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

_FIELDS = "layer start end style name marginl marginr marginv effect text".split()
# Styles and comments stand in braces. A drawing's points stand between two tags.
_UNSPOKEN = r"\{[^{}]*\\p[1-9][^{}]*\}.*?(?:\{[^{}]*\\p0[^{}]*\}|$)|\{[^{}]*\}"
_COLOUR = re.compile(r"\{[^{}\\]*+(?:\\[^{}\\]*+){0,9}?\\(?:1?c&|[ub]1)")
# Braces would hide what they hold, and the format has no escape for them.
_ESCAPES = str.maketrans({"\n": "\\N", "{": "(", "}": ")"})
_UNDERLINE = (r"{\u1}", r"{\u0}")


def matches(file: TextFile) -> bool:
    is_headed = any(line.lower() == "[script info]" for line in file.head[:3])
    return is_headed or any(re.match(r"Dialogue: ?[\w=]+,\d+:", line) for line in file.head)


def read(file: TextFile) -> Layout:
    layers: dict[tuple[Any, ...], list[Caption]] = {}
    structure, titles, section = [], _FIELDS, "[events]"
    for number, at, line in placed_lines(file):
        key, _, rest = line.strip().partition(":")
        section = key.lower() if re.fullmatch(r"\[[\w+ ]+\]", key) else section
        if key == "Format" and section == "[events]":
            titles = rest.lower().replace(" ", "").replace("actor", "name").split(",")
        if key == "Dialogue":
            caption, text_at = _caption(line, at, titles, f"{file.path}:{number}")
            markup = re.finditer(rf"{_UNSPOKEN}|\\[Nnh]", line[text_at - at :])
            structure += [
                (at, text_at),
                *((text_at + x.start(), text_at + x.end()) for x in markup),
            ]
            # Effects are made by showing one line on several layers.
            same = (caption.start, caption.end, caption.body.text, caption.speaker)
            layers.setdefault(same, []).append(caption)
        elif section in ("[fonts]", "[graphics]") or re.match(r"\s*(?:[\[;!]|[\w ]+:)", line):
            structure.append((at, at + len(line)))
    found = sorted((joined(*each) for each in layers.values() if each[0].body.text), key=_start)
    syntax = Syntax(_escape, _UNDERLINE, line_break="\\N", has_cues=True)
    return Layout(file.text, captions.entries(found, file.path), structure, syntax)


def _start(caption: Caption) -> float:
    return caption.start


def _caption(line: str, at: int, titles: list[str], place: str) -> tuple[Caption, int]:
    """A Dialogue line's cue, and the place at which its text starts."""
    if titles[-1] != "text" or not {"start", "end"} <= {*titles}:
        raise InputError(f"{place}: its Format line lacks Start, End or a last field of Text")
    fields, start = {}, line.index(":") + 1
    for title, value in zip(titles, line[start:].split(",", len(titles) - 1), strict=False):
        indent = len(value) - len(value.lstrip())
        fields[title] = Piece(
            value.strip(), at + start + indent, at + start + indent + len(value.strip())
        )
        start += len(value) + 1
    if "text" not in fields:
        raise InputError(f"{place}: has too few fields for a Dialogue line")
    times = []
    for time in fields["start"], fields["end"]:
        if not re.fullmatch(clock.CLOCK, time.text):
            raise InputError(f"{place}: cannot read the time {time.text!r:.40}")
        times.append(clock.Clock().time(time.text, time.start, time is fields["end"]))
    said, name = Excerpt([fields["text"]]), fields.get("name")
    names = [Excerpt([name._replace(spell=_name)])] if name and name.text else []
    colour = _COLOUR.search(said.text)
    caption = Caption(
        times[0].seconds,
        times[1].seconds,
        _body(said),
        name.text or None if name else None,
        places(blocks=[(at, at + len(line))], times=times, names=names),
        highlight=len(_body(said.cut(0, colour.start())).text) if colour else None,
    )
    return caption, fields["text"].start


def _body(said: Excerpt) -> Excerpt:
    """A line's text, without its drawings, comments and styles."""
    return cues.as_body(said.sub(_UNSPOKEN).sub(r"\\[Nn]", "\n").sub(r"\\h", " ").strip())


def _escape(new: str) -> str:
    return new.translate(_ESCAPES)


def _name(speaker: str) -> str:
    return " ".join(speaker.replace(",", " ").split())


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    import pysubs2

    yield pysubs2.SSAFile().to_string("ass")
    for each in utterances:
        for span, pieces in cues.untagged(each):
            start, end = (clock.exact(time, hours=1, decimals=2) for time in span)
            line = "".join(
                _escape(x).join(_UNDERLINE) if flag else _escape(x) for x, flag in pieces
            )
            yield f"Dialogue: 0,{start},{end},Default,{_name(each.speaker or '')},0,0,0,,{line}\n"
