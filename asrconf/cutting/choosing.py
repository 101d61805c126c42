"""Choosing the clips that keep the most speech, and end in the best places."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrconf import text
from asrconf.cutting.pauses import Loudness, Pause
from asrconf.cutting.timeline import OBSTACLES, Token
from asrconf.errors import InputError
from asrconf.text.restyling import ends_sentence
from asrconf.transcript import Seconds

TOO_SHORT, NO_PAUSE = "turns that are too short", "speech with no pause to cut in"
# No clip holds a longer pause, or more sound that no word accounts for.
LONGEST_PAUSE, MOST_SOUND = 2.0, 0.8
# What a clip costs, in seconds of speech that it is worth giving up to avoid. An edge costs more
# inside a sentence, and in a pause that is shorter than a clear one.
CLIP_COST, CLAUSE_COST, PHRASE_COST, SHORT_PAUSE_COST = 0.1, 0.15, 0.3, 0.4
CLEAR_PAUSE: Seconds = 0.4


@dataclass(frozen=True)
class Lengths:
    shortest: Seconds = 2.0
    longest: Seconds = 20.0

    def __post_init__(self) -> None:
        if not 0 <= self.shortest < self.longest:
            raise InputError(
                f"clips cannot last from {self.shortest:g} to {self.longest:g} s; "
                "the shortest must be at least 0, and less than the longest"
            )


@dataclass(frozen=True)
class Stretch:
    """Some tokens that become a clip, or else the reason why they do not."""

    tokens: Sequence[Token]
    start: Seconds
    end: Seconds
    reason: str | None = None


def choose(tokens: Sequence[Token], loudness: Loudness, lengths: Lengths) -> Iterator[Stretch]:
    """Share all of a channel's tokens among clips and the stretches between them, in order."""
    ends = [None, *itertools.accumulate((token.end for token in tokens), max)]
    starts = [*(token.start for token in tokens), None]
    pauses = [*map(loudness.between, ends, starts)]  # each before the token of its index
    breaks = [i for i in range(1, len(tokens)) if _is_break(tokens[i - 1], tokens[i], pauses[i])]
    for first, last in itertools.pairwise([0, *breaks, len(tokens)]):
        own, around, done = tokens[first:last], pauses[first : last + 1], 0
        for start, stop in _best_clips(own, around, lengths):
            yield from _rest(own[done:start], lengths)
            yield Stretch(own[start:stop], around[start].start or 0.0, around[stop].end or 0.0)
            done = stop
        yield from _rest(own[done:], lengths)


def _is_break(before: Token, after: Token, pause: Pause) -> bool:
    """Whether no clip may hold both of two neighbours."""
    is_apart = after.start - before.end > LONGEST_PAUSE or pause.sound > MOST_SOUND
    return is_apart or after.follows_other_voice or before.line.language != after.line.language


def _best_clips(
    tokens: Sequence[Token], pauses: Sequence[Pause], lengths: Lengths
) -> list[tuple[int, int]]:
    """The first index and the last plus one of each clip, by dynamic programming."""
    spoken = [0.0, *itertools.accumulate(token.end - token.start for token in tokens)]
    costs = [0.0, *map(_cost, tokens[:-1], pauses[1:]), 0.0]
    # For each index, the worth of the best clips before it, and the start of one that ends there.
    worths, firsts = [0.0], dict[int, int]()
    openings: list[tuple[int, Seconds]] = []
    for stop, token in enumerate(tokens, 1):
        if token.word and (start := pauses[stop - 1].start) is not None:
            openings.append((stop - 1, start))
        if token.obstacle:
            openings.clear()
        worths.append(worths[-1])
        if not token.word or (end := pauses[stop].end) is None:
            continue
        openings = [(first, start) for first, start in openings if end - start <= lengths.longest]
        for first, start in openings:
            worth = spoken[stop] - spoken[first] - CLIP_COST - costs[first] - costs[stop]
            if end - start >= lengths.shortest and worths[first] + worth > worths[stop]:
                worths[stop], firsts[stop] = worths[first] + worth, first
    clips, stop = [], len(tokens)
    while stop:
        clips += [(firsts[stop], stop)] if stop in firsts else []
        stop = firsts.get(stop, stop - 1)
    return clips[::-1]


def _cost(token: Token, pause: Pause) -> float:
    """What an edge after this token costs."""
    spelling = token.word.text if token.word else ""
    within = (
        0 if ends_sentence(spelling) else CLAUSE_COST if text.peel(spelling)[2] else PHRASE_COST
    )
    return within + SHORT_PAUSE_COST * max(1 - pause.quiet / CLEAR_PAUSE, 0.0)


def _rest(tokens: Sequence[Token], lengths: Lengths) -> Iterator[Stretch]:
    obstacles = {token.obstacle for token in tokens} - {None}
    if obstacles or any(token.word for token in tokens):
        start, end = tokens[0].start, max(token.end for token in tokens)
        usual = TOO_SHORT if end - start < lengths.shortest else NO_PAUSE
        yield Stretch(tokens, start, end, next((r for r in OBSTACLES if r in obstacles), usual))
