"""Warnings about results that may not mean what they seem to."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.selection import DEFAULT_THRESHOLD
from asrconf.calibration.wer import MISMATCH_WORDS
from asrconf.errors import InputError
from asrconf.transcript import GENERATOR, NO_SPEECH, ScoreName, Utterance, Word, scorers_of

# A transcript with this share of doubtful words is probably of other audio.
MISMATCH_SHARE = 0.7
NEEDS_CALIBRATOR = "a WER needs calibrated scorers; asrconf calibrate can fit these"
FAMILIES = ("parakeet", "whisper", "wav2vec2")
# Not even a right transcript agrees with a scorer's own as closely as this, over so many words.
OWN_WORDS = 100
OWN_SHARE = 0.995

log = logging.getLogger(__name__)


@dataclass
class Mismatches:
    """Counts the passages in which a second transcript seems to be of other audio."""

    name: str
    passages: int = 0
    mismatched: int = 0

    def accepts(self, utterance: Utterance) -> bool:
        """Whether a passage has words, and they are of its audio."""
        words = [word for word in utterance.words or () if word.confidence is not None]
        is_other = bool(utterance.calibrated) and _is_mismatch(words)
        self.passages += bool(words)
        self.mismatched += is_other
        return bool(words) and not is_other

    def report(self) -> None:
        """Refuse the transcript if it is mostly of other audio."""
        if 2 * self.mismatched > self.passages:
            raise InputError(f"{self.name}: does not seem to be a transcript of this audio")
        if self.mismatched:
            log.warning(
                "%s: not used for %d items that it does not match", self.name, self.mismatched
            )


def warn_of_words(parts: Sequence[Utterance], name: str) -> None:
    """Warn if a recording has no words, no speech, or the transcript of another."""
    words = [w for part in parts for w in part.words or () if w.confidence is not None]
    if not words:
        log.warning("%s: no words to score", name)
    elif all(NO_SPEECH in word.scores for word in words):
        log.warning("%s: the audio holds no speech for these words", name)
    elif parts[0].calibrated and _is_mismatch(words):
        log.warning("%s: the transcript and the audio do not seem to match", name)


def warn_of_calibration(calibrator: Calibrator | None, languages: set[str]) -> None:
    """Warn if there is no calibrator, or if it is not known to hold for a language."""
    if not calibrator:
        log.warning("the numbers are uncalibrated; asrconf calibrate can fit these scorers")
        return
    known = (*calibrator.fitted_on.get("languages", ()), *calibrator.fitted_on.get("serves", ()))
    for code in sorted(languages.difference(known)):
        log.warning("the calibrator was not fitted on %r, so its probabilities may be off", code)


def warn_of_flattery(utterances: Iterable[Utterance], name: str) -> None:
    """Warn if a transcript seems to come from a scorer's own family, whose errors it shares."""
    scorers, origins, agreed, words = dict[str, None](), {name}, Counter[str](), 0
    for each in utterances:
        scorers |= dict.fromkeys(scorers_of([each]))
        origins.add(str(each.extras.get(GENERATOR, "")))
        for word in each.words or ():
            words += bool(word.scores)
            for scorer in scorers:
                agreed[scorer] += word.scores.get(str(ScoreName(scorer, "agreement"))) == 1
    advice = "a scorer flatters its own family, so the estimated WER is too low"
    for scorer in scorers:
        own = [family for family in FAMILIES if family in scorer.lower()]
        if any(family in origin.lower() for family in own for origin in origins):
            log.warning("%s: was written by a model like %s; %s", name, scorer, advice)
        elif agreed[scorer] >= max(OWN_WORDS, OWN_SHARE * words):
            log.warning(
                "%s: is what %s itself writes; if it came from it, %s", name, scorer, advice
            )
        else:
            continue
        return


def _is_mismatch(words: Sequence[Word]) -> bool:
    doubtful = sum((word.confidence or 0.0) < DEFAULT_THRESHOLD for word in words)
    return doubtful >= max(MISMATCH_WORDS, MISMATCH_SHARE * len(words))
