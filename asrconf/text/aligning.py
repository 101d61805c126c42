"""Aligning a transcript's words with the words that a model decoded."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrconf.text.normalising import flatten, readings, spoken_pair

ANCHOR_WORDS = 5


@dataclass(frozen=True)
class Match:
    """What was decoded in one word's place."""

    decoded: tuple[int, ...]  # indexes of decoded words; none if there is nothing
    spelling: str  # the letters decoded there
    similarity: float  # 1 if the word itself was decoded


def match(words: Sequence[str], decoded: Sequence[str], language: str) -> list[Match]:
    """Find each word's counterpart. It aligns letters, so that a near miss still has one."""
    ours, theirs = spoken_pair(words, decoded, language)
    our_line, our_origins = _letters(ours)
    their_line, their_origins = _letters(theirs)
    votes: list[dict[int, int]] = [{} for _ in theirs]
    for block in Levenshtein.opcodes(our_line, their_line):
        if block.tag in ("equal", "replace"):
            pairs = zip(
                our_origins[block.src_start : block.src_end],
                their_origins[block.dest_start : block.dest_end],
                strict=True,
            )
            for word, other in pairs:
                if word >= 0 and other >= 0:
                    votes[other][word] = votes[other].get(word, 0) + 1
    counterparts: list[list[int]] = [[] for _ in ours]
    for other, counts in enumerate(votes):
        for word, count in counts.items():
            # A stray letter in common does not make a counterpart.
            if 2 * count >= min(len("".join(ours[word])), len("".join(theirs[other]))):
                counterparts[word].append(other)
    matches = []
    for tokens, others in zip(ours, counterparts, strict=True):
        spelled, there = " ".join(tokens), " ".join(" ".join(theirs[other]) for other in others)
        # "36" holds both of the words "thirty" and "six".
        inside = len(others) == 1 and f" {spelled} " in f" {there} "
        similarity = 1.0 if inside else Levenshtein.normalized_similarity(spelled, there)
        matches.append(Match(tuple(others), spelled if inside else there, similarity))
    return matches


def _letters(words: Sequence[Sequence[str]]) -> tuple[str, list[int]]:
    """A line, and each character's word, with -1 for spaces."""
    tokens, origins = flatten([tuple(word) for word in words])
    owners = [
        o for t, origin in zip(tokens, origins, strict=True) for o in [origin] * len(t) + [-1]
    ]
    return "".join(f"{token} " for token in tokens), owners


def keys(words: Sequence[str], language: str) -> list[str]:
    """Each word's usual spoken form, for comparing words."""
    return [" ".join(readings(word, language)[0]) for word in words]


def anchors(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int, int]]:
    """Runs of words in common: our index, their index and the length. The last is empty."""
    # Edit distance is fast, but scatters short matches over a missing passage. So it gives
    # only the long runs, and difflib, which takes the longest first, searches between them.
    blocks = Levenshtein.opcodes(ours, theirs).as_matching_blocks()
    at = there = 0
    for block in (block for block in blocks if block.size >= ANCHOR_WORDS or not block.size):
        matcher = difflib.SequenceMatcher(None, ours[at : block.a], theirs[there : block.b])
        for a, b, size in matcher.get_matching_blocks():
            if size > 1:
                yield at + a, there + b, size
        yield block.a, block.b, block.size
        at, there = block.a + block.size, block.b + block.size
