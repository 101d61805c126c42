"""The scored test sets of a run, labelled and calibrated."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf.calibration.calibrator import Calibrator
from asrconf.calibration.recordings import USUAL, Conventions, calibrate_all
from asrconf.calibration.selection import select_flags
from asrconf.evaluation.labels import Labelled, LabelRule, label
from asrconf.io import formats
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance

CALIBRATORS = {"default": "parakeet-ctc", "best": "parakeet-ctc+tdt"}


@dataclass(frozen=True)
class Set:
    corpus: str
    generators: str  # a pattern of their names
    title: str


WHISPER_BASE = Set("librispeech-other", "whisper-base", "whisper-base on LibriSpeech other")
PEOPLE = Set("librispeech-other", "people-*", "People on LibriSpeech other")
TURBO = Set("commonvoice13", "turbo", "whisper-large-v3-turbo on Common Voice 13")
CALL = Set("earnings22", "turbo", "whisper-large-v3-turbo on an earnings call")
NON_NATIVE = Set("speechocean762", "whisper-small", "whisper-small on speechocean762")
ENGLISH = [WHISPER_BASE, PEOPLE, TURBO, CALL, NON_NATIVE]
LANGUAGES = [
    Set(code, "whisper-small", f"whisper-small on {name}")
    for code, name in {"de": "German", "es": "Spanish", "ru": "Russian"}.items()
]
ENGINES = [
    Set("en", name.lower(), f"{name} on Common Voice v1")
    for name in ("Azure", "Google", "DeepSpeech", "whisper-base")
]


@dataclass(frozen=True)
class Run:
    out: Path
    split: str = "test"

    def label(self, corpus: str, utterances: list[Utterance]) -> Labelled:
        references = formats.read(self.out / f"{corpus}-{self.split}" / "reference.jsonl")
        rule = LabelRule(lenient=True, ignore_digits=corpus == "earnings22")
        return label(utterances, references, rule)

    @functools.cache  # noqa: B019
    def files(self, data: Set) -> list[Labelled]:
        """Each of a set's scored files, with its labels."""
        folder = self.out / f"{data.corpus}-{self.split}"
        paths = sorted(folder.glob(f"{data.generators}.scored.jsonl"))
        return [self.label(data.corpus, formats.read(path)) for path in paths]

    def flag(
        self,
        utterances: Iterable[Utterance],
        preset: str,
        engine: bool = False,
        conventions: Conventions = USUAL,
    ) -> list[Utterance]:
        """Calibrate and flag stored scores, with or without the engine's own confidence."""
        fitted = Calibrator.load(self.out / "calibrators" / f"{CALIBRATORS[preset]}.json")
        given = list(utterances)
        calibrated = calibrate_all(given if engine else map(text_only, given), fitted, conventions)
        return [*select_flags(map(with_scores, calibrated, given))]

    @functools.cache  # noqa: B019
    def flagged_files(
        self, data: Set, preset: str, engine: bool = False, conventions: Conventions = USUAL
    ) -> list[Labelled]:
        return [
            replace(each, utterances=self.flag(each.utterances, preset, engine, conventions))
            for each in self.files(data)
        ]

    def flagged(
        self, data: Set, preset: str, engine: bool = False, conventions: Conventions = USUAL
    ) -> Labelled:
        return together(self.flagged_files(data, preset, engine, conventions))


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
