"""Fits the calibrators that ship: calibrate.py OUT [NAME...]. They go to OUT/calibrators."""

import functools
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sets import CALIBRATORS, LANGUAGE_NAMES, TDT, Run, Set

from asrconf.calibration import presets
from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.fit import fit_calibrator
from asrconf.evaluation.labels import Labelled
from asrconf.text.languages import PARAKEET_TDT

CLIPS = ("librispeech-other", "earnings22", "commonvoice13", "speechocean762")
CORPORA = (*CLIPS, "interviews", "synthetic", "quiet", "channels", "cross-talk")
# How often each generator's transcripts count. A strong engine's are most like what users bring.
WEIGHTS = {
    "reference": 1,
    "cleaned": 1,
    "dropped": 1,
    "planted": 2,
    "people-?": 1,
    "whisper-base": 1,
    "turbo": 3,
}
OWN_WEIGHTS = {("interviews", "whisper-base"): 2}
BY_PERSON = ("reference", "cleaned", "people-?")
NOTE = (
    "Dev splits of LibriSpeech other, Earnings-22, Common Voice 13 and speechocean762, with "
    "planted errors and synthetic speech"
)
NOTES = {"default": f"{NOTE}; medical interviews; mixed scenes", "best": NOTE}
# Each of TDT's test calibrators is fitted on the other half of the languages.
HALVES = (("de", "it", "pl", "pt"), ("es", "fr", "nl", "ru"))


@functools.cache
def dev_data(out: Path, preset: str, corpora: tuple[str, ...] = CORPORA) -> list[Labelled]:
    data = []
    for corpus in corpora:
        for generator, weight in WEIGHTS.items():
            by_person, times = generator in BY_PERSON, OWN_WEIGHTS.get((corpus, generator), weight)
            for each in Run(out, "dev").files(Set(corpus, generator), preset):
                own = only_changes(each) if generator in ("planted", "dropped") else each
                data += [replace(own, by_person=by_person)] * times
    return data


def only_changes(spoiled: Labelled) -> Labelled:
    """A spoiled reference, with labels only near its errors. The rest repeats the reference."""
    labels = []
    for wrong, (alignment, first) in zip(spoiled.wrong, spoiled.alignments, strict=True):
        places = [at - first for at in alignment.dropped]
        places += [index for index, label in enumerate(wrong) if label]
        near = {place + step for place in places for step in (-1, 0, 1)}
        labels.append([label if index in near else None for index, label in enumerate(wrong)])
    return replace(spoiled, wrong=labels, is_planted=True)


def fit(data: Sequence[Labelled], name: str, note: str) -> Calibrator:
    verdicts = [v for labelled in data for row in labelled.wrong for v in row if v is not None]
    languages = sorted({each.language or "en" for labelled in data for each in labelled.utterances})
    fitted_on = {"note": note, "languages": languages, "words": len(verdicts)}
    return fit_calibrator(data, presets.SHIPPED[name], fitted_on | {"wrong": sum(verdicts)})


def fit_tdt(out: Path, languages: Sequence[str]) -> Calibrator:
    """TDT's calibrator, from real English clips and some languages' clips."""
    data = [
        replace(each, by_person=generator == "reference")
        for code in languages
        for generator in ("reference", "whisper-*")
        for each in Run(out).files(Set(code, generator))
    ]
    note = "Dev splits of four English corpora, and Common Voice 6.1 in other languages"
    return fit([*dev_data(out, "best", CLIPS), *data], TDT, note)


if __name__ == "__main__":
    out, names = Path(sys.argv[1]), sys.argv[2:] or [*CALIBRATORS.values(), TDT]
    (folder := out / "calibrators").mkdir(exist_ok=True)
    for preset, name in CALIBRATORS.items():
        if name in names:
            fit(dev_data(out, preset), name, NOTES[preset]).save(folder / f"{name}.json")
    if TDT in names:
        shipped = fit_tdt(out, [*LANGUAGE_NAMES])
        # The results show that it holds for languages that it was not fitted on.
        fitted_on = {**shipped.fitted_on, "serves": sorted(PARAKEET_TDT)}
        replace(shipped, fitted_on=fitted_on).save(folder / f"{TDT}.json")
        for held_out, others in (HALVES, HALVES[::-1]):
            calibrator = fit_tdt(out, others)
            for code in held_out:
                calibrator.save(folder / f"{TDT}.without-{code}.json")
