"""An utterance as slots: the places for text that the page edits.

A slot holds a `word`, a `gap`, or nothing in an utterance with no words. In a change by `fix` it
holds the word that is there, the one that `was` there, or both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asrconf import text
from asrconf.calibration.meaning import NUMBER, at_stake, kind_of
from asrconf.io.formats import native
from asrconf.io.formats.subtitles import cues, refitting
from asrconf.review import decisions
from asrconf.transcript import Utterance

Slot = dict[str, Any]

# Between two number words, these are part of the figure.
FIGURE_LINKS = ("and", "point")


@dataclass(frozen=True)
class _Spelled:
    """A word's record, with its spelling and the space before it in its cue, if it has one."""

    record: dict[str, Any]
    stake: str | None
    space: str | None
    goes_on_figure: bool


def of(utterance: Utterance) -> list[Slot]:
    current, gaps = _describe(utterance)
    original = _describe(reverted(utterance))[0] if utterance.changes else current
    slots: list[Slot] = []
    for was, now, change in _places(utterance):
        while gaps and now is not None and gaps[0]["gap"]["before"] <= now:
            slots.append(gaps.pop(0))
        old, new = None if was is None else original[was], None if now is None else current[now]
        slots.append(_slot(old, new, change))
    slots = [*slots, *gaps] or [{}]
    if decisions.is_reviewed(utterance):
        _add_origins(slots, reverted(utterance))
    return slots


def _add_origins(slots: Sequence[Slot], reviewed: Utterance) -> None:
    """Share out the scored words of an earlier review, so that a line can be split with them."""
    ends: list[int] = []
    for is_same, old, new in decisions.compare(reviewed):
        ends += [index + 1 for index in old] if is_same else [old.stop] * len(new)
    origin, following = 0, iter(ends)
    for slot in slots:
        slot["origin"] = origin
        if ("was" if "change" in slot else "word") in slot:
            origin = next(following)


def _slot(old: _Spelled | None, new: _Spelled | None, change: int | None) -> Slot:
    slot = {
        "word": new and new.record,
        "was": old.record if old and change is not None else None,
        "change": change,
        "stake": (new and new.stake) or (old and old.stake),
        # Lines break as they did before `fix`, so that reverting a change restores them too.
        "space": old and old.space,
        "goesOnFigure": (change is None and new and new.goes_on_figure) or None,
    }
    return {key: value for key, value in slot.items() if value is not None}


def _describe(utterance: Utterance) -> tuple[list[_Spelled], list[Slot]]:
    """An utterance's words, and the slots of its gaps in order."""
    record, cue = native.to_record(utterance), cues.own_text(utterance)
    word_stakes, gap_stakes = at_stake(utterance)
    words, figures = [], _figure_links(utterance, word_stakes)
    for index, (word, stake) in enumerate(zip(record["words"] or (), word_stakes, strict=True)):
        if cue:
            word["text"] = cue.words[index]
            if cue.spellings[index] != cue.words[index]:
                word["spelling"] = cue.spellings[index]
        space = cue.around[index] if cue and index else None
        words.append(_Spelled(word, stake, space, index in figures))
    pairs = zip(record["gaps"], gap_stakes, strict=True)
    gaps = [{"gap": gap, "stake": stake} for gap, stake in pairs]
    return words, sorted(gaps, key=lambda slot: slot["gap"]["before"])


def _figure_links(utterance: Utterance, stakes: Sequence[str | None]) -> set[int]:
    """The indexes of the words that belong to one figure with the word before them."""
    written = [word.text for word in utterance.words or ()]
    spoken, language = text.speech(written), utterance.language or "en"
    # A word such as "to" has a number at stake only because "two" is its alternative, and one
    # such as "B12" is a name.
    is_number = [
        stake == NUMBER
        and kind_of([word], language) == NUMBER
        and not (word[:1].isalpha() and any(map(str.isdigit, word)))
        for word, stake in zip(spoken, stakes, strict=True)
    ]
    links = set()
    for index in range(1, len(written)):
        first = index - 2 if index > 1 and spoken[index - 1].lower() in FIGURE_LINKS else index - 1
        is_unbroken = all(word[-1:].isalnum() for word in written[first:index])
        if is_number[first] and is_number[index] and is_unbroken:
            links |= {first + 1, index}
    return links


def reverted(utterance: Utterance) -> Utterance:
    """An utterance with the words that it had before `fix`."""
    words = list(utterance.words or ())
    for change in reversed(utterance.changes):
        words[change.before : change.before + change.length] = change.was
    return replace(utterance, words=tuple(words), gaps=(), changes=(), corrections=())


def _places(utterance: Utterance) -> Iterator[tuple[int | None, int | None, int | None]]:
    """For each slot but the gaps: its word's index before `fix` and now, and its change's."""
    words, now, shift = [word.text for word in utterance.words or ()], 0, 0
    for number, change in enumerate(utterance.changes):
        yield from ((index + shift, index, None) for index in range(now, change.before))
        first, now = change.before, change.before + change.length
        for old, new in refitting.pair([word.text for word in change.was], words[first:now]):
            was = None if old is None else first + shift + old
            yield was, None if new is None else first + new, number
        shift += len(change.was) - change.length
    yield from ((index + shift, index, None) for index in range(now, len(words)))
