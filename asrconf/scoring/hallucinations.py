"""Hallucinations: words of a transcript for which the recording has no speech."""

import itertools
from collections.abc import Iterator, Sequence

from asrconf.text.edits import unmatched_runs
from asrconf.transcript import Word

# Scorers drop and add single words of their own accord.
FEWEST_INVENTED = 3
LONGEST_PERIOD = 40


def find_hallucinations(
    words: Sequence[str], decoded: Sequence[Sequence[Word]], language: str
) -> set[int]:
    """The indexes of the runs of words for which no scorer decoded anything."""
    common = set(range(len(words)))
    for transcript in decoded:
        runs = unmatched_runs(words, [word.text for word in transcript], language)
        common &= {index for run, _ in runs for index in run}
    return {index for run in _consecutive(common) if len(run) >= FEWEST_INVENTED for index in run}


def skipped_segments(
    words: Sequence[str], decoded: Sequence[Sequence[Word]], language: str
) -> set[int]:
    """The segments in which a scorer may have skipped words. `decoded` is by segment."""
    owners = [
        0,
        *(index for index, segment in enumerate(decoded) for _ in segment),
        len(decoded) - 1,
    ]
    spelled = [word.text for segment in decoded for word in segment]
    runs = unmatched_runs([word for word in words if word], spelled, language)
    places = [place for run, place in runs if len(run) >= FEWEST_INVENTED]
    return {segment for place in places for segment in range(owners[place], owners[place + 1] + 1)}


def is_loop(words: Sequence[str], run: Sequence[int]) -> bool:
    """Whether a run of words repeats itself or the words beside it."""

    def recurs(index: int, period: int) -> bool:
        others = (other for other in (index - period, index + period) if 0 <= other < len(words))
        return any(words[other] == words[index] for other in others)

    sample = run[:: len(run) // 100 + 1]
    return any(
        sum(recurs(index, period) for index in sample) >= 0.9 * len(sample)
        for period in range(1, LONGEST_PERIOD + 1)
    )


def _consecutive(indexes: set[int]) -> Iterator[list[int]]:
    """The indexes, in runs without holes."""
    for _, run in itertools.groupby(enumerate(sorted(indexes)), lambda pair: pair[1] - pair[0]):
        yield [index for _, index in run]
