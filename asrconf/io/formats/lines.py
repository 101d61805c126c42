"""Breaking a run of words into utterances."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from asrconf.io.formats.timing import around
from asrconf.transcript import Seconds, Utterance, Word

# A run shorter than this is one utterance, and no utterance is longer.
LONGEST_WORDS = 60
PAUSE: Seconds = 1.0


class Entry(NamedTuple):
    word: Word
    speaker: str | None = None
    channel: str | None = None
    language: str | None = None


def sentences(words: Sequence[Word]) -> list[tuple[Word, ...]]:
    if len(words) < LONGEST_WORDS:
        return [tuple(words)]
    lines: list[list[Word]] = [[]]
    for word in words:
        line = lines[-1]
        if len(line) >= LONGEST_WORDS or (len(line) > 3 and ends_phrase(line[-1], word)):
            lines.append([])
        lines[-1].append(word)
    return [*map(tuple, lines)]


def ends_phrase(word: Word, following: Word) -> bool:
    paused = word.end is not None and (following.start or 0.0) - word.end >= PAUSE
    return paused or word.text.endswith(tuple(".?!。？！।"))


def punctuate(entries: list[Entry], mark: str) -> None:
    """Add a mark that an engine lists on its own to the last word."""
    if entries and mark:
        word = entries[-1].word
        entries[-1] = entries[-1]._replace(word=replace(word, text=word.text + mark))


def turns(entries: Iterable[Entry], language: str | None = None) -> list[Utterance]:
    """Unnamed utterances, each of one speaker in one language on one channel.

    Those of several channels come in order of time. `language` is for the words that have none.
    """
    channels: dict[str | None, list[Entry]] = {}
    for entry in entries:
        channels.setdefault(entry.channel, []).append(entry)
    starts = sorted(
        e.word.start for own in channels.values() for e in own if e.word.start is not None
    )
    found = [
        around(Utterance("", words, speaker=speaker, language=code or language, channel=channel))
        for own in channels.values()
        for run in _uninterrupted(_in_phrases(own), starts if len(channels) > 1 else [])
        for (speaker, channel, code), turn in itertools.groupby(run, lambda entry: entry[1:])
        for words in sentences([entry.word for entry in turn])
    ]
    return sorted(found, key=lambda each: each.start or 0.0) if len(channels) > 1 else found


def _in_phrases(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, where one foreign word in a turn does not change its language."""
    found: list[Entry] = []
    for (speaker, _), group in itertools.groupby(entries, lambda e: (e.speaker, e.language)):
        run = [*group]
        if len(run) == 1 and found and found[-1].speaker == speaker:
            run = [run[0]._replace(language=found[-1].language)]
        found += run
    return found


def _uninterrupted(
    entries: Sequence[Entry], starts: Sequence[Seconds]
) -> Iterator[Sequence[Entry]]:
    """A channel's words, cut at each pause or full stop in which another channel's word starts."""
    first = 0
    for index, (one, other) in enumerate(itertools.pairwise(e.word for e in entries), 1):
        if not starts or one.start is None or other.start is None or not ends_phrase(one, other):
            continue
        if bisect.bisect_right(starts, one.start) < bisect.bisect_left(starts, other.start):
            yield entries[first:index]
            first = index
    yield entries[first:]
