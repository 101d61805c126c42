"""The scored sets of a run, labelled and calibrated."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf.calibration import presets
from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.recordings import USUAL, Conventions, calibrate_all
from asrconf.calibration.selection import select_flags
from asrconf.evaluation.labels import Labelled, LabelRule, label
from asrconf.io import formats
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance

CALIBRATORS = {"default": "parakeet-ctc", "best": "parakeet-ctc+tdt"}
TDT = "parakeet-tdt"
LANGUAGE_NAMES = {
    "de": "German",
    "es": "Spanish",
    "ru": "Russian",
    "fr": "French",
    "it": "Italian",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
}


@dataclass(frozen=True)
class Set:
    corpus: str
    generators: str  # a pattern of their names
    title: str = ""


WHISPER_BASE = Set("librispeech-other", "whisper-base", "whisper-base on LibriSpeech other")
PEOPLE = Set("librispeech-other", "people-?", "People on LibriSpeech other")
TURBO = Set("commonvoice13", "turbo", "turbo on Common Voice 13")
CALL = Set("earnings22", "turbo", "turbo on an earnings call")
NON_NATIVE = Set("speechocean762", "whisper-*", "whisper-small on speechocean762")
INTERVIEWS = Set("interviews", "whisper-base", "whisper-base on whole interviews")
TURBO_INTERVIEWS = Set("interviews", "turbo", "turbo on whole interviews")
MEETINGS = Set("ami", "turbo", "turbo on AMI meetings")
ENGLISH = [INTERVIEWS, TURBO_INTERVIEWS, MEETINGS, WHISPER_BASE, PEOPLE, TURBO, CALL, NON_NATIVE]
LANGUAGES = [Set(code, "whisper-*", name) for code, name in LANGUAGE_NAMES.items()]
REFERENCES = [
    Set("librispeech-other", "reference", "LibriSpeech other"),
    Set("commonvoice13", "reference", "Common Voice 13"),
    Set("interviews", "reference", "Interviews"),
    Set("earnings22", "reference", "The call"),
]


@dataclass(frozen=True)
class Run:
    out: Path
    split: str = "test"

    def label(self, corpus: str, utterances: list[Utterance]) -> Labelled:
        references = formats.read(self.out / f"{corpus}-{self.split}" / "reference.jsonl")
        return label(utterances, references, LabelRule(lenient=True))

    @functools.cache  # noqa: B019
    def files(self, data: Set, preset: str = "default") -> list[Labelled]:
        """Each of a set's scored files, with its labels."""
        folder = self.out / f"{data.corpus}-{self.split}"
        paths = sorted(folder.glob(f"{data.generators}.{preset}.jsonl"))
        return [self.label(data.corpus, formats.read(path)) for path in paths]

    @functools.cache  # noqa: B019
    def calibrator(self, corpus: str, preset: str = "default") -> Calibrator:
        """What a set is calibrated with. TDT's has never seen the language that it judges."""
        folder = self.out / "calibrators"
        if corpus in LANGUAGE_NAMES:
            return Calibrator.load(folder / f"{TDT}.without-{corpus}.json")
        own = [Calibrator.load(folder / f"{CALIBRATORS[preset]}.json")]
        if corpus == "languages":
            own.append(self.calibrator("de"))
        return Calibrator.joined([*own, presets.choose(preset, (), None)[1]])

    def flag(
        self,
        utterances: Iterable[Utterance],
        calibrator: Calibrator,
        engine: bool = False,
        conventions: Conventions = USUAL,
    ) -> list[Utterance]:
        """Calibrate and flag stored scores, with or without the engine's own confidence."""
        given = list(utterances)
        calibrated = calibrate_all(
            given if engine else map(text_only, given), calibrator, conventions
        )
        return [*select_flags(map(with_scores, calibrated, given))]

    @functools.cache  # noqa: B019
    def flagged_files(
        self,
        data: Set,
        preset: str = "default",
        engine: bool = False,
        conventions: Conventions = USUAL,
    ) -> list[Labelled]:
        fitted = self.calibrator(data.corpus, preset)
        return [
            replace(each, utterances=self.flag(each.utterances, fitted, engine, conventions))
            for each in self.files(data, preset)
        ]

    def flagged(
        self,
        data: Set,
        preset: str = "default",
        engine: bool = False,
        conventions: Conventions = USUAL,
    ) -> Labelled:
        return together(self.flagged_files(data, preset, engine, conventions))

    def presets(self, data: Set) -> list[str]:
        """The presets with which a set was scored."""
        return [preset for preset in CALIBRATORS if self.files(data, preset)]


def text_only(utterance: Utterance) -> Utterance:
    words = [
        replace(word, scores={k: v for k, v in word.scores.items() if k != ENGINE_CONFIDENCE})
        for word in utterance.words
    ]
    return replace(utterance, words=tuple(words))


def with_scores(utterance: Utterance, scored: Utterance) -> Utterance:
    """An utterance with the engine's confidence again, to compare ours with."""
    pairs = zip(utterance.words, scored.words, strict=True)
    return replace(utterance, words=tuple(replace(w, scores=old.scores) for w, old in pairs))


def together(files: Iterable[Labelled]) -> Labelled:
    whole = Labelled()
    for each in files:
        whole.utterances += each.utterances
        whole.wrong += each.wrong
        whole.alignments += each.alignments
        whole.counts += each.counts
    return whole


def by_clip(labelled: Labelled) -> Labelled:
    """Each clip's transcripts end to end, so that a resample draws them together."""
    words: dict[str, list] = {}
    wrong: dict[str, list] = {}
    for utterance, labels in zip(labelled.utterances, labelled.wrong, strict=True):
        words.setdefault(utterance.id, []).extend(utterance.words)
        wrong.setdefault(utterance.id, []).extend(labels)
    clips = [Utterance(name, tuple(each), calibrated=True) for name, each in words.items()]
    return replace(labelled, utterances=clips, wrong=list(wrong.values()))
