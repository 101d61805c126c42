"""The main job: a recording and a transcript in, the words worth checking out."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from asrconf import inputs, passages, presets
from asrconf.calibration import calibrate
from asrconf.errors import InputError
from asrconf.selection import DEFAULT_THRESHOLD, check_choice, select
from asrconf.transcript import NO_SPEECH, Utterance

PathLike = str | os.PathLike[str]

# A transcript this long, with this share of doubtful words, is probably of other audio.
MISMATCH_WORDS = 5
MISMATCH_SHARE = 0.7

log = logging.getLogger(__name__)


class Flagger:
    """Finds doubtful words, and keeps its models loaded between calls.

    Give a `preset` ("fast", "default" or "best"), or `scorers` by Hugging Face name or folder.
    `calibrator` is a file from `asrconf calibrate`. `device` is "auto", "cpu" or "cuda".
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        scorers: Sequence[PathLike] = (),
        calibrator: PathLike | None = None,
        device: str = "auto",
    ) -> None:
        listed = [scorers] if isinstance(scorers, str | os.PathLike) else scorers
        path = None if calibrator is None else Path(calibrator)
        names, self._calibrator = presets.choose(preset, [*map(os.fspath, listed)], path)
        # These import torch, which takes seconds that `asrconf --help` should not.
        from asrconf import models, scoring

        self._scorer = scoring.Scorer([models.load(name, device) for name in names])
        if not self._calibrator:
            log.warning(
                "no calibrator for %s: the numbers are uncalibrated; asrconf calibrate fits one",
                " + ".join(names),
            )

    def flag(
        self,
        audio: PathLike,
        transcript: PathLike | None = None,
        *,
        threshold: float | None = None,
        budget: float | None = None,
        language: str | None = None,
    ) -> list[Utterance]:
        """Each word with its confidence, and `flagged` set on those worth checking.

        `audio` is a recording, a folder of them, a Kaldi folder or a result file. `transcript`
        is a file or the words themselves; with none, the audio is transcribed. Words below
        `threshold` are flagged, or else the least confident `budget` (0.1 for 10%) of them.
        Raises `InputError`, except for one item of a corpus, which is logged and left out.
        """
        check_choice(threshold, budget)
        gathered = inputs.gather(Path(audio), _file_or_words(transcript))
        return select(self._rate(gathered, language), threshold, budget)

    def _rate(
        self,
        gathered: inputs.Inputs,
        language: str | None,
        progress: Callable[[float], None] = lambda share: None,
    ) -> list[Utterance]:
        """Calibrated utterances. A corpus's bad items are added to `gathered.errors`."""
        for error in gathered.errors:
            log.error("%s", error)
        joined = [passages.join(passage) for passage in gathered.passages]
        code = language and self._scorer.language_code(language)
        items = [[replace(whole, language=code or whole.language)] for whole in joined]
        rated = []
        results = self._scorer.score(items, progress)
        for passage, result in zip(gathered.passages, results, strict=True):
            if not isinstance(result, InputError):
                parts = passages.split(passage, result[0], keep_id=gathered.is_corpus)
                parts = [calibrate(part, self._calibrator) for part in parts]
                _warn(parts, passage.whole.id if gathered.is_corpus else str(result[0].audio))
                rated += parts
            elif gathered.is_corpus:
                log.error("%s: %s", passage.whole.id, result)
                gathered.errors.append(result)
            else:
                raise result
        if self._calibrator:
            known = self._calibrator.fitted_on.get("languages", ())
            for code in sorted({u.language for u in rated if u.language}.difference(known)):
                log.warning(
                    "the calibrator was not fitted on %r; its probabilities may be off", code
                )
        return rated


def flag(
    audio: PathLike,
    transcript: PathLike | None = None,
    *,
    preset: str | None = None,
    scorers: Sequence[PathLike] = (),
    calibrator: PathLike | None = None,
    threshold: float | None = None,
    budget: float | None = None,
    language: str | None = None,
    device: str = "auto",
) -> list[Utterance]:
    """`Flagger(...).flag(...)` in one call, which loads the models anew."""
    flagger = Flagger(preset, scorers=scorers, calibrator=calibrator, device=device)
    return flagger.flag(audio, transcript, threshold=threshold, budget=budget, language=language)


def _file_or_words(transcript: PathLike | None) -> Path | str | None:
    if isinstance(transcript, str):
        named = transcript.lower().endswith((".txt", ".json", ".jsonl", ".srt", ".vtt"))
        return Path(transcript) if named or os.path.exists(transcript) else transcript
    return None if transcript is None else Path(transcript)


def _warn(parts: Sequence[Utterance], name: str) -> None:
    words = [word for part in parts for word in part.words or () if word.confidence is not None]
    doubtful = sum((word.confidence or 0.0) < DEFAULT_THRESHOLD for word in words)
    if not words:
        log.warning("%s: no words to score", name)
    elif all(NO_SPEECH in word.scores for word in words):
        log.warning("%s: the audio holds no speech for these words", name)
    elif len(words) >= MISMATCH_WORDS and doubtful >= MISMATCH_SHARE * len(words):
        log.warning("%s: the transcript and the audio do not seem to match", name)
