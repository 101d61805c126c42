"""What ties a slot to others: being part of one figure, or standing for words that were scored."""

import re
from collections.abc import Sequence

from asrconf import text
from asrconf.review import decisions
from asrconf.review.slots import Slot
from asrconf.text import figures
from asrconf.transcript import Utterance

# Between two number words, these are part of the figure.
FIGURE_LINKS = ("and", "point")
# A word such as "B12" is a name, and no part of the figure beside it.
CODE = re.compile(r"[^\W\d]+-?\d")


def add(slots: Sequence[Slot], utterance: Utterance) -> None:
    _mark_figures(slots, utterance.language or "en")
    if decisions.is_reviewed(utterance):
        _share_out_scored(slots, utterance)


def scored_words(slots: Sequence[Slot]) -> list[str]:
    """The words that some slots had before `fix`."""
    words = (slot.get("was" if "change" in slot else "word") for slot in slots)
    return [word["text"] for word in words if word]


def _mark_figures(slots: Sequence[Slot], language: str) -> None:
    """Mark each word that goes on with the figure before it, so that the figure is one doubt."""
    written = [s["word"]["text"] if "word" in s and "change" not in s else "" for s in slots]
    spoken = text.speech(written)
    is_number = [
        bool(word) and figures.is_number(word, language) and not CODE.match(word) for word in spoken
    ]
    for index in range(1, len(slots)):
        first = index - 2 if index > 1 and spoken[index - 1].lower() in FIGURE_LINKS else index - 1
        is_unbroken = all(word[-1:].isalnum() for word in written[first:index])
        if is_number[first] and is_number[index] and is_unbroken:
            slots[first + 1]["goesOnFigure"] = slots[index]["goesOnFigure"] = True
    for index in figures.heads(written, language):
        slots[index]["goesOnFigure"] = True


def _share_out_scored(slots: Sequence[Slot], reviewed: Utterance) -> None:
    """Share out the scored words of an earlier review, so that a line can be split with them."""
    ends: list[int] = []
    for is_same, old, new in decisions.compare(reviewed, scored_words(slots)):
        ends += [index + 1 for index in old] if is_same else [old.stop] * len(new)
    first, following = 0, iter(ends)
    for slot in slots:
        slot["firstScored"] = first
        if scored_words([slot]):
            first = next(following)
