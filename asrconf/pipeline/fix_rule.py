"""The rule for what `fix` may change. Whatever it may not change is left for a person.

`fix` mends a few words that the scorer clearly heard otherwise, in the midst of words that it heard
as they are written. A name is replaced only by what sounds like it, and it takes a surer correction
to add a word or to write one of another sound. Words are added or deleted only inside a line, so
none moves between speakers, and are deleted only where their neighbours were spoken with no time
between them. Nothing changes in or beside a figure, a placeholder or speech that could not be made
out, no negation changes, and a text that condenses the speech is left alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.calibration import meaning
from asrconf.text.lexicon import zipf_frequency
from asrconf.text.normalising import fold
from asrconf.text.spelling import sound_key
from asrconf.transcript import CORRECTED, Correction, Seconds, Utterance, Word

# The most words that a mend covers, as written and as heard; and the most that it adds or deletes.
MOST_WORDS = 5
MOST_ADDED, MOST_DELETED = 3, 2
# A word is heard as it is written from this confidence on.
HEARD = 0.5
# The share of their rough sounds that a word and its replacement must have in common.
SOUNDS_ALIKE, NAME_SOUNDS_ALIKE = 0.4, 0.7
# The probability that a correction needs to write a word of another sound, and to add a single
# word, which scorers often make up.
SURE_OF_UNLIKE, SURE_OF_ADDED = 0.85, 0.95
# A word this common is no name, though it has a capital. "Will" and "May" are rarer.
COMMON_ZIPF = 6.5
# No word fits into less time than this.
NO_TIME: Seconds = 0.05
# A text is condensed if it leaves out speech in this many places, and this share of its words.
CONDENSED_GAPS, CONDENSED_SHARE = 2, 0.1


@dataclass
class Omissions:
    """Counts what some lines leave out of the speech."""

    words: int = 0
    gaps: int = 0
    missing_words: int = 0

    def add(self, utterance: Utterance) -> "Omissions":
        self.words += sum(word.confidence is not None for word in utterance.words or ())
        gaps = [*utterance.gaps, *utterance.omissions]
        self.gaps += len(gaps)
        # One skipped passage does not make the rest a summary.
        self.missing_words += sum(min(len(text.split(g.heard)), MOST_WORDS) for g in gaps)
        return self

    @property
    def is_condensed(self) -> bool:
        return self.gaps >= CONDENSED_GAPS and self.missing_words >= CONDENSED_SHARE * self.words


def safe_corrections(utterance: Utterance) -> Iterator[Correction]:
    """The proposed corrections that the rule allows, however likely they are."""
    if not utterance.corrections or Omissions().add(utterance).is_condensed:
        return
    line = _Line(utterance)
    for start, end, corrections in _stretches(utterance.corrections):
        is_short = all(len(text.split(each.text)) <= MOST_WORDS for each in corrections)
        if is_short and end - start <= MOST_WORDS and line.is_clear(start, end):
            yield from filter(line.is_mishearing, corrections)


def _stretches(corrections: Sequence[Correction]) -> list[tuple[int, int, list[Correction]]]:
    """Each run of words that the scorers heard otherwise: its start, its end, its corrections."""
    runs: list[tuple[int, int, list[Correction]]] = []
    judged = (each for each in corrections if each.probability is not None)
    for each in sorted(judged, key=lambda each: each.before):
        start, end, own = each.before, each.before + each.length, list[Correction]()
        if runs and start <= runs[-1][1]:
            start, earlier_end, own = runs.pop()
            end = max(end, earlier_end)
        runs.append((start, end, [*own, each]))
    return runs


class _Line:
    def __init__(self, utterance: Utterance) -> None:
        self.words, self.language = utterance.words or (), utterance.language or "en"
        self.changes = utterance.changes
        spellings = [word.text for word in self.words]
        self.speech, self.placeholders = text.speech(spellings), text.placeholders(spellings)

    def is_clear(self, start: int, end: int) -> bool:
        """Whether a run of words lies among heard ones, and away from all that must stay."""
        near = range(max(start - 1, 0), min(end + 1, len(self.words)))
        beside = [self.words[i] for i in near if not start <= i < end and self.speech[i]]
        return (
            bool(beside)
            and all(map(_is_heard, beside))
            and all(self.words[index].scores for index in range(start, end))
            and not any(map(self._must_stay, near))
            and not any(
                c.before - 1 <= end and start <= c.before + c.length + 1 for c in self.changes
            )
        )

    def is_mishearing(self, correction: Correction) -> bool:
        """Whether a correction only mends a slip of the ear, which leaves the meaning alone."""
        start, end = correction.before, correction.before + correction.length
        old, new = self.speech[start:end], text.split(correction.text)
        if meaning.severity([*old, *new], self.language) in (meaning.NEGATION, meaning.NUMBER):
            return False
        if any(meaning.are_opposites(fold(one), fold(other)) for one in old for other in new):
            return False
        probability = correction.probability or 0.0
        has_name = any(map(self._may_be_name, old))
        if old and new:
            sounds = ("".join(sound_key(fold(word)) for word in side) for side in (old, new))
            likeness = Levenshtein.normalized_similarity(*sounds)
            if has_name:
                return likeness >= NAME_SOUNDS_ALIKE
            return likeness >= SOUNDS_ALIKE or probability >= SURE_OF_UNLIKE
        if not (
            start > 0 and end < len(self.words) and self.speech[start - 1] and self.speech[end]
        ):
            return False
        if new:
            return len(new) <= MOST_ADDED and (len(new) > 1 or probability >= SURE_OF_ADDED)
        # An earlier release gave a deletion no times, and so no evidence.
        had_no_time = correction.start > 0 and correction.end - correction.start < NO_TIME
        return had_no_time and len(old) <= MOST_DELETED and not has_name

    def _may_be_name(self, word: str) -> bool:
        is_common = zipf_frequency(word.partition("'")[0], self.language) >= COMMON_ZIPF
        has_capital = word[:1].isupper() and not is_common
        return has_capital or meaning.severity([word], self.language) == meaning.NAME

    def _must_stay(self, index: int) -> bool:
        is_figure = meaning.severity([self.speech[index]], self.language) == meaning.NUMBER
        word = self.words[index]
        return is_figure or self.placeholders[index] or bool(word.invented or word.unchecked)


def _is_heard(word: Word) -> bool:
    return (word.confidence or 0.0) >= HEARD and CORRECTED not in word.scores
