"""Presets, and finding the calibrator that suits a choice of scorers."""

from collections.abc import Collection, Sequence
from pathlib import Path

from asrconf.calibration.calibrator import Calibrator
from asrconf.errors import InputError
from asrconf.models import hub
from asrconf.scoring.routing import Routes
from asrconf.transcript import ScoreName

CTC, TDT = "nvidia/parakeet-ctc-0.6b", "nvidia/parakeet-tdt-0.6b-v3"
WHISPER_BASE, WHISPER_SMALL = "openai/whisper-base", "openai/whisper-small"
WHISPER_LARGE = "openai/whisper-large-v3-turbo"
WAV2VEC2, TRANSLATOR = "facebook/wav2vec2-base-960h", "google-t5/t5-small"

# A preset names a purpose, so its models may change from one release to the next.
PRESETS = {
    "default": Routes((CTC,), TDT, WHISPER_SMALL, WHISPER_LARGE),
    "best": Routes((CTC, TDT), TDT, WHISPER_SMALL, WHISPER_LARGE),
}
# The calibrators that ship, in order of preference. Each also serves its scorers alone.
SHIPPED = {
    "parakeet-ctc": (CTC,),
    "parakeet-tdt": (TDT,),
    "parakeet-ctc+tdt": (CTC, TDT),
    "whisper-base": (WHISPER_BASE,),
    "whisper-base+wav2vec2": (WHISPER_BASE, WAV2VEC2),
    "whisper-small+wav2vec2": (WHISPER_SMALL, WAV2VEC2),
    "translation": (TRANSLATOR,),
}
FOLDER = Path(__file__).parent / "calibrators"

Scorers = tuple[str, ...] | Routes


def choose(
    preset: str | None, scorers: Sequence[str], path: Path | None
) -> tuple[Scorers, Calibrator | None]:
    """The scorers to load, and their calibrator. One from `path` brings its own scorers."""
    chosen = choose_scorers(preset, scorers)
    if path:
        calibrator = Calibrator.load(path)
        if isinstance(chosen, Routes):
            return tuple(calibrator.scorers), calibrator
        names = _counterparts(calibrator.scorers, chosen)
        if not len(names) == len(chosen) == len(calibrator.scorers):
            fitted, asked = " + ".join(calibrator.scorers), " + ".join(chosen)
            raise InputError(f"{path}: was fitted for {fitted}, not for {asked}")
        return chosen, calibrator.renamed(names)
    if not isinstance(chosen, Routes):
        return chosen, _shipped(chosen)
    # Alone, a scorer is served best by the calibrator that was fitted for it alone.
    alone = [(name,) for name in (chosen.english[0], chosen.multilingual, chosen.fallback)]
    groups = dict.fromkeys([*alone, chosen.english])
    own = {group: found for group in groups if (found := _shipped(group))}
    # The largest Whisper has no calibrator of its own, and is scored like the small one.
    largest = own[chosen.fallback,].renamed({chosen.fallback: chosen.largest or chosen.fallback})
    return chosen, Calibrator.joined([*own.values(), largest])


def choose_scorers(preset: str | None, scorers: Sequence[str]) -> Scorers:
    if preset and scorers:
        raise InputError("give a preset or scorers, not both")
    if preset and preset not in PRESETS:
        raise InputError(f"unknown preset {preset!r}; choose from {', '.join(PRESETS)}")
    return tuple(dict.fromkeys(scorers)) or PRESETS[preset or "default"]


def scorers_for_fitted(preset: str | None, fitted: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    """The scorers that fitted measures need, given as each one's model and its checksum.

    They are the preset's English scorers, if those include them all.
    """
    group = PRESETS[preset or "default"].english
    if {checksum for _, checksum in fitted} <= set(map(hub.identity, group)):
        return group
    return tuple(dict.fromkeys(name for name, _ in fitted))


def for_stored_scores(path: Path, names: Collection[str], origin: Path | str) -> Calibrator:
    """Load a calibrator for a file with scores of these names, refusing one that lacks some."""
    calibrator = Calibrator.load(path)
    present = list(dict.fromkeys(ScoreName.parse(name).model for name in names))
    found = _counterparts(calibrator.scorers, present)
    if missing := [name for name in calibrator.scorers if name not in found]:
        raise InputError(f"{path}: was fitted for {missing[0]}, which {origin} lacks")
    calibrator = calibrator.renamed(found)
    for name in calibrator.stages[0].scores:
        if len(ScoreName.parse(name).models) > 1 and name not in names:
            advice = "score it with all of the calibrator's scorers in one run"
            raise InputError(f"{path}: needs {name!r}, which {origin} lacks; {advice}")
    return calibrator


def shipped_for(scorers: Sequence[str]) -> Calibrator | None:
    """The shipped calibrator for stored scores. In several languages, each had its own scorers."""
    routed = (name for name, routes in PRESETS.items() if set(scorers) <= routes.models)
    preset = "best" if {CTC, TDT} <= set(scorers) <= PRESETS["best"].models else next(routed, None)
    return _shipped(scorers) or (choose(preset, (), None)[1] if preset else None)


def _shipped(scorers: Sequence[str]) -> Calibrator | None:
    for name, members in SHIPPED.items():
        if len(names := _counterparts(members, scorers)) == len(scorers):
            return Calibrator.load(FOLDER / f"{name}.json").renamed(names)
    return None


def _counterparts(fitted: Sequence[str], given: Sequence[str]) -> dict[str, str]:
    """For each fitted scorer that is among those given, by name or by content, its name there."""
    found = {name: name for name in fitted if name in given}
    for name in (name for name in fitted if name not in found):
        copies = (other for other in given if other not in found.values())
        if copy := next((c for c in copies if hub.identity(c) == hub.identity(name)), None):
            found[name] = copy
    return found
