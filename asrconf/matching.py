"""Matching a transcript's words with the words that a model heard."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrconf.normalising import flatten, normalise


@dataclass(frozen=True)
class Match:
    """What was heard in one word's place."""

    heard: tuple[int, ...]  # indexes of heard words; none if nothing was heard there
    spelling: str  # the letters heard there
    similarity: float  # 1 if the word itself was heard


def match(words: Sequence[str], heard: Sequence[str], language: str) -> list[Match]:
    """Align letters, not words, so that a near miss still finds its counterpart."""
    theirs = normalise(heard, language, like=flatten(normalise(words, language))[0])
    ours = normalise(words, language, like=flatten(theirs)[0])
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
        said, there = " ".join(tokens), " ".join(" ".join(theirs[other]) for other in others)
        # "36" holds both of the words "thirty" and "six".
        inside = len(others) == 1 and f" {said} " in f" {there} "
        similarity = 1.0 if inside else Levenshtein.normalized_similarity(said, there)
        matches.append(Match(tuple(others), said if inside else there, similarity))
    return matches


def _letters(words: Sequence[Sequence[str]]) -> tuple[str, list[int]]:
    """A line, and each character's word, with -1 for spaces."""
    tokens, origins = flatten([tuple(word) for word in words])
    owners = [
        o for t, origin in zip(tokens, origins, strict=True) for o in [origin] * len(t) + [-1]
    ]
    return "".join(f"{token} " for token in tokens), owners
