"""An utterance as slots: the places for text that the page edits.

A slot holds a `word`, a `gap`, or nothing in an utterance with no words. In a change by `fix` it
holds the word that is there, the one that `was` there, or both.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from asrconf.calibration.meaning import costly
from asrconf.io.formats import native
from asrconf.io.formats.subtitles import cues, refitting
from asrconf.transcript import Utterance

Slot = dict[str, Any]


@dataclass(frozen=True)
class _Spelled:
    """A word's record, with its spelling and the space before it in its cue, if it has one."""

    record: dict[str, Any]
    severity: str | None
    space: str | None


def of(utterance: Utterance) -> list[Slot]:
    current, gaps = _describe(utterance)
    original = _describe(_reverted(utterance))[0] if utterance.changes else current
    slots: list[Slot] = []
    for was, now, change in _places(utterance):
        while gaps and now is not None and gaps[0]["gap"]["before"] <= now:
            slots.append(gaps.pop(0))
        old, new = None if was is None else original[was], None if now is None else current[now]
        slots.append(_slot(old, new, change))
    return [*slots, *gaps] or [{}]


def _slot(old: _Spelled | None, new: _Spelled | None, change: int | None) -> Slot:
    slot = {
        "word": new and new.record,
        "was": old.record if old and change is not None else None,
        "change": change,
        "severity": (new and new.severity) or (old and old.severity),
        # Lines break as they did before `fix`, so that reverting a change restores them too.
        "space": old and old.space,
    }
    return {key: value for key, value in slot.items() if value is not None}


def _describe(utterance: Utterance) -> tuple[list[_Spelled], list[Slot]]:
    """An utterance's words, and the slots of its gaps in order."""
    record, cue = native.to_record(utterance), cues.own_text(utterance)
    word_severities, gap_severities = costly(utterance)
    words = []
    for index, (word, severity) in enumerate(
        zip(record["words"] or (), word_severities, strict=True)
    ):
        if cue:
            word["text"] = cue.words[index]
            if cue.spellings[index] != cue.words[index]:
                word["spelling"] = cue.spellings[index]
        words.append(_Spelled(word, severity, cue.around[index] if cue and index else None))
    pairs = zip(record["gaps"], gap_severities, strict=True)
    gaps = [{"gap": gap, "severity": severity} for gap, severity in pairs]
    return words, sorted(gaps, key=lambda slot: slot["gap"]["before"])


def _reverted(utterance: Utterance) -> Utterance:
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
