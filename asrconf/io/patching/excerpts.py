"""Text that remembers where in a file each of its characters came from."""

import bisect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

Place = tuple[int, int]  # a start and an end, counted in characters


@dataclass(frozen=True, slots=True)
class Edit:
    """Write `text` in place of a stretch, or with None keep the stretch. `notes` mark it.

    Where there is markup on both sides of an insertion, it joins the text before it, unless it
    `leads` the text after it. An edit that `hides` must leave no trace of the old text.
    """

    start: int
    end: int
    text: str | None
    notes: tuple[str, ...] = ()
    leads: bool = False
    hides: bool = False


class Piece(NamedTuple):
    """Some text, and the stretch of the file that spells it.

    `&amp;` is a piece of one character. A piece with a `spell` function, such as a quoted cell,
    is spelled anew as a whole. One that the file does not spell at all has an empty stretch.
    """

    text: str
    start: int
    end: int
    spell: Callable[[str], str] | None = None

    @property
    def is_verbatim(self) -> bool:
        return self.spell is None and len(self.text) == self.end - self.start

    @property
    def is_spelled(self) -> bool:
        return self.spell is not None or self.start < self.end


class Excerpt:
    """Pieces of a file, read as one text."""

    __slots__ = ("_offsets", "pieces", "text")

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self.pieces = tuple(pieces)
        self.text = "".join(piece.text for piece in self.pieces)
        self._offsets = (0, *itertools.accumulate(len(piece.text) for piece in self.pieces))

    @staticmethod
    def of(text: str, start: int = 0) -> "Excerpt":
        """Text that stands in the file just so, from `start` on."""
        return Excerpt([Piece(text, start, start + len(text))])

    @staticmethod
    def join(parts: Iterable["Excerpt"]) -> "Excerpt":
        return Excerpt(piece for part in parts for piece in part.pieces)

    @property
    def places(self) -> list[Place]:
        return [(piece.start, piece.end) for piece in self.pieces]

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        end = len(self.text) if end is None else end
        if (start, end) == (0, len(self.text)):
            return self
        return Excerpt(piece for _, piece in self.parts(start, end))

    def strip(self) -> "Excerpt":
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def sub(self, pattern: str, read: Callable[[re.Match[str]], str] | str = "") -> "Excerpt":
        """The excerpt with each match read as something else, as markup is read as nothing."""
        pieces: list[Piece] = []
        done = 0
        for found in re.finditer(pattern, self.text):
            pieces += self.cut(done, found.start()).pieces
            text, old = read if isinstance(read, str) else read(found), self.cut(*found.span())
            if text and old.pieces:
                pieces.append(Piece(text, old.pieces[0].start, old.pieces[-1].end))
            done = found.end()
        return Excerpt([*pieces, *self.cut(done).pieces]) if done else self

    def parts(self, start: int, end: int) -> Iterator[tuple[int, Piece]]:
        """The pieces of a stretch, cut to fit, each after its index."""
        index = bisect.bisect_right(self._offsets, start) - 1
        while start < end and index < len(self.pieces) and self._offsets[index] < end:
            piece, offset = self.pieces[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, len(piece.text))
            if piece.is_verbatim:
                yield index, Piece(piece.text[first:last], piece.start + first, piece.start + last)
            else:
                yield index, piece._replace(text=piece.text[first:last])
            index += 1

    def trace(self, edits: Iterable[Edit], escape: Callable[[str], str] = str) -> list[Edit]:
        """Turn edits of this text into edits of the file, which leave its markup alone."""
        traced: list[Edit] = []
        inside: dict[int, list[Edit]] = {}  # of the pieces that are spelled as a whole
        for edit in edits:
            parts: list[Edit] = []
            for index, part in self.split(edit):
                piece = self.pieces[index]
                if piece.is_verbatim or (not piece.spell and len(piece.text) == 1):
                    start, end = (_in_file(piece, each) for each in (part.start, part.end))
                    text = part.text and escape(part.text)
                    if parts and parts[-1].end == start:
                        parts[-1] = replace(parts[-1], end=end)
                    else:
                        parts.append(replace(part, start=start, end=end, text=text))
                elif part.text is not None:
                    inside.setdefault(index, []).append(part)
            traced += parts
        for index, own in inside.items():
            piece = self.pieces[index]
            spelling = (piece.spell or escape)(apply(piece.text, own))
            traced.append(Edit(piece.start, piece.end, spelling))
        return traced

    def split(self, edit: Edit) -> Iterator[tuple[int, Edit]]:
        """An edit's share of each piece, after the piece's index. The first takes the new text."""
        indexes = [i for i, piece in self.parts(edit.start, edit.end) if piece.is_spelled]
        for number, index in enumerate(indexes or self._beside(edit)):
            offset, size = self._offsets[index], len(self.pieces[index].text)
            start, end = (min(max(each - offset, 0), size) for each in (edit.start, edit.end))
            if number and edit.text is not None:
                yield index, Edit(start, end, "", hides=edit.hides)
            else:
                yield index, replace(edit, start=start, end=end)

    def _beside(self, edit: Edit) -> list[int]:
        """The piece that takes an insertion."""
        before = bisect.bisect_left(self._offsets, edit.start) - 1
        after = bisect.bisect_right(self._offsets, edit.start) - 1
        order = [after, before, before + 1] if edit.leads else [before, after, before + 1]
        found = (i for i in order if 0 <= i < len(self.pieces) and self.pieces[i].is_spelled)
        if (index := next(found, None)) is None and edit.text:
            raise UnpatchableError("it has no place for some new words")
        return [] if index is None else [index]


class UnpatchableError(Exception):
    """The changes cannot be written into the file. The message says why."""


def _in_file(piece: Piece, offset: int) -> int:
    return piece.end if offset == len(piece.text) else piece.start + offset


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """The edits from first to last, less those that lie inside of an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.start, each.start < each.end, -each.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def apply(text: str, edits: Sequence[Edit]) -> str:
    parts, done = [], 0
    for edit in in_order(each for each in edits if each.text is not None):
        parts += [text[done : edit.start], edit.text or ""]
        done = edit.end
    return "".join([*parts, text[done:]])
