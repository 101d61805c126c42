"""Keeping hidden the speech that a placeholder such as "[name]" stands for."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import replace

from asrconf import text
from asrconf.text.edits import unmatched_runs
from asrconf.transcript import Utterance

# An alignment may put hidden speech on the other side of this many words.
NEAR_WORDS = 2


def hidden_speech(
    words: Sequence[str], placeholders: Sequence[bool], heard: Sequence[str], language: str
) -> dict[int, list[int]]:
    """For the index of each placeholder, the indexes of the heard words that it stands for.

    An empty string in `words` or `heard` is not speech.
    """
    if not any(placeholders):
        return {}
    ours, theirs = ([index for index, word in enumerate(side) if word] for side in (words, heard))
    indexes = itertools.compress(itertools.count(), placeholders)
    by_place = {bisect.bisect(ours, index): index for index in indexes}
    found: dict[int, list[int]] = {}
    runs = unmatched_runs([heard[i] for i in theirs], [words[i] for i in ours], language)
    for run, place in runs:
        if place in by_place:
            found.setdefault(by_place[place], []).extend(theirs[index] for index in run)
    return found


def conceal(utterance: Utterance) -> Utterance:
    """Drop the gaps, corrections and alternatives that could spell out redacted speech."""
    words = utterance.words or ()
    placeholders = text.placeholders([word.text for word in words])
    if utterance.source is not None or not any(placeholders):
        return utterance
    # Places are counted in scored words, so that line breaks and labels keep nothing apart.
    places = [*itertools.accumulate((bool(word.scores) for word in words), initial=0)]
    differences = [
        *((places[gap.before], places[gap.before]) for gap in utterance.gaps),
        *(
            (places[each.before], places[each.before + each.length])
            for each in utterance.corrections
        ),
    ]
    near = _spread({*itertools.compress(places, placeholders)}, differences)
    return replace(
        utterance,
        words=tuple(
            replace(word, alternatives=()) if place in near and place + 1 in near else word
            for word, place in zip(words, places, strict=False)
        ),
        gaps=tuple(gap for gap in utterance.gaps if places[gap.before] not in near),
        corrections=tuple(c for c in utterance.corrections if places[c.before] not in near),
    )


def _spread(places: set[int], differences: Sequence[tuple[int, int]]) -> set[int]:
    """The places near to these, and near to any chain of differences that leads from them."""
    near: set[int] = set()
    chains: list[list[int]] = []
    for start, end in sorted([*differences, *((place, place) for place in places)]):
        if chains and start <= chains[-1][1] + NEAR_WORDS:
            chains[-1][1] = max(chains[-1][1], end)
        else:
            chains.append([start, end])
    for start, end in chains:
        if not places.isdisjoint(range(start, end + 1)):
            near.update(range(start - NEAR_WORDS, end + NEAR_WORDS + 1))
    return near
