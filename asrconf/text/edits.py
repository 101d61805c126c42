"""The smallest edits that turn one transcript's words into another's."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrconf.text.aligning import anchors, keys, match
from asrconf.text.differences import spelling_key
from asrconf.text.normalising import flatten, normalise


class Edit(NamedTuple):
    """Our words from `start` up to `end` stand where theirs have others. One side may be empty."""

    start: int
    end: int
    their_start: int
    their_end: int

    @property
    def ours(self) -> slice:
        return slice(self.start, self.end)

    @property
    def theirs(self) -> slice:
        return slice(self.their_start, self.their_end)

    def moved(self, ours: int, theirs: int) -> "Edit":
        return Edit(
            self.start + ours, self.end + ours, self.their_start + theirs, self.their_end + theirs
        )


def edits(ours: Sequence[str], theirs: Sequence[str], language: str) -> Iterator[Edit]:
    """The edits, in order. Other ways to write the same speech need none."""
    for stretch in stretches(ours, theirs, language):
        left, right = ours[stretch.ours], theirs[stretch.theirs]
        if is_same_speech(left, right, language):
            continue
        for edit in _split(left, right, language):
            if not is_same_speech(left[edit.ours], right[edit.theirs], language):
                yield edit.moved(stretch.start, stretch.their_start)


def stretches(ours: Sequence[str], theirs: Sequence[str], language: str) -> Iterator[Edit]:
    """What lies between the words that both transcripts have."""
    left, right = keys(ours, language), keys(theirs, language)
    for wide in _between(anchors(left, right)):
        blocks = Levenshtein.opcodes(left[wide.ours], right[wide.theirs]).as_matching_blocks()
        for narrow in _between((block.a, block.b, block.size) for block in blocks):
            yield narrow.moved(wide.start, wide.their_start)


def is_same_speech(ours: Sequence[str], theirs: Sequence[str], language: str) -> bool:
    """Whether words differ only in how they are written, as "a 2nd" and "A second" do."""
    if not ours or not theirs:
        return not ours and not theirs
    right, _ = flatten(normalise(theirs, language, like=flatten(normalise(ours, language))[0]))
    left, _ = flatten(normalise(ours, language, like=right))
    one, other = ("".join(spelling_key(t, language) for t in side) for side in (left, right))
    return one == other


def _between(blocks: Iterator[tuple[int, int, int]]) -> Iterator[Edit]:
    for (a, b, size), (end, their_end, _) in itertools.pairwise([(0, 0, 0), *blocks]):
        if a + size < end or b + size < their_end:
            yield Edit(a + size, end, b + size, their_end)


def _split(ours: Sequence[str], theirs: Sequence[str], language: str) -> Iterator[Edit]:
    """Cut a stretch into groups of words that share letters, and what lies between those."""
    groups: list[Edit] = []
    for index, found in enumerate(match(ours, theirs, language) if ours and theirs else ()):
        if not found.decoded:
            continue
        group = Edit(index, index + 1, found.decoded[0], found.decoded[-1] + 1)
        if groups and group.their_start < groups[-1].their_end:
            earlier = groups.pop()
            group = Edit(earlier.start, group.end, earlier.their_start, group.their_end)
        groups.append(group)
    at = there = 0
    for group in [*groups, Edit(len(ours), len(ours), len(theirs), len(theirs))]:
        for edit in (Edit(at, group.start, there, group.their_start), group):
            if edit.start < edit.end or edit.their_start < edit.their_end:
                yield edit
        at, there = group.end, group.their_end
