"""Estimating a word error rate with no reference."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from asrconf import text
from asrconf.text.disfluencies import is_filler
from asrconf.text.normalising import readings
from asrconf.transcript import Utterance, recording_name

# Errors come in runs, so their count varies this many times more than independent ones' would.
DISPERSION = 2.0
# The standard deviation of the estimate's logarithm on speech unlike the fitting data.
SYSTEMATIC = 0.15
MISMATCH_WORDS, MISMATCH_WER = 5, 0.9


@dataclass
class Tally:
    """Counts over some utterances. Rates derive from them."""

    utterances: int = 0
    seconds: float = 0.0
    words: int = 0  # that were checked
    unchecked: int = 0  # words
    flagged: int = 0
    gaps: int = 0
    changes: int = 0
    expected_wrong: float = 0.0  # words
    expected_flagged_wrong: float = 0.0
    expected_errors: float = 0.0  # as a WER counts them
    reference_words: float = 0.0  # that a reference would have
    calibrated: bool = True

    @classmethod
    def of(cls, utterances: Iterable[Utterance]) -> "Tally":
        tally = cls()
        for utterance in utterances:
            tally.add(utterance)
        return tally

    def add(self, utterance: Utterance) -> None:
        self.utterances += 1
        self.seconds += round(utterance.end or 0.0, 3) - round(utterance.start or 0.0, 3)
        self.gaps += len(utterance.gaps)
        self.changes += len(utterance.changes)
        self.calibrated &= utterance.calibrated is not False
        language = utterance.language or "en"
        missing = sum(count_tokens(gap.heard, language) for gap in utterance.gaps)
        self.reference_words += missing
        for word in utterance.words or ():
            self.unchecked += bool(word.unchecked)
            if word.confidence is not None and not word.unchecked:
                self.words += 1
                self.flagged += word.flagged
                self.expected_wrong += 1 - word.confidence
                self.expected_flagged_wrong += word.flagged * (1 - word.confidence)
                self.reference_words += 0 if word.invented else count_tokens(word.text, language)
        # A version 1 calibrator leaves no count of its own.
        stored = utterance.expected_errors
        self.expected_errors += wrong_tokens(utterance) + missing if stored is None else stored

    @property
    def wer(self) -> float | None:
        if not self.calibrated or not (self.reference_words or self.words):
            return None
        return self.expected_errors / max(self.reference_words, 1)

    @property
    def is_mismatch(self) -> bool:
        """Whether so much is wrong that the transcript is of other audio, or of little of it."""
        return self.words >= MISMATCH_WORDS and (self.wer or 0.0) >= MISMATCH_WER

    @property
    def wer_interval(self) -> tuple[float, float] | None:
        """Where the true WER should lie 19 times in 20."""
        if self.wer is None:
            return None
        # The square root of a count varies alike whatever its size.
        root = math.sqrt(self.expected_errors)
        margin = 1.96 * math.hypot(math.sqrt(DISPERSION), SYSTEMATIC * root) / 2
        words = max(self.reference_words, 1)
        return max(root - margin, 0) ** 2 / words, (root + margin) ** 2 / words

    def to_record(self) -> dict[str, Any]:
        counts = ("utterances", "words", "unchecked", "flagged", "gaps", "changes")
        interval = self.wer_interval
        return {key: getattr(self, key) for key in counts} | {
            "seconds": round(self.seconds, 3),
            "expected_errors": round(self.expected_errors, 2),
            "estimated_wer": self.wer and round(self.wer, 5),
            "estimated_wer_interval": interval and [round(end, 5) for end in interval],
        }


def summary_record(utterances: Iterable[Utterance]) -> dict[str, Any]:
    """What `--summary` writes: the tally of all, of each recording and of each speaker."""
    overall, recordings, speakers = Tally(), dict[str, Tally](), dict[str, Tally]()
    for each in utterances:
        overall.add(each)
        recordings.setdefault(recording_name(each), Tally()).add(each)
        if each.speaker:
            speakers.setdefault(each.speaker, Tally()).add(each)
    return {
        "version": 1,
        **overall.to_record(),
        "recordings": {name: tally.to_record() for name, tally in recordings.items()},
        "speakers": {name: tally.to_record() for name, tally in speakers.items()},
    }


def wrong_tokens(utterance: Utterance) -> float:
    """The tokens that are expected to be wrong. A WER counts "21" as two."""
    language = utterance.language or "en"
    return sum(
        (1 - word.confidence) * count_tokens(word.text, language)
        for word in utterance.words or ()
        if word.confidence is not None and not word.unchecked
    )


@functools.lru_cache(maxsize=1 << 16)
def count_tokens(line: str, language: str) -> int:
    """The spoken tokens of some words, less fillers."""
    words = text.speech(text.split(line))
    return sum(not is_filler(t, language) for word in words for t in readings(word, language)[0])
