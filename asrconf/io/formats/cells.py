"""Rows of a CSV or TSV file.

Listings hold sentences with stray quotes, and for each of those the csv module would swallow the
rows that follow. Here a cell is quoted only if it is well formed.
"""

import functools
import itertools
import re
from collections import deque
from collections.abc import Iterator

from asrconf.io.patching.excerpts import Place

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")
LONGEST_CELL = 100  # lines


@functools.cache
def _cell(delimiter: str) -> re.Pattern[str]:
    mark = re.escape(delimiter)
    return re.compile(rf'{mark}(?: *+"((?:[^"]|"")*+)" *+(?={mark}|$)|([^{mark}]*))')


def split(line: str, delimiter: str) -> list[str]:
    found = _cell(delimiter).findall(delimiter + line)
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in found]


def places(line: str, delimiter: str) -> list[Place]:
    """Where each cell lies in its row, with its quotes and without the spaces around it."""
    found = []
    for cell in _cell(delimiter).finditer(delimiter + line):
        spelling = cell[0][1:]
        end = cell.start() + len(spelling.rstrip())
        found.append((end - len(spelling.strip()), end))
    return found


def rows(
    lines: Iterator[tuple[int, int, str]], delimiter: str, width: int
) -> Iterator[tuple[int, int, str]]:
    """Each row, after its line's number and its place. A quoted cell may have several lines."""
    ahead: deque[tuple[int, int, str]] = deque()
    while entry := ahead.popleft() if ahead else next(lines, None):
        number, start, line = entry
        while _is_open(line, delimiter):
            ahead.extend(itertools.islice(lines, LONGEST_CELL - len(ahead)))
            if not (count := _lines_to_close(line, ahead, delimiter, width)):
                break
            line = "\n".join([line, *(ahead.popleft()[-1] for _ in range(count))])
        yield number, start, line


def respelled(old: str, delimiter: str, value: str) -> str:
    """A cell with a new value. It has quotes if it had them or now needs them."""
    was = split(old, delimiter)[0]
    # A line of dialogue may open with a dash, and then it keeps it.
    value = value if _FORMULA.match(was) and was[0] == value[:1] == "-" else disarm(value)
    needs_quotes = delimiter in value or ('"' in value and '"' not in was and delimiter != "\t")
    is_misread = split(value, delimiter) != [value.strip()]
    if old != was:  # whisper.cpp opens each text with a space, inside of its quotes
        inner = old[1:-1]
        value = inner[: len(inner) - len(inner.lstrip())] + value + inner[len(inner.rstrip()) :]
    return quoted(value) if old != was or needs_quotes or is_misread else value


def quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'


def _is_open(line: str, delimiter: str) -> bool:
    if line.count('"') % 2 == 0:
        return False
    return any(
        bare.lstrip().startswith('"') for _, bare in _cell(delimiter).findall(delimiter + line)
    )


def _lines_to_close(
    line: str, ahead: deque[tuple[int, int, str]], delimiter: str, width: int
) -> int:
    """How many more lines a row's open quote takes, or none if it is a stray one."""
    shape = _shape(split(line, delimiter)[0])
    for count, (_, _, following) in enumerate(ahead, 1):
        own = split(following, delimiter)
        if len(own) >= width and (delimiter == "\t" or (shape and _shape(own[0]) == shape)):
            return 0  # a row of its own
        if '"' in (rest := following.replace('""', "")):
            is_closed = rest.partition('"')[2].lstrip(" ")[:1] in ("", delimiter)
            return count if is_closed else 0
    return 0


def _shape(cell: str) -> str | None:
    """What a row's first cell looks like, unless that is text."""
    if re.fullmatch(r"[\d:.,]+", cell):
        return "number"
    return "name" if re.fullmatch(r"\S*\d\S*|.*\.\w{2,4}", cell[:300]) else None


def disarm(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell
