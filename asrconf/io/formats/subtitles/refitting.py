"""Fitting corrected words into a cue as its file had it, so that its lines and markup stay."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from asrconf import text

# The markup that subtitles know. The review page has these patterns too, in text/markup.js.
TAG = r"</?(?:[ibuscv]|font|lang|ruby|rt)(?:[.\s][^<>]{0,80})?>|<[\d:.]+>|\{\\[^{}]{0,80}\}"
BREAK = r"<[bB][rR] ?/?>|\\N"

_EMPTY_PAIR = re.compile(r"<(\w+)[^<>]*></\1>")
_CLOSING_TAGS = re.compile(r"(?:</[^<>]*>|\{\\[a-z]+0\})*")


@dataclass(frozen=True)
class CueText:
    """A cue's text, cut at the edges of its words."""

    words: list[str]
    spellings: list[str]  # the words as the file spells them
    around: list[str]  # all that stands before, between and after them

    def __str__(self) -> str:
        return "".join(itertools.chain(*zip(self.around, [*self.spellings, ""], strict=True)))


def cut(body: str, places: Sequence[text.Offsets]) -> tuple[list[str], list[str]]:
    """What stands at these places, and what stands around them."""
    edges = [0, *itertools.chain(*places), len(body)]
    parts = [body[start:end] for start, end in itertools.pairwise(edges)]
    return parts[1::2], parts[::2]


def pair(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int | None, int | None]]:
    """The indexes of each old word and of the new one in its place. Either may be missing."""
    a, b = ([text.bare(re.sub(TAG, "", word)).lower() for word in side] for side in (old, new))
    for _, *edges in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        yield from itertools.zip_longest(range(*edges[:2]), range(*edges[2:]))


def refit(old: CueText, words: list[str], spellings: list[str]) -> CueText:
    """The cue with other words. A line break outlives the word after it."""
    fitted, around, space = [], [], ""
    usual = text.separators(words)
    for was, now in pair(old.words, words):
        if was and not _is_break(space):
            space = old.around[was]
        if now is None:
            continue
        # Any other space, such as a no-break one, stays only between the words that it joined.
        were_neighbours = was and old.words[was - 1 : was + 1] == words[now - 1 : now + 1]
        around.append(space if were_neighbours or _is_break(space) else usual[now])
        if was is not None and old.words[was] == words[now]:
            fitted.append(old.spellings[was])
        else:
            fitted.append(spellings[now])
        space = ""
    after = old.around[-1] if old.words else ""
    return CueText(words, fitted, [old.around[0], *around[1:], after][: len(words) + 1])


def with_tags(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """Words that have no tags, with those of the old words in their places."""
    tagged: list[str] = []
    orphans = ""  # the tags of words that are gone
    for was, now in pair([re.sub(TAG, "", word) for word in old], new):
        before = "" if was is None else old[was]
        if now is None:
            orphans += "".join(re.findall(TAG, before))
            continue
        orphans = _without_empty_pairs(orphans)
        if tagged and (closing := _CLOSING_TAGS.match(orphans)):
            tagged[-1] += closing[0]
            orphans = orphans[closing.end() :]
        tagged.append(orphans + _retagged(before, new[now]))
        orphans = ""
    if tagged:
        tagged[-1] += _without_empty_pairs(orphans)
    return tagged


def _retagged(old: str, new: str) -> str:
    if re.sub(TAG, "", old) == new:
        return old
    first_letter = text.core(re.sub(TAG, lambda found: " " * len(found[0]), old))[0]
    opening, closing = re.findall(TAG, old[:first_letter]), re.findall(TAG, old[first_letter:])
    return "".join([*opening, new, *closing])


def _without_empty_pairs(tags: str) -> str:
    while tags != (fewer := _EMPTY_PAIR.sub("", tags)):
        tags = fewer
    return tags


def _is_break(space: str) -> bool:
    return bool(re.search(rf"\n|\\n|{BREAK}", space))
