"""From a word's scores to the probability that it is right."""

import itertools
import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from asrconf.calibration.features import (
    DISFLUENCY_FEATURES,
    feature_count,
    features,
    fluent_features,
)
from asrconf.calibration.fusion import LEAST_DOUBT, Fusion
from asrconf.calibration.refinement import Refinement
from asrconf.errors import InputError, first_line
from asrconf.io.files import parse_json, read_text, write_whole
from asrconf.scoring.linking import ATTENTION
from asrconf.transcript import CORRECTED, ScoreName, Utterance, Word

# One with no refinement is still written as version 1.
VERSION = 2
# The confidence of a word for which the recording has no speech.
INVENTED = 0.01


@dataclass(frozen=True)
class Calibrator:
    """Maps raw scores to probabilities. A word takes the first fusion whose scores it has."""

    scorers: Sequence[str]
    fusions: Sequence[Fusion]
    fitted_on: Mapping[str, Any]
    refinements: Sequence[Refinement] = ()

    def predict(self, words: Sequence[Word], language: str) -> np.ndarray:
        """The probability that each word is right; NaN for a word that no fusion suits."""
        probabilities = np.full(len(words), np.nan)
        for fusion in self.fusions:
            open_, needed = np.isnan(probabilities), set(fusion.scores)
            if any(word.scores.keys() >= needed for word in itertools.compress(words, open_)):
                if fusion.fluent:
                    table = fluent_features(words, fusion.scores, language)
                else:
                    table = features(words, fusion.scores, language, fusion.priors or None)
                probabilities[open_] = fusion.predict(table[open_])
        return probabilities.clip(LEAST_DOUBT, 1 - LEAST_DOUBT)

    def renamed(self, models: Mapping[str, str]) -> "Calibrator":
        """The same calibrator, for scorers that go by other names."""
        if all(old == new for old, new in models.items()):
            return self
        scorers = [models.get(name, name) for name in self.scorers]
        fusions = [each.renamed(models) for each in self.fusions]
        refinements = [each.renamed(models) for each in self.refinements]
        return Calibrator(scorers, fusions, self.fitted_on, refinements)

    @classmethod
    def joined(cls, calibrators: Sequence["Calibrator"]) -> "Calibrator":
        """One that serves the scorers of all. Fusions of more scorers come first."""
        fusions = [fusion for each in calibrators for fusion in each.fusions]
        fusions.sort(key=lambda f: -max(len(ScoreName.parse(name).models) for name in f.scores))
        scorers = list(dict.fromkeys(name for each in calibrators for name in each.scorers))
        refinements = [refinement for each in calibrators for refinement in each.refinements]
        refinements.sort(key=lambda refinement: -len(refinement.scorers))
        return cls(scorers, fusions, calibrators[0].fitted_on, refinements)

    def refinement_for(self, scorers: Collection[str]) -> Refinement | None:
        return next((each for each in self.refinements if set(each.scorers) <= set(scorers)), None)

    def save(self, path: Path) -> None:
        version = VERSION if self.refinements else 1
        head = {"version": version, "scorers": self.scorers, "fitted_on": self.fitted_on}
        parts = [json.dumps(head, indent=1)[:-2]]
        parts.append(_lines("fusions", (each.to_record() for each in self.fusions)))
        if self.refinements:
            parts.append(_lines("refinements", (each.to_record() for each in self.refinements)))
        write_whole(path, [*parts, "}\n"])

    @classmethod
    def load(cls, path: Path) -> "Calibrator":
        stored = parse_json(read_text(path), path)
        try:
            if stored["version"] > VERSION:
                raise InputError(f"{path}: has format version {stored['version']}; upgrade asrconf")
            scorers = list(map(str, stored["scorers"]))
            fusions = [Fusion.from_record(each, _feature_count) for each in stored["fusions"]]
            refinements = [*map(Refinement.from_record, stored.get("refinements", ()))]
            if not scorers or not fusions:
                raise ValueError("it is empty")
            return cls(scorers, fusions, dict(stored["fitted_on"]), refinements)
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"{path}: not a calibrator ({cause})") from None


def _feature_count(fusion: Fusion) -> int:
    return feature_count(fusion.scores) + bool(fusion.priors) + DISFLUENCY_FEATURES * fusion.fluent


def _lines(key: str, records: Iterable[dict[str, Any]]) -> str:
    # A line a record keeps the file small and its head readable.
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    return f',\n "{key}": [\n{lines}\n]'


def calibrate(utterance: Utterance, calibrator: Calibrator | None) -> Utterance:
    """Give a scored utterance its confidences. With no calibrator they only rank the words.

    It goes by the utterance alone. `recordings.refine` adds what its whole recording shows.
    """
    words = _with_confidences(utterance.words or (), utterance.language, calibrator)
    source = utterance.source and _with_confidences(
        utterance.source, utterance.source_language, calibrator
    )
    known = [word.confidence for word in words or source or () if word.confidence is not None]
    return replace(
        utterance,
        words=words,
        source=source,
        confidence=min(known, default=None),
        calibrated=calibrator is not None,
        expected_errors=None,
    )


def _with_confidences(
    words: Sequence[Word], language: str | None, calibrator: Calibrator | None
) -> tuple[Word, ...]:
    values = [_uncalibrated(word) for word in words]
    if calibrator and words:
        values = calibrator.predict(words, language or "en").tolist()
    confidences = [
        INVENTED if word.invented else None if math.isnan(value) else round(value, 5)
        for word, value in zip(words, values, strict=True)
    ]
    return tuple(
        replace(word, confidence=word.scores.get(CORRECTED, confidence))
        for word, confidence in zip(words, confidences, strict=True)
    )


def _uncalibrated(word: Word) -> float:
    """The geometric mean of the scorers' posteriors."""
    posteriors = ("posterior", f"posterior@{ATTENTION}")
    logs = [v for name, v in word.scores.items() if ScoreName.parse(name).variant in posteriors]
    return math.exp(sum(logs) / len(logs)) if logs else math.nan
