"""The edits that turn one run of words into another, and keep its line breaks."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.io.patching.excerpts import Edit, Excerpt, Place


@dataclass(frozen=True, slots=True)
class Token:
    """A word to write. `notes` say why it is flagged, and one that `hides` is a placeholder."""

    text: str
    notes: tuple[str, ...] = ()
    hides: bool = False
    opens_row: bool | None = None  # None leaves the line breaks as the file has them


def in_rows(tokens: Sequence[Token], rows: Sequence[int]) -> list[Token]:
    """The tokens, laid out in rows of these lengths if that is how many there are."""
    if sum(rows) != len(tokens):
        return [*tokens]
    firsts = {*itertools.accumulate(rows)} - {0}
    return [replace(token, opens_row=index in firsts) for index, token in enumerate(tokens)]


def matched(old: Sequence[str], new: Sequence[Token]) -> list[tuple[int, int]]:
    """The indexes of each old word that stays or is replaced, and of the word in its place."""
    keys: dict[str, int] = {}

    def key(word: str) -> int:
        return keys.setdefault(text.bare(word).lower() or word, len(keys))

    before, after = [*map(key, old)], [key(token.text) for token in new]
    # The hint keeps the work in proportion to the number of changes.
    blocks = Levenshtein.opcodes(before, after, score_hint=1)
    return [
        pair
        for x in blocks
        for pair in zip(
            range(x.src_start, x.src_end), range(x.dest_start, x.dest_end), strict=False
        )
    ]


def echoed(old: Sequence[str], new: Sequence[Token], first: int, count: int) -> Sequence[Token]:
    """The tokens that now stand for `count` old words, from the word of index `first` on."""
    pairs = matched(old, new)
    start = next((now for was, now in pairs if was >= first), len(new)) if first else 0
    end = next((now for was, now in pairs if was >= first + count), len(new))
    return new[start:end]


def edits(speech: Excerpt, new: Sequence[Token]) -> list[Edit]:
    """The edits of an excerpt's text after which it has these words."""
    line, places = speech.text, text.locate(speech.text)
    pairs = matched([line[start:end] for start, end in places], new)
    spaces, found = [*text.separators([token.text for token in new]), ""], list[Edit]()
    for index, token in enumerate(new):
        spaces[index] = "\n" if token.opens_row else spaces[index]
    anchors = [(-1, -1), *pairs, (len(places), len(new))]
    for (was, now), (next_was, next_now) in itertools.pairwise(anchors):
        if was >= 0:
            found += _replaced(line, places[was], new[now])
        for index in range(now + 1, next_now):
            if was >= 0:
                found += _inserted(places[was][1], spaces[index], new[index], "")
            else:
                found += _inserted(places[0][0] if places else 0, "", new[index], spaces[index + 1])
        kept = _kept_space(speech, places, was, next_was)
        hides = any(new[i].hides for i in (now, next_now) if 0 <= i < len(new))
        found += _deleted(places, was, next_was, kept, hides)
        if kept and new[next_now].opens_row not in (None, "\n" in line[slice(*kept)]):
            found.append(Edit(*kept, spaces[next_now]))
        # Chinese characters have no space between them, but a word in the place of one may.
        elif kept and kept[0] == kept[1] and spaces[next_now]:
            old_pair = line[places[was][0] : places[next_was][1]]
            if old_pair != new[next_now - 1].text + new[next_now].text:
                found.append(Edit(*kept, spaces[next_now]))
    return found


def _replaced(line: str, place: Place, token: Token) -> Iterator[Edit]:
    start, end = place
    if (old := line[start:end]) == token.text:
        if token.notes:
            yield Edit(start, end, None, token.notes)
        return
    if token.notes or token.hides:
        yield Edit(start, end, token.text, token.notes, hides=token.hides)
        return
    # Punctuation that stays is left where it is, since it may lie outside of the word's markup.
    was, now = _in_three(old), _in_three(token.text)
    same = [a == b for a, b in zip(was, now, strict=True)]
    first, last = same.index(False), 3 - same[::-1].index(False)
    start, end = start + len("".join(was[:first])), end - len("".join(was[last:]))
    yield Edit(start, end, "".join(now[first:last]), leads=first == 0)


def _in_three(word: str) -> tuple[str, str, str]:
    start, end = text.core(word)
    return word[:start], word[start:end], word[end:]


def _inserted(at: int, before: str, token: Token, after: str) -> list[Edit]:
    if not token.notes:
        return [Edit(at, at, before + token.text + after, leads=True)]
    parts = [(before, ()), (token.text, token.notes), (after, ())]
    return [Edit(at, at, part, notes, leads=True) for part, notes in parts if part]


def _kept_space(speech: Excerpt, places: Sequence[Place], was: int, next_was: int) -> Place | None:
    """Of the spaces between two words that stay, the one that stays. A line break goes first."""
    if was < 0 or next_was == len(places):
        return None
    spaces = [(places[index][1], places[index + 1][0]) for index in range(was, next_was)]
    if len(spaces) == 1:
        return spaces[0]
    if breaks := [each for each in spaces if "\n" in speech.text[slice(*each)]]:
        return breaks[0]
    # In "sow uh</i> it", the space outside of the markup is the one to keep.
    parts = speech.cut(places[next_was - 1][1] - 1, places[next_was][0]).places
    is_unbroken = all(a[1] == b[0] for a, b in itertools.pairwise(parts))
    return spaces[0] if is_unbroken else spaces[-1]


def _deleted(
    places: Sequence[Place], was: int, next_was: int, kept: Place | None, hides: bool
) -> list[Edit]:
    """Delete the words between two that stay, and all spaces but the one that is kept."""
    if next_was == was + 1:
        return []
    start = places[was][1] if was >= 0 else places[0][0]
    end = places[next_was][0] if next_was < len(places) else places[-1][1]
    stretches = [(start, kept[0]), (kept[1], end)] if kept else [(start, end)]
    return [Edit(first, last, "", hides=hides) for first, last in stretches if first < last]
