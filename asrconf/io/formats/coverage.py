"""Finding the text in a file that is neither speech nor known structure, so none is lost unseen."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from asrconf import text
from asrconf.io.patching.layout import Layout
from asrconf.transcript import Utterance

_LETTERS = re.compile(r"[^\W\d_]+")
# The keys under which engines put what was said. Of an object's keys, the first counts.
_TEXT_KEYS = (
    *("punctuated_word", "display", "Display", "DisplayText", "displayText", "text", "Text"),
    *("transcript", "transcription", "sentence", "body", "word", "Word", "content", "value"),
)
_READINGS = ("alternatives", "nBest", "NBest")  # of which only the first is the transcript
_NOT_SAID = ("tokens", "metadata", "params", "config")
DEEPEST = 20


@dataclass(frozen=True)
class LeftOut:
    """The lines of a file, or the texts of its JSON, that were not taken for speech."""

    count: int
    first: str  # its place, such as "line 3"
    unit: str = "line"

    def __str__(self) -> str:
        if self.count == 1:
            return f"1 {self.unit} was not taken for speech, at {self.first}"
        return f"{self.count:,} {self.unit}s were not taken for speech, the first at {self.first}"


def of_layout(layout: Layout) -> LeftOut | None:
    """The lines with letters that lie in no entry and in no known structure."""
    content = layout.text()
    known = bytearray(len(content))
    for start, end in _known_places(layout):
        known[start:end] = b"\1" * (min(end, len(content)) - start)
    unknown = (found.span() for found in re.finditer(b"\0+", known))
    starts = [found.start() for span in unknown for found in _LETTERS.finditer(content, *span)]
    return _on_lines(content, sorted([*starts, *layout.hidden]))


def _known_places(layout: Layout) -> Iterator[tuple[int, int]]:
    yield from layout.structure
    for entry in layout.entries:
        for excerpt in (entry.speech, *entry.names, *(echo for _, echo in entry.echoes)):
            yield from excerpt.places


def of_labels(content: str, pattern: str, utterances: Sequence[Utterance]) -> LeftOut | None:
    """The lines on which the pattern's group finds words that no utterance has."""
    words = _vocabulary(utterances)
    labels = re.finditer(pattern, content)
    return _on_lines(content, [each.start(1) for each in labels if not _is_among(each[1], words)])


def of_json(documents: Sequence[Any], utterances: Sequence[Utterance]) -> LeftOut | None:
    """The texts, at any depth, with words that no utterance has."""
    words, whole = _vocabulary(utterances), documents[0] if len(documents) == 1 else documents
    found = [place for place, is_said in _texts(whole, "", words, 0) if not is_said]
    return LeftOut(len(found), found[0].lstrip(".")[:80] or "the top", "text") if found else None


def _texts(value: Any, place: str, words: set[str], depth: int) -> Iterator[tuple[str, bool]]:
    """The place of each text, and whether it was read. One that was not is judged by its parts."""
    if depth > DEEPEST:
        return
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(item, f"{place}[{index}]", words, depth + 1)
    elif isinstance(value, dict):
        own = next(filter(None, (_spelled(value.get(key)) for key in _TEXT_KEYS)), None)
        is_said = bool(own) and _is_among(own or "", words)
        if is_said and depth:
            yield place, True
            return
        parts = [
            found
            for key, part in value.items()
            if isinstance(part, list | dict) and key not in _NOT_SAID
            for found in _texts(
                _first(key, part), f"{place}.{key!r}".replace("'", ""), words, depth + 1
            )
        ]
        yield from parts or ([(place, is_said)] if own else [])


def _first(key: str, part: Any) -> Any:
    return part[:1] if key in _READINGS and isinstance(part, list) else part


def _spelled(value: Any) -> str:
    """A text, which some tools give as a list of lines."""
    return " ".join(
        x for x in (value if isinstance(value, list) else [value]) if isinstance(x, str)
    )


def _vocabulary(utterances: Iterable[Utterance]) -> set[str]:
    spellings = {word.text for each in utterances for word in each.words or ()}
    return {run for spelling in spellings for run in _runs(spelling)}


def _runs(line: str) -> Iterator[str]:
    return (run for unit in text.split(line.casefold()) for run in _LETTERS.findall(unit))


def _is_among(line: str, words: set[str]) -> bool:
    return words.issuperset(_runs(line))


def _on_lines(content: str, starts: Sequence[int]) -> LeftOut | None:
    """The lines that hold these places, which are in order."""
    if not starts:
        return None
    count = 1 + sum(content.find("\n", a, b) >= 0 for a, b in zip(starts, starts[1:], strict=False))
    number = content.count("\n", 0, starts[0]) + 1
    return LeftOut(count, f"line {number:,}")
