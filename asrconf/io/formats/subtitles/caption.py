"""A cue as its file has it."""

from dataclasses import dataclass, field, replace
from typing import Any

from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Entry
from asrconf.transcript import Seconds, Utterance


def places(**found: Any) -> Entry:
    """A cue's places in its file, as an entry that has no words yet."""
    return Entry(Utterance(""), Excerpt(), **found)


@dataclass(frozen=True)
class Caption:
    """`body` may hold SRT's tags and character references, and so may the echoes in `places`."""

    start: Seconds
    end: Seconds | None
    body: Excerpt
    speaker: str | None = None
    places: Entry = field(default_factory=places)
    layout: dict[str, str] = field(default_factory=dict)  # for `extras.cue`
    highlight: int | None = None  # where in the text a word is marked, if no tag in `body` shows it


def joined(first: Caption, *twins: Caption) -> Caption:
    """One cue for several that show the same words, so that a change reaches them all."""
    every = [each.places for each in (first, *twins)]
    keys = ("blocks", "times", "names", "numbers", "ids", "echoes")
    found = {key: [item for each in every for item in getattr(each, key)] for key in keys}
    found["echoes"] += [(0, twin.body) for twin in twins]
    return replace(first, places=places(**found))
