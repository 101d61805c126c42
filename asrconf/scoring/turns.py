"""Finding where and on which channel each turn was spoken, in whatever order it is written."""

import bisect
import itertools
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz

from asrconf.text.aligning import ANCHOR_WORDS, anchors
from asrconf.text.edits import unequal
from asrconf.transcript import Seconds, Word

# A turn is looked for this many words away, and for each word that it has, this many more.
REACH, REACH_FOR_WORD = 10, 25
MOST_REACH = 2000
# A turn is found elsewhere if this share of its words is there.
FOUND_SHARE = 0.6
# A pause this long ends a phrase.
PAUSE: Seconds = 0.5
# What a change of channel costs, in matched words. Turns mostly take turns, so one there gains.
INSIDE_SENTENCE, BETWEEN_SENTENCES, BETWEEN_LINES = 6.0, 0.5, -0.1


def spoken_order(ours: list[str], theirs: list[str], starts: Sequence[int]) -> list[int]:
    """The indexes of our words, in the order in which a scorer heard them.

    `starts` holds the index of each sentence's first word. A sentence moves as a whole, to speech
    that no other sentence accounts for.
    """
    places = _counterparts(ours, theirs)
    sentences = [range(a, b) for a, b in itertools.pairwise([*starts, len(ours)]) if a < b]
    lost = [each for each in sentences if 2 * sum(i in places for i in each) < len(each)]
    stray = {index: places.pop(index) for each in lost for index in each if index in places}
    free: list[str | None] = [*theirs]
    for place in places.values():
        free[place] = None
    known, known_places = [*places], [*places.values()]
    moved: dict[int, list[int]] = {}  # by the word that they go before
    for sentence in sorted(lost, key=len, reverse=True):
        after = bisect.bisect(known, sentence.start)
        here = known_places[after - 1] + 1 if after else 0
        reach = min(REACH + REACH_FOR_WORD * len(sentence), MOST_REACH)
        first = max(here - reach, 0)
        window = [each or "" for each in free[first : here + reach + len(sentence)]]
        words = ours[sentence.start : sentence.stop]
        found = fuzz.partial_ratio_alignment(words, window, score_cutoff=100 * FOUND_SHARE)
        if not found or len(window) < len(words):
            continue
        there = range(first + found.dest_start, first + found.dest_end)
        free[there.start : there.stop] = [None] * len(there)
        following = bisect.bisect(known_places, there.start)
        if following != after and not any(stray.get(index) in there for index in sentence):
            before = known[following] if following < len(known) else len(ours)
            moved.setdefault(_sentence_start(before, starts, places), []).append(sentence.start)
            stray[sentence.start] = there.start
    return _reordered(sentences, moved, stray, len(ours))


def _counterparts(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """For each of our words that they have, its index among theirs."""
    places: dict[int, int] = {}
    at = there = 0
    for edit in unequal(ours, theirs):
        places |= zip(range(at, edit.start), itertools.count(there), strict=False)
        at, there = edit.end, edit.their_end
    return places | dict(zip(range(at, len(ours)), itertools.count(there), strict=False))


def _sentence_start(index: int, starts: Sequence[int], places: dict[int, int]) -> int:
    """The start of a word's sentence, if none of that was heard before it; else the word."""
    start = starts[max(bisect.bisect(starts, index) - 1, 0)]
    return index if any(each in places for each in range(start, index)) else start


def _reordered(
    sentences: Sequence[range], moved: dict[int, list[int]], times: dict[int, int], count: int
) -> list[int]:
    by_start = {each.start: each for each in sentences}
    gone = {index for starts in moved.values() for start in starts for index in by_start[start]}
    order: list[int] = []
    for index in range(count + 1):
        for start in sorted(moved.get(index, ()), key=times.__getitem__):
            order += by_start[start]
        order += [index] if index < count and index not in gone else []
    return order


def by_phrase(channels: Sequence[Sequence[Word]]) -> list[tuple[int, int]]:
    """The channel and index of each of some timed words, in the order that a person writes them.

    A phrase is written to its end before one that began during it.
    """
    phrases: list[tuple[Seconds, int, int]] = []
    for channel, words in enumerate(channels):
        start, end = 0.0, -np.inf
        for index, word in enumerate(words):
            if word.start is not None and word.start - end >= PAUSE:
                start = word.start
            end = end if word.end is None else word.end
            phrases.append((start, channel, index))
    return [(channel, index) for _, channel, index in sorted(phrases)]


def channels_of(
    ours: list[str],
    theirs: Sequence[list[str]],
    merged: Sequence[tuple[int, int]],
    sentences: Sequence[int],
    lines: Sequence[int],
) -> list[int]:
    """The channel on which each of our words was spoken.

    `theirs` holds each channel's words, and `merged` is their `by_phrase` order. `sentences` and
    `lines` hold the indexes at which ours start.
    """
    votes = np.zeros((len(ours), len(theirs)))
    for channel, heard in enumerate(theirs):
        for at, _, length in anchors(ours, heard):
            votes[at : at + length, channel] += min(length / ANCHOR_WORDS, 1)
    # A short answer is on either channel somewhere, so only its place among all the words tells.
    together = [theirs[channel][index] for channel, index in merged]
    order = spoken_order(ours, together, sentences)
    for at, there in _counterparts([ours[index] for index in order], together).items():
        votes[order[at], merged[there][0]] += 1
    costs = np.full(len(ours) + 1, INSIDE_SENTENCE)
    costs[[*sentences]] = BETWEEN_SENTENCES
    costs[[*lines]] = BETWEEN_LINES
    return _best_path(votes, costs)


def _best_path(votes: np.ndarray, costs: np.ndarray) -> list[int]:
    """The channels with the most votes, less the cost of each change: Viterbi's algorithm."""
    changes = 1 - np.eye(votes.shape[1])
    totals, previous = np.zeros(votes.shape[1]), []
    for row, cost in zip(votes, costs, strict=False):
        options = totals - cost * changes  # [to, from]
        previous.append(options.argmax(1))
        totals = options.max(1) + row
    path = [int(totals.argmax())]
    for best in reversed(previous):
        path.append(int(best[path[-1]]))
    return path[-2::-1]
