"""Pairing other transcripts of the same audio with the passages of the first."""

from collections.abc import Sequence
from dataclasses import replace

from asrconf.errors import InputError
from asrconf.io import passages
from asrconf.io.inputs import Inputs
from asrconf.io.passages import Passage
from asrconf.transcript import Utterance

Span = tuple[str | None, float | None, float | None]


class Versions:
    """Another transcript, by the span of audio that each of its passages is about."""

    def __init__(self, name: str, inputs: Inputs) -> None:
        self.name = name
        self._passages = {_span(each): each for each in inputs.passages}
        self._whole = None if inputs.is_corpus else _uncut(inputs.passages)
        if inputs.errors:
            raise InputError(f"{name}: {inputs.errors[0]}")

    def of(self, passage: Passage, channel: Utterance) -> Utterance:
        """Its words for one joined channel of a passage. It may have none."""
        own = self._passages.get(_span(passage)) or self._whole
        joined = passages.join(own) if own else []
        if len(joined) > 1:
            joined = [u for u in joined if _channel(u) == _channel(channel)] or joined
        words = tuple(word for each in joined for word in each.words or ())
        return replace(channel, words=words, calibrated=joined[0].calibrated if joined else None)


def _span(passage: Passage) -> Span:
    return passage.whole.audio, passage.whole.start, passage.whole.end


def _uncut(pieces: Sequence[Passage]) -> Passage:
    """One recording's passage as it was before its languages parted it."""
    if len(pieces) == 1:
        return pieces[0]
    return Passage(pieces[0].whole, tuple(part for each in pieces for part in each.parts or ()))


def _channel(utterance: Utterance) -> str:
    return (utterance.channel or "").lower()
