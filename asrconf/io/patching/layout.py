"""Where a file's words, times and names lie, as its reader found them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from asrconf.io.patching.excerpts import Edit, Excerpt, Place
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance, number_ids


@dataclass(frozen=True, slots=True)
class Time:
    """A time in the file. `spell` writes another one in the same style.

    A duration is the time of an end that is written as the seconds `since` a start.
    """

    place: Place
    seconds: Seconds
    spell: Callable[[Seconds], str]
    is_end: bool = False
    since: Seconds | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """An utterance, and the places of the file that spell it."""

    utterance: Utterance
    speech: Excerpt  # its words, without markup
    # The whole cues, rows or lines. They go if it goes, and are copied to make a new one.
    blocks: Sequence[Place] = ()
    times: Sequence[Time] = ()
    names: Sequence[Excerpt] = ()  # of its speaker
    numbers: Sequence[Place] = ()  # of its cues, where the format counts them
    ids: Sequence[Place] = ()  # what a copy of its blocks must leave out
    # Text that shows its words again, as a roll-up caption does, after the index of the first.
    echoes: Sequence[tuple[int, Excerpt]] = ()
    stays_if_empty: bool = False  # as a table's row does, or a line that opens a turn
    above_translation: Place | None = None  # all that goes if it goes, in a bilingual cue


@dataclass(frozen=True)
class Syntax:
    """How a format writes what is new."""

    escape: Callable[[str], str] = str
    mark: tuple[str, str] | None = None  # before and after a flagged word
    # Names a speaker where the file does not. By default it is the name and a colon.
    label: Callable[[str], str] | None = None
    joint: str = "\n"  # between two blocks
    line_break: str | None = None  # inside of a cue, where it can have one
    has_cues: bool = False
    names_carry_on: bool = True  # a new name holds for the entries below it
    is_xml: bool = False

    def spell(self, new: str) -> str:
        """New text as the file must hold it."""
        return (self.line_break or " ").join(map(self.escape, new.split("\n")))


class Agents(Protocol):
    """The speakers of a file that lists them in its head, and refers to them by their ids."""

    def assign(self, entry: Entry, name: str, is_listed: bool) -> Edit:
        """Give an entry to a speaker, who is in the list or will be declared."""

    def declare(self, name: str) -> Edit:
        """Add a speaker to the list."""


@dataclass(frozen=True)
class Layout:
    """A file's entries. Their places count the characters of `text`.

    `structure` is what the reader knows to be no speech, such as a header. Letters that are in
    no entry and no structure are reported as left out. `roster` has the places that name a
    speaker for the whole file, as a list of participants does.
    """

    text: Callable[[], str]
    entries: Sequence[Entry]
    structure: Sequence[Place] = ()
    syntax: Syntax = field(default_factory=Syntax)
    roster: Sequence[tuple[str, Excerpt]] = ()
    hidden: Sequence[int] = ()  # where the file has words that `text` does not show
    agents: Agents | None = None

    def __iter__(self) -> Iterator[Utterance]:
        return (entry.utterance for entry in self.entries)


def placed_lines(file: TextFile, any_size: bool = False) -> Iterator[tuple[int, int, str]]:
    """Each line, after its number and the place in the file's text at which it starts."""
    start = 0
    for number, line in file.lines(any_size):
        yield number, start, line
        start += len(line) + 1


def named(entries: Sequence[Entry], name: str) -> list[Entry]:
    """The entries, with their utterances numbered as those of one recording."""
    return with_utterances(entries, number_ids([entry.utterance for entry in entries], name))


def with_utterances(entries: Sequence[Entry], utterances: Sequence[Utterance]) -> list[Entry]:
    return [replace(entry, utterance=u) for entry, u in zip(entries, utterances, strict=True)]
