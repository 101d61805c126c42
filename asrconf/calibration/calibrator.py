"""From a word's scores to the probability that it is right."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from asrconf.calibration import correction_features, earlier, evidence, other_hypotheses, stages
from asrconf.calibration.features import cross_talk_features, score_features
from asrconf.calibration.stages import DEFAULT_STAGES, Stage, run_step
from asrconf.errors import InputError, first_line
from asrconf.io.files import parse_json, read_text, write_whole
from asrconf.scoring.linking import ATTENTION
from asrconf.transcript import CORRECTED, ScoreName, Utterance, Word

VERSION = 3


@dataclass(frozen=True)
class Calibrator:
    """Maps raw scores to probabilities. `stages.py` tells how."""

    scorers: Sequence[str]
    stages: Sequence[Stage]
    fitted_on: Mapping[str, Any]

    def has(self, step: str) -> bool:
        return any(stage.step == step for stage in self.stages)

    def stages_for(self, scorers: Collection[str], transcript_source: str) -> list[Stage]:
        """The stages for the first group of scorers that is among these, and for one source."""
        usable = [s for s in self.stages if s.scorers and set(s.scorers) <= set(scorers)]
        group = [stage for stage in usable if stage.scorers == usable[0].scorers]
        is_known = any(stage.transcript_source == transcript_source for stage in group)
        sources = ("", transcript_source if is_known else stages.ANYONE)
        return [stage for stage in group if stage.transcript_source in sources]

    def renamed(self, models: Mapping[str, str]) -> "Calibrator":
        """The same calibrator, for scorers that go by other names."""
        if all(old == new for old, new in models.items()):
            return self
        scorers = [models.get(name, name) for name in self.scorers]
        return Calibrator(scorers, [each.renamed(models) for each in self.stages], self.fitted_on)

    @classmethod
    def joined(cls, calibrators: Sequence["Calibrator"]) -> "Calibrator":
        """One that serves the scorers of all. Stages for more scorers come first."""

        def rank(stage: Stage) -> int:
            sizes = (len(ScoreName.parse(name).models) for name in stage.scores)
            return -max([len(stage.scorers), *sizes])

        ranked = sorted((stage for each in calibrators for stage in each.stages), key=rank)
        scorers = list(dict.fromkeys(name for each in calibrators for name in each.scorers))
        fitted_on = {
            key: sorted({code for each in calibrators for code in each.fitted_on.get(key, ())})
            for key in ("languages", "serves")
        }
        return cls(scorers, ranked, fitted_on)

    def save(self, path: Path) -> None:
        head = {"version": VERSION, "scorers": self.scorers, "fitted_on": self.fitted_on}
        # A line for each stage keeps the file small and its head readable.
        lines = (json.dumps(each.to_record(), separators=(",", ":")) for each in self.stages)
        start = json.dumps(head, indent=1)[:-2]
        write_whole(path, [start, ',\n "stages": [\n', ",\n".join(lines), "\n]}\n"])

    @classmethod
    def load(cls, path: Path) -> "Calibrator":
        stored = parse_json(read_text(path), path)
        try:
            if (version := stored["version"]) > VERSION:
                raise InputError(f"{path}: has format version {version}; upgrade asrconf")
            records = stored["stages"] if version == VERSION else earlier.stage_records(stored)
            found = [_checked(Stage.from_record(each)) for each in records]
            if not stored["scorers"] or not any(stage.scores for stage in found):
                raise ValueError("it is empty")
            return cls([*map(str, stored["scorers"])], found, dict(stored["fitted_on"]))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"{path}: not a calibrator ({cause})") from None


def _checked(stage: Stage) -> Stage:
    """Refuse a stage that names a feature which its step does not have."""
    of_edits = correction_features.feature_names(stage.scores)
    known: Mapping[str, Collection[str]] = {
        stages.SCORES: score_features([Word("")], "en", stage),
        stages.CROSS_TALK: cross_talk_features([]),
        stages.RECORDING: evidence.FEATURES,
        stages.OTHER_HYPOTHESES: other_hypotheses.FEATURES,
        stages.GLOSSARY: ("confidence", "glossary"),
        stages.GAP: of_edits,
        stages.CORRECTION: of_edits,
    }
    if unknown := [name for name in stage.features if name not in known.get(stage.step, ())]:
        raise ValueError(f"the step {stage.step!r} has no feature {unknown[0]!r}")
    return stage


def calibrate(utterance: Utterance, calibrator: Calibrator | None) -> Utterance:
    """Give a scored utterance its confidences. With no calibrator they only rank the words.

    It goes by the utterance alone. `recordings.refine` adds what its whole recording shows.
    """
    words = _with_confidences(utterance.words or (), utterance.language or "en", calibrator)
    source = utterance.source and _with_confidences(
        utterance.source, utterance.source_language or "en", calibrator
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
    given: Sequence[Word], language: str, calibrator: Calibrator | None
) -> tuple[Word, ...]:
    own = calibrator.stages if calibrator else DEFAULT_STAGES
    words = [
        replace(w, confidence=w.scores.get(CORRECTED, None if calibrator else _uncalibrated(w)))
        for w in given
    ]
    words = run_step(stages.SCORES, own, words, lambda s: score_features(given, language, s))
    return tuple(run_step(stages.CROSS_TALK, own, words, lambda _: cross_talk_features(words)))


def _uncalibrated(word: Word) -> float | None:
    """The geometric mean of the scorers' posteriors."""
    posteriors = ("posterior", f"posterior@{ATTENTION}")
    logs = [v for name, v in word.scores.items() if ScoreName.parse(name).variant in posteriors]
    return round(math.exp(sum(logs) / len(logs)), 5) if logs else None
