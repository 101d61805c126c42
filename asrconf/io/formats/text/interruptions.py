"""Interruptions inside of a turn, as noScribe and f4 write them: `so //Guest: Yes. // we went`."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from asrconf.io.formats import labels
from asrconf.io.formats.text.marked import Line

_MARK = regex.compile(
    rf"(?<![:/]) // (?: (?: (?P<name>{labels.NAME}) | \ (?P<name>\p{{Lu}}\w*) ) :(?!\S) )? \ ?",
    regex.VERBOSE,
)


def split(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each interruption and what follows it as a line of its own."""
    speaker, is_open = None, False
    for line in lines:
        first = 0 if line.text.startswith("//") else line.skip
        marks = [*_MARK.finditer(line.text, first)] if speaker or line.name else []
        # Two slashes alone end an interruption, and otherwise mean nothing.
        marks = marks if is_open else [*itertools.dropwhile(lambda x: not x["name"], marks)]
        if not marks or marks[0].start():
            speaker = line.name or speaker
            yield replace(line, text=line.text[: marks[0].start()], is_part=True) if marks else line
        for mark, following in itertools.zip_longest(marks, marks[1:]):
            own = line.text[mark.start() : following and following.start()]
            name, start = mark["name"] or speaker, line.start + mark.start()
            yield Line(own, start, name=name, skip=len(mark[0]), is_part=True)
        is_open = bool(marks and marks[-1]["name"])
