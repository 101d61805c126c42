"""Where two transcripts differ in more than the way that they write the same speech."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from asrconf.text.aligning import anchors, keys, match
from asrconf.text.disfluencies import FILLERS
from asrconf.text.figures import is_figure, is_number
from asrconf.text.normalising import Reading, flatten, spoken_pair
from asrconf.text.spelling import spelling_key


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


@dataclass(frozen=True)
class Difference:
    """A stretch in which two transcripts differ, as each one's spoken tokens."""

    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    their_words: tuple[int, ...]  # indexes in the other transcript


def edits(ours: Sequence[str], theirs: Sequence[str], language: str) -> Iterator[Edit]:
    """The smallest edits that turn our words into theirs, in order."""
    for stretch in _stretches(ours, theirs, language):
        for edit, _ in _split(ours, theirs, stretch, language):
            left, right = ours[edit.ours], theirs[edit.theirs]
            if edit == stretch or not is_same_speech(left, right, language):
                yield edit


def unmatched_runs(
    more: Sequence[str], fewer: Sequence[str], language: str
) -> Iterator[tuple[list[int], int]]:
    """Runs of indexes in `more` that have no counterpart, each with its place in `fewer`."""
    for stretch in _stretches(fewer, more, language):
        if len(more[stretch.theirs]) > len(fewer[stretch.ours]):
            for edit, is_counterpart in _split(fewer, more, stretch, language):
                if more[edit.theirs] and not is_counterpart:
                    yield [*range(edit.their_start, edit.their_end)], edit.start


def differences(
    words: Sequence[str], others: Sequence[str], language: str
) -> list[Difference | None]:
    """For each word, the stretch that it differs in; None if the other transcript has it."""
    fillers = FILLERS.difference(keys(words, language)) if language == "en" else frozenset()
    is_fluent = [not fillers.issuperset(key.split()) for key in keys(others, language)]
    indexes = [*itertools.compress(itertools.count(), is_fluent)]
    others = [*itertools.compress(others, is_fluent)]
    left, right = pair = spoken_pair(words, others, language)
    found: list[Difference | None] = [None] * len(words)
    for each in _stretches(words, others, language, pair):
        ours, theirs = (tuple(flatten(side)[0]) for side in (left[each.ours], right[each.theirs]))
        difference = Difference(ours, theirs, tuple(indexes[each.theirs]))
        found[each.ours] = [difference if spoken else None for spoken in left[each.ours]]
    return found


def is_same_speech(ours: Sequence[str], theirs: Sequence[str], language: str) -> bool:
    """Whether words differ only in how they are written, as "a 2nd" and "A second" do."""
    left, right = spoken_pair(ours, theirs, language)
    return _letters(left, language) == _letters(right, language)


def is_other_value(ours: Sequence[str], theirs: Sequence[str], language: str) -> bool:
    """Whether our words hold a figure, and theirs are mostly a number."""
    numbers = (is_number(word, language) for word in theirs)
    return any(map(is_figure, ours)) and 2 * sum(numbers) >= len(theirs) > 0


def unequal(ours: list[str], theirs: list[str]) -> Iterator[Edit]:
    """What lies between the items that two lists have in common."""
    for wide in _between(anchors(ours, theirs)):
        blocks = Levenshtein.opcodes(ours[wide.ours], theirs[wide.theirs]).as_matching_blocks()
        for narrow in _between((block.a, block.b, block.size) for block in blocks):
            yield narrow.moved(wide.start, wide.their_start)


def _stretches(
    ours: Sequence[str],
    theirs: Sequence[str],
    language: str,
    pair: tuple[list[Reading], list[Reading]] | None = None,
) -> list[Edit]:
    """The runs of whole words that are not said alike. `pair` is their `spoken_pair`."""
    left, right = pair or spoken_pair(ours, theirs, language)
    pieces = [
        (piece, _letters(left[piece.ours], language) == _letters(right[piece.theirs], language))
        for piece in _pieces(left, right, language)
    ]
    merged = _with_whole_figures(ours, theirs, pieces, language)
    return [piece for piece, is_same in merged if not is_same]


def _pieces(left: list[Reading], right: list[Reading], language: str) -> Iterator[Edit]:
    """Cut two transcripts wherever their tokens agree and neither is inside a word."""
    (ours, owners), (theirs, others) = flatten(left), flatten(right)
    keyed = ([spelling_key(token, language) for token in side] for side in (ours, theirs))
    end = Edit(len(ours), len(ours), len(theirs), len(theirs))
    cuts: list[tuple[int, int]] = []
    at = there = 0
    for edit in [*unequal(*keyed), end]:
        cuts += zip(range(at, edit.start + 1), itertools.count(there), strict=False)
        at, there = edit.end, edit.their_end
    cuts = [(a, b) for a, b in cuts if _is_between(owners, a) and _is_between(others, b)]
    for (start, their_start), (stop, their_stop) in itertools.pairwise(dict.fromkeys(cuts)):
        yield Edit(
            *_words_of(owners, start, stop, len(left)),
            *_words_of(others, their_start, their_stop, len(right)),
        )


def _is_between(owners: Sequence[int], place: int) -> bool:
    return not 0 < place < len(owners) or owners[place - 1] != owners[place]


def _words_of(owners: Sequence[int], start: int, stop: int, count: int) -> tuple[int, int]:
    """The range of words that some tokens come from. It is empty where they are."""
    first = owners[start] if start < len(owners) else count
    return first, owners[stop - 1] + 1 if start < stop else first


def _letters(words: Sequence[Reading], language: str) -> str:
    return "".join(spelling_key(token, language) for word in words for token in word)


def _with_whole_figures(
    ours: Sequence[str], theirs: Sequence[str], pieces: Iterable[tuple[Edit, bool]], language: str
) -> list[tuple[Edit, bool]]:
    """Join a figure with more of a number that they have beside it, as "50" with "fifty five".

    Each piece comes with a mark, which is false for those that were joined.
    """

    def is_more(piece: Edit, beside: Edit) -> bool:
        if piece.start < piece.end or not any(map(is_figure, ours[beside.ours])):
            return False
        added = [word for word in theirs[piece.theirs] if word.lower() != "and"]
        is_repeat = any(word in theirs[beside.theirs][:1] for word in added[:1])
        return bool(added) and not is_repeat and all(is_number(w, language) for w in added)

    joined: list[tuple[Edit, bool]] = []
    for piece, mark in pieces:
        if joined and (is_more(piece, last := joined[-1][0]) or is_more(last, piece)):
            joined[-1] = Edit(last.start, piece.end, last.their_start, piece.their_end), False
        else:
            joined.append((piece, mark))
    return joined


def _between(blocks: Iterator[tuple[int, int, int]]) -> Iterator[Edit]:
    for (a, b, size), (end, their_end, _) in itertools.pairwise([(0, 0, 0), *blocks]):
        if a + size < end or b + size < their_end:
            yield Edit(a + size, end, b + size, their_end)


def _split(
    ours: Sequence[str], theirs: Sequence[str], stretch: Edit, language: str
) -> Iterator[tuple[Edit, bool]]:
    """Cut a stretch into groups of words that share letters, and what lies between those.

    Each comes with whether its two sides are counterparts.
    """
    ours, theirs = ours[stretch.ours], theirs[stretch.theirs]
    groups: list[Edit] = []
    for index, found in enumerate(match(ours, theirs, language) if ours and theirs else ()):
        if not found.decoded:
            continue
        group = Edit(index, index + 1, found.decoded[0], found.decoded[-1] + 1)
        if groups and group.their_start < groups[-1].their_end:
            earlier = groups.pop()
            group = Edit(earlier.start, group.end, earlier.their_start, group.their_end)
        groups.append(group)
    pieces = []
    at = there = 0
    for group in [*groups, Edit(len(ours), len(ours), len(theirs), len(theirs))]:
        pieces += [(Edit(at, group.start, there, group.their_start), False), (group, True)]
        at, there = group.end, group.their_end
    pieces = [(edit, mark) for edit, mark in pieces if ours[edit.ours] or theirs[edit.theirs]]
    for edit, is_group in _with_whole_figures(ours, theirs, pieces, language):
        is_value = is_other_value(ours[edit.ours], theirs[edit.theirs], language)
        yield edit.moved(stretch.start, stretch.their_start), is_group or is_value
