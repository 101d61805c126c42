"""Speakers' names that stand with no colon, on a line of their own or after a time."""

from collections import Counter
from collections.abc import Sequence

import regex

from asrconf.io.formats import labels
from asrconf.io.formats.text.marked import Line

# "Speaker 1", or Speechmatics' "SPEAKER: S1".
_NUMBERED = regex.compile(
    r"(?P<name>(?i:speaker)[ _]?(?:\d{1,3}|[A-Z]))|SPEAKER: (?P<name>S\d+|UU)"
)
_FINISHED = regex.compile(r"[.?!…。？！][\"'”’)]?$")


def mark_numbered(lines: Sequence[Line]) -> None:
    for line, below in zip(lines, lines[1:], strict=False):
        match = _NUMBERED.fullmatch(line.speech)
        if match and not line.name and not _NUMBERED.fullmatch(below.speech):
            line.set_aside(match["name"])


def mark_above_turns(lines: Sequence[Line]) -> None:
    """Find names in a file with no times, if they take turns above finished sentences."""
    alone = [x for x in lines if labels.could_be_name(x.text) and labels.is_name(x.text)]
    counts = Counter(line.speech for line in alone if not _FINISHED.search(line.speech))
    names = {name for name, count in counts.items() if count > 1 or " " in name}
    rows = [row for row, line in enumerate(lines) if line.speech in names]
    ends = [lines[row - 1] for row in [*rows, len(lines)][1:]]
    if (
        sum(count > 1 for count in counts.values()) > 1
        and 8 * len(rows) > len(lines)
        and sum(bool(_FINISHED.search(line.speech)) for line in ends) > 0.7 * len(ends)
    ):
        for row in rows:
            lines[row].set_aside(lines[row].speech)


def mark_beside_times(lines: Sequence[Line]) -> None:
    """Find names after a time, or on the line above or below it."""
    rows = [row for row, line in enumerate(lines) if line.stamp and not line.name]

    def speech(row: int) -> str:
        if not 0 <= row < len(lines):
            return ""
        return lines[row].speech.strip("[]*" if lines[row].stamp else "*")

    def is_above_speech(row: int) -> bool:
        return bool(speech(row + 1)) and not lines[row + 1].stamp

    alone = [row for row in rows if not speech(row)]
    for places in (
        [row if is_above_speech(row) else -1 for row in rows],
        [row - 1 if row < 2 or not lines[row - 2].stamp else -1 for row in alone],
        [row + 1 if is_above_speech(row + 1) else -1 for row in alone],
    ):
        # Teams repeats the name below the time.
        echoed = [
            row for row in places if lines[row + 2 : row + 3] and speech(row) == lines[row + 2].name
        ]
        # Fathom gives no name for a voice that it does not know.
        given = [row for row in places if row < 0 or speech(row)]
        are_names = 2 * len(given) > len(places) and labels.are_names([*map(speech, given)])
        if named := places if are_names else echoed:
            for row in (row for row in named if labels.could_be_name(speech(row))):
                # Teams shows a speaker's initials in place of a picture.
                if speech(row - 1).isupper() and _are_initials(speech(row - 1), speech(row)):
                    lines[row - 1].set_aside()
                lines[row].set_aside(speech(row))
            return


def _are_initials(line: str, name: str) -> bool:
    return len(line) <= 2 and set(line) <= {word[0] for word in name.split()}
