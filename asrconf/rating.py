"""From gathered inputs to utterances whose words have confidences."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from asrconf import models, passages
from asrconf.calibration import Calibrator, calibrate
from asrconf.errors import InputError
from asrconf.inputs import Inputs
from asrconf.scoring import Progress, Scorer
from asrconf.selection import DEFAULT_THRESHOLD
from asrconf.transcript import NO_SPEECH, Utterance

# A transcript this long, with this share of doubtful words, is probably of other audio.
MISMATCH_WORDS = 5
MISMATCH_SHARE = 0.7

log = logging.getLogger(__name__)


class Rater:
    def __init__(
        self,
        names: Sequence[str],
        calibrator: Calibrator | None,
        device: str,
        allow_commands: bool = False,
    ) -> None:
        loaded = [models.load(name, device) for name in names]
        self.scorer = Scorer(loaded, allow_commands=allow_commands)
        self.calibrator = calibrator

    def rate(
        self, inputs: Inputs, language: str | None, progress: Progress | None = None
    ) -> list[Utterance]:
        """A corpus's bad items are logged, added to `inputs.errors` and left out."""
        for error in inputs.errors:
            log.error("%s", error)
        code = language and self.scorer.language_code(language)
        joined = map(passages.join, inputs.passages)
        items = [[replace(whole, language=code or whole.language)] for whole in joined]
        rated = []
        for passage, result in zip(
            inputs.passages, self.scorer.score(items, progress), strict=True
        ):
            if not isinstance(result, InputError):
                parts = passages.split(passage, result[0], keep_id=inputs.is_corpus)
                parts = [calibrate(part, self.calibrator) for part in parts]
                self._warn_of_words(
                    parts, str(passage.whole.id if inputs.is_corpus else result[0].audio)
                )
                rated += parts
            elif inputs.is_corpus:
                log.error("%s: %s", passage.whole.id, result)
                inputs.errors.append(result)
            else:
                raise result
        self._warn_of_calibration({utterance.language for utterance in rated if utterance.language})
        return rated

    def _warn_of_words(self, parts: Sequence[Utterance], name: str) -> None:
        words = [w for part in parts for w in part.words or () if w.confidence is not None]
        doubtful = sum((word.confidence or 0.0) < DEFAULT_THRESHOLD for word in words)
        if not words:
            log.warning("%s: no words to score", name)
        elif all(NO_SPEECH in word.scores for word in words):
            log.warning("%s: the audio holds no speech for these words", name)
        elif self.calibrator and doubtful >= max(MISMATCH_WORDS, MISMATCH_SHARE * len(words)):
            log.warning("%s: the transcript and the audio do not seem to match", name)

    def _warn_of_calibration(self, languages: set[str]) -> None:
        if not self.calibrator:
            names = " + ".join(model.name for model in self.scorer.models)
            log.warning("the numbers are uncalibrated; asrconf calibrate can fit %s", names)
            return
        for code in sorted(languages.difference(self.calibrator.fitted_on.get("languages", ()))):
            log.warning(
                "the calibrator was not fitted on %r, so its probabilities may be off", code
            )
