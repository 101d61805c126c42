"""From a word's scores to the probability that it is right."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from asrconf.errors import InputError, first_line
from asrconf.features import feature_count, features
from asrconf.files import parse_json, read_text, write_whole
from asrconf.transcript import Utterance, Word

VERSION = 1
# Features are cut at this many standard deviations, so that odd input cannot run away.
FEATURE_LIMIT = 5.0
# No fit can vouch for certainty.
LEAST_DOUBT = 1e-4
# The confidence of a word for which the scorers heard nothing at all.
INVENTED = 0.01


@dataclass(frozen=True)
class Fusion:
    """A network with one hidden layer, for words that have all of the named scores."""

    scores: Sequence[str]
    mean: np.ndarray  # [features]
    scale: np.ndarray  # [features]
    hidden: np.ndarray  # [features + 1, units]; the last row holds the biases
    output: np.ndarray  # [units + 1]

    def predict(self, table: np.ndarray) -> np.ndarray:
        inputs = ((table - self.mean) / self.scale).clip(-FEATURE_LIMIT, FEATURE_LIMIT)
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        return (1 + np.tanh((units @ self.output[:-1] + self.output[-1]) / 2)) / 2


@dataclass(frozen=True)
class Calibrator:
    """Each word takes the first fusion whose scores it has."""

    scorers: Sequence[str]
    fusions: Sequence[Fusion]
    fitted_on: Mapping[str, Any]

    def predict(self, words: Sequence[Word], language: str) -> np.ndarray:
        """NaN for a word that no fusion suits."""
        probabilities = np.full(len(words), np.nan)
        for fusion in self.fusions:
            if (open_ := np.isnan(probabilities)).any():
                probabilities[open_] = fusion.predict(
                    features(words, fusion.scores, language)[open_]
                )
        return probabilities.clip(LEAST_DOUBT, 1 - LEAST_DOUBT)

    def save(self, path: Path) -> None:
        fusions = [{k: np.asarray(v).tolist() for k, v in vars(f).items()} for f in self.fusions]
        head = {"version": VERSION, "scorers": self.scorers, "fitted_on": self.fitted_on}
        # A line a fusion keeps the file small and its head readable.
        lines = ",\n".join(json.dumps(fusion, separators=(",", ":")) for fusion in fusions)
        write_whole(path, [json.dumps(head, indent=1)[:-2], f',\n "fusions": [\n{lines}\n]}}\n'])

    @classmethod
    def load(cls, path: Path) -> "Calibrator":
        stored = parse_json(read_text(path), path)
        try:
            if stored["version"] > VERSION:
                raise InputError(f"{path}: has format version {stored['version']}; upgrade asrconf")
            scorers, fusions = list(map(str, stored["scorers"])), [*map(_fusion, stored["fusions"])]
            if not scorers or not fusions:
                raise ValueError("it is empty")
            return cls(scorers, fusions, dict(stored["fitted_on"]))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"{path}: not a calibrator ({cause})") from None


def _fusion(stored: dict[str, Any]) -> Fusion:
    names = list(map(str, stored["scores"]))
    arrays = [np.array(stored[key], float) for key in ("mean", "scale", "hidden", "output")]
    width, units = feature_count(names), arrays[-1].size - 1
    shapes = [(width,), (width,), (width + 1, units), (units + 1,)]
    if not names or [array.shape for array in arrays] != shapes:
        raise ValueError("its weights do not fit its scores")
    if not all(np.isfinite(array).all() for array in arrays) or not arrays[1].all():
        raise ValueError("its weights are not all finite")
    return Fusion(names, *arrays)


def calibrate(utterance: Utterance, calibrator: Calibrator | None) -> Utterance:
    """Give a scored utterance its confidences. With no calibrator they only rank the words."""
    words = utterance.words or ()
    values = [_uncalibrated(word) for word in words]
    if calibrator and words:
        values = calibrator.predict(words, utterance.language or "en").tolist()
    confidences = [
        INVENTED if word.invented else None if math.isnan(value) else round(value, 5)
        for word, value in zip(words, values, strict=True)
    ]
    known = [confidence for confidence in confidences if confidence is not None]
    return replace(
        utterance,
        words=tuple(replace(w, confidence=c) for w, c in zip(words, confidences, strict=True)),
        confidence=min(known, default=None),
        calibrated=calibrator is not None,
    )


def _uncalibrated(word: Word) -> float:
    """The geometric mean of the scorers' posteriors."""
    logs = [value for name, value in word.scores.items() if name.endswith(":posterior")]
    return math.exp(sum(logs) / len(logs)) if logs else math.nan
