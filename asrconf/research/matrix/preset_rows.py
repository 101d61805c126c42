"""A preset's row in the matrix: the confidences that `asrconf flag --preset` would give."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.calibration import presets
from asrconf.calibration.recordings import calibrate_all
from asrconf.errors import InputError
from asrconf.research.matrix.cells import PRESET
from asrconf.transcript import ScoreName, Utterance, Word, scorers_of


def rate(scored: Sequence[Utterance], preset: str, origin: Path) -> list[Utterance]:
    """Calibrate what a preset scored, and keep each word's confidence as its only score."""
    routes, key = presets.PRESETS[preset], str(ScoreName(PRESET, preset))
    languages = {each.language or "en" for each in scored if scorers_of([each])}
    expected = {model for code in languages for model in routes.scorers(code, is_generated=False)}
    if not expected or {*scorers_of(scored)} != expected:
        raise InputError(f"{origin}: was not made by asrconf score --preset {preset}")

    def rated(word: Word) -> Word:
        return Word(word.text, scores={} if word.confidence is None else {key: word.confidence})

    calibrated = calibrate_all(scored, presets.choose(preset, (), None)[1])
    return [replace(each, words=(*map(rated, each.words or ()),)) for each in calibrated]
