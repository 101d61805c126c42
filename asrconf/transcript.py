"""The records that every stage exchanges."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from asrconf import text as _text

Seconds = float
Span = tuple[Seconds, Seconds]
Links = tuple[tuple[int, int], ...]  # each joins a source word's index to a target word's

# The key in `Word.scores` for the confidence that a transcript came with.
ENGINE_CONFIDENCE = "engine:confidence"
# The only score of a word for which the recording has no speech.
NO_SPEECH = "audio:no-speech"
# The only score of a word that `fix` wrote: the probability of its correction.
CORRECTED = "fix:probability"
# The user's own field in which a rejected utterance says why it was.
REJECT_REASON = "reject_reason"
# The key in `Utterance.extras` for the model that wrote its words, if asrconf ran that model.
GENERATOR = "generator"
# The key in `Utterance.extras` for the language of each range of words, until it is cut into lines.
LANGUAGES = "languages"
# The kinds of invented text.
UNHEARD, LOOP, UNMATCHED = "unheard", "loop", "unmatched"
# The reasons why a word could not be checked.
CROSS_TALK, OUTSIDE = "cross-talk", "outside"


@dataclass(frozen=True, slots=True)
class Word:
    """A word as the user spelled it. `confidence` is the probability that it is right.

    `invented` is "unheard" or "loop" for text that the recording has no speech for, and
    "unmatched" for either side of a translation whose other side is empty.
    `variants` are other spellings that a reference accepts; an empty one makes it optional.
    `unchecked` is "cross-talk" for a word that cannot be made out under another speaker, and
    "outside" for one that lies before or after the recording.
    `aligned` is where the scorer found it, if the transcript gave it other times. `reading` is how
    it was said, if that is not the usual way, as "two thousand nineteen" is not for "2019".
    """

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    flagged: bool = False
    scores: Mapping[str, float] = field(default_factory=dict)
    alternatives: tuple[str, ...] = ()
    invented: str | None = None
    variants: tuple[str, ...] = ()
    unchecked: str | None = None
    aligned: Span | None = None
    reading: str | None = None


@dataclass(frozen=True, slots=True)
class Gap:
    """Speech that the transcript lacks. It belongs before the word of index `before`.

    `probability` is that of something being missing there, where the calibrator has one.
    """

    start: Seconds
    end: Seconds
    heard: str
    before: int = 0
    probability: float | None = None


@dataclass(frozen=True, slots=True)
class Correction:
    """A proposal to write `text` in place of `length` words, from the word of index `before` on.

    With a length of 0 it fills a gap, and with no text it deletes. `probability` is that of its
    being right.
    """

    start: Seconds
    end: Seconds
    text: str
    before: int
    length: int
    scores: Mapping[str, float] = field(default_factory=dict)
    probability: float | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """A correction that was made: the `length` words from index `before` on replaced `was`."""

    before: int
    length: int
    was: tuple[Word, ...]
    probability: float | None = None


# Stands between joined utterances. It is not spoken, and shows where a speaker's name may stand.
LINE_BREAK = Word("\n")


@dataclass(frozen=True, slots=True)
class Utterance:
    """A span of a recording, and its words: `None` if nobody has transcribed it yet.

    `confidence` is that of its weakest word. Where `calibrated` is false,
    confidences rank words but are not probabilities. `recording` and `channel` are names as
    in a CTM file. `extras` holds what else its file said, such as a cue's layout.
    A translation has `source` words in place of audio, and `links` from them by each aligner.
    `corrections` are proposed, and `changes` were made by `fix`. `expected_errors` counts wrong,
    added and dropped words, as a WER does. `omissions` are the speech that a condensed subtitle
    leaves out on purpose; they are no errors.
    """

    id: str
    words: tuple[Word, ...] | None = None
    audio: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    calibrated: bool | None = None
    speaker: str | None = None
    language: str | None = None
    gaps: tuple[Gap, ...] = ()
    recording: str | None = None
    channel: str | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)
    source: tuple[Word, ...] | None = None
    source_language: str | None = None
    links: Mapping[str, Links] = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()
    changes: tuple[Change, ...] = ()
    expected_errors: float | None = None
    omissions: tuple[Gap, ...] = ()

    @property
    def text(self) -> str:
        return _text.join([word.text for word in self.words or ()])[0]


def number_ids(utterances: Sequence[Utterance], name: str) -> list[Utterance]:
    """Name the utterances of one recording: `talk`, or `talk-1`, `talk-2` and so on."""
    return [
        replace(each, id=f"{name}-{number}" if len(utterances) > 1 else name, recording=name)
        for number, each in enumerate(utterances, 1)
    ]


def is_command(audio: str | None) -> bool:
    """Whether audio is the output of a command, as in Kaldi's `sox a.flac -t wav - |`."""
    return audio is not None and audio.endswith("|")


def audio_track(audio: str) -> tuple[str, int | None]:
    """The file and the track, counted from 1, of a name such as `film.mkv#track=2`."""
    file, mark, track = audio.rpartition("#track=")
    return (file, int(track)) if mark and track.isdecimal() and len(track) < 9 else (audio, None)


def channel_index(name: str | None) -> int:
    """The index of channel "A" or "1", "B" or "2", and so on; -1 for any other name."""
    if name and name.isdecimal():
        return max(int(name[:9]) - 1, 0)
    return ord(name.lower()[0]) - ord("a") if name and len(name) == 1 else -1


def recording_name(utterance: Utterance) -> str:
    if utterance.recording:
        return utterance.recording
    if utterance.audio and not is_command(utterance.audio):
        return PurePath(utterance.audio).stem
    return utterance.id


def source_side(utterance: Utterance) -> Utterance:
    """A translation's source words, as an utterance of their own."""
    language, calibrated = utterance.source_language, utterance.calibrated
    return Utterance(utterance.id, utterance.source, calibrated=calibrated, language=language)


@dataclass(frozen=True)
class ScoreName:
    """A key of `Word.scores`: `model[ + model]:measure[-size][/pool][@aligner]`."""

    model: str
    measure: str
    size: str = ""  # of a learned measure, with its hyphen
    pool: str = ""  # none for the minimum
    aligner: str = ""  # that carried a translation's score to a source word

    @staticmethod
    @functools.lru_cache(maxsize=1 << 12)
    def parse(name: str) -> "ScoreName":
        model, _, rest = name.rpartition(":")
        rest, _, aligner = rest.partition("@")
        sized, _, pool = rest.partition("/")
        measure = sized.rstrip("-.0123456789")
        return ScoreName(model, measure, sized.removeprefix(measure), pool, aligner)

    @staticmethod
    def of_pair(models: Sequence[str], measure: str) -> "ScoreName":
        """The name of a score that scorers give together."""
        return ScoreName(" + ".join(models), measure)

    @property
    def models(self) -> list[str]:
        return self.model.split(" + ")

    @property
    def variant(self) -> str:
        """All of the name but the model."""
        pool, aligner = self.pool and f"/{self.pool}", self.aligner and f"@{self.aligner}"
        return f"{self.measure}{self.size}{pool}{aligner}"

    def __str__(self) -> str:
        return f"{self.model}:{self.variant}"


def recording_key(utterance: Utterance) -> str:
    """What is the same for all the utterances of one recording, and for no others."""
    return utterance.audio or utterance.recording or utterance.id


def with_words(utterance: Utterance, words: Sequence[Word]) -> Utterance:
    """An utterance with these words, and the confidence of the weakest."""
    known = [word.confidence for word in words if word.confidence is not None]
    return replace(utterance, words=tuple(words), confidence=min(known, default=None))


def scorers_of(utterances: Iterable[Utterance]) -> list[str]:
    """The scorers whose scores the words have, in the order of their first appearance."""
    names = dict.fromkeys(
        name for u in utterances for word in u.words or () for name in word.scores
    )
    return [name.model for name in map(ScoreName.parse, names) if name.variant == "posterior"]


def shift(word: Word, offset: Seconds) -> Word:
    if word.start is None or word.end is None:
        return word
    return replace(word, start=word.start + offset, end=word.end + offset)


def words_of(line: str) -> tuple[Word, ...]:
    return tuple(map(Word, _text.split(line)))
