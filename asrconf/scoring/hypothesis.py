"""One transcript of a recording: where its words go, and what comes of their scores."""

import bisect
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asrconf import text
from asrconf.models.base import Model
from asrconf.scoring import turns
from asrconf.scoring.corrections import propose_corrections
from asrconf.scoring.cross_talk import CrossTalk
from asrconf.scoring.gaps import find_gaps
from asrconf.scoring.merging import merge, timed
from asrconf.scoring.redaction import conceal, hidden_speech
from asrconf.scoring.segmenting import fits
from asrconf.text import figures
from asrconf.text.aligning import keys
from asrconf.text.normalising import fold, readings
from asrconf.text.restyling import ends_sentence
from asrconf.transcript import LINE_BREAK, Correction, Gap, Seconds, Span, Utterance, Word

Decoded = Mapping[Model, Sequence[Word]]  # each scorer's own timed transcript of a track


def speech(words: Sequence[Word], language: str | None) -> list[str]:
    """Each word as scorers are given it; empty for one that is not spoken."""
    bare = figures.whole_speech([word.text for word in words], language or "en")
    return [fold(word) if readings(word, language or "en")[0] else "" for word in bare]


class Hypothesis:
    """A transcript's words, shared among the recording's tracks in the order of speaking."""

    def __init__(self, utterance: Utterance) -> None:
        self.utterance, words = utterance, utterance.words or ()
        # After the transcript's own words come those that its placeholders stand for.
        self.speech = speech(words, utterance.language)
        self.placeholders = text.placeholders([word.text for word in words])
        self.orders = [[*range(len(words))]]  # for each track, the indexes of its words
        is_break = [word.text == LINE_BREAK.text for word in words]
        # Each word's line and sentence, by number.
        self._lines = [*itertools.accumulate(is_break)]
        ends = (ends_sentence(word.text) for word in words[:-1])
        starts = (a or b for a, b in zip(is_break, [False, *ends], strict=False))
        self._sentences = [*itertools.accumulate(starts)]

    def is_one_turn(self, seconds: Seconds) -> bool:
        """Whether the words can be scored as they stand in so short a clip, with no first pass."""
        lines = {self._lines[index] for index in self._spoken(range(len(self.speech)))}
        return len(lines) < 2 and not any(self.placeholders) and fits(self.speech, seconds)

    def arrange(self, heard: Sequence[Sequence[Word]], language: str) -> None:
        """Put the words in the tracks and the order in which they were heard."""
        theirs = [keys(speech(words, language), language) for words in heard]
        self.orders = [self._spoken(range(len(self.speech)))]
        if len(heard) > 1:
            (order,) = self.orders
            starts = _starts(self._sentences, order), _starts(self._lines, order)
            ours, merged = self._keys(order, language), turns.by_phrase(heard)
            channels = turns.channels_of(ours, theirs, merged, *starts)
            self.orders = [
                [index for index, channel in zip(order, channels, strict=True) if channel == own]
                for own in range(len(heard))
            ]
        for order, own in zip(self.orders, theirs, strict=True):
            sentences = _starts(self._sentences, order)
            moved = turns.spoken_order(self._keys(order, language), own, sentences)
            order[:] = [order[place] for place in moved]
        self._add_unspoken()
        for order, words in zip(self.orders, heard, strict=True):
            self._fill_placeholders(order, speech(words, language), language)

    def scored(
        self,
        measured: Mapping[int, Word],
        decoded: Sequence[Decoded],
        cross_talk: Sequence[CrossTalk | None],
        span: Span,
    ) -> Utterance:
        """The transcript with its scores, gaps and corrections. `measured` is by word index."""
        language, count = self.utterance.language or "en", len(self.utterance.words or ())
        ours: dict[int, Word] = {}
        gaps: list[Gap] = []
        corrections: list[Correction] = []
        for order, own, listener in zip(self.orders, decoded, cross_talk, strict=True):
            spoken = [self.speech[index] for index in order]
            words = timed(spoken, [measured.get(index) for index in order], span)
            found = find_gaps(spoken, own, language) if own else []
            proposed = propose_corrections(spoken, own, language)
            if listener:
                self._mark_cross_talk(words, order, listener)
                found = [gap for gap in found if not listener.explains(gap, words)]
                proposed = [c for c in proposed if c.length or not listener.explains(c, words)]
            ours |= zip(order, words, strict=True)
            self._time_placeholders(ours, order)
            gaps += [replace(gap, before=_before(order, gap.before, count)) for gap in found]
            for each in proposed:
                indexes = order[each.before : each.before + each.length]
                before = indexes[0] if indexes else _before(order, each.before, count)
                if indexes == [*range(before, min(before + each.length, count))]:
                    corrections.append(replace(each, before=before))
        return conceal(
            replace(
                merge(self.utterance, [ours[index] for index in range(count)], span),
                gaps=tuple(sorted(gaps, key=lambda gap: gap.before)),
                corrections=tuple(sorted(corrections, key=lambda c: (c.before, c.length))),
            )
        )

    def _spoken(self, indexes: Sequence[int]) -> list[int]:
        return [index for index in indexes if self.speech[index]]

    def _keys(self, order: Sequence[int], language: str) -> list[str]:
        return keys([self.speech[index] for index in order], language)

    def _add_unspoken(self) -> None:
        """Put each label, mark and placeholder beside a spoken word, of its own line if it can."""
        spoken = self._spoken(range(len(self.speech)))
        if not spoken:
            self.orders[0] = [*range(len(self.speech))]
            return
        groups: dict[int, list[int]] = {}
        for index in range(len(self.speech)):
            after = bisect.bisect(spoken, index)
            near = spoken[max(after - 1, 0) : after + 1]
            host = next((i for i in near if self._lines[i] == self._lines[index]), near[0])
            groups.setdefault(host, []).append(index)
        self.orders = [[i for host in order for i in groups[host]] for order in self.orders]

    def _fill_placeholders(self, order: list[int], heard: Sequence[str], language: str) -> None:
        """Let what was heard stand in for each placeholder, so that its neighbours score well."""
        spoken, marks = [self.speech[i] for i in order], [self.placeholders[i] for i in order]
        hidden = hidden_speech(spoken, marks, heard, language)
        for place in sorted(hidden, reverse=True):
            first = len(self.speech)
            self.speech += [heard[index] for index in hidden[place]]
            order[place + 1 : place + 1] = range(first, len(self.speech))

    def _time_placeholders(self, words: dict[int, Word], order: Sequence[int]) -> None:
        """Give each placeholder the times of the speech that it stands for."""
        count, placeholder = len(self.placeholders), 0
        for index in order:
            if index < count:
                placeholder = index
                continue
            own, hidden = words[placeholder], words[index]
            start = hidden.start if own.start == own.end else own.start
            words[placeholder] = replace(own, start=start, end=hidden.end)

    def _mark_cross_talk(
        self, words: list[Word], order: Sequence[int], listener: CrossTalk
    ) -> None:
        places = [at for at, index in enumerate(order) if index < len(self.placeholders)]
        places = [at for at in places if words[at].scores]
        sentences = _starts(self._sentences, [order[at] for at in places])
        for at, word in zip(
            places, listener.mark([words[at] for at in places], sentences), strict=True
        ):
            words[at] = word


def _starts(numbers: Sequence[int], order: Sequence[int]) -> list[int]:
    """The places in an order of words at which another line or sentence starts."""
    return [
        at for at, index in enumerate(order) if not at or numbers[index] != numbers[order[at - 1]]
    ]


def _before(order: Sequence[int], place: int, count: int) -> int:
    """The index in the transcript of a place in one track's order of words."""
    earlier = next((order[at] for at in reversed(range(place)) if order[at] < count), None)
    return min(order[0], count) if earlier is None and order else (earlier or 0) + bool(order)
