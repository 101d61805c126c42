"""The records that every stage exchanges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from asrconf import text as _text

Seconds = float
Span = tuple[Seconds, Seconds]

# The key in `Word.scores` for the confidence that a transcript came with.
ENGINE_CONFIDENCE = "engine:confidence"
# The only score of a word for which the recording has no speech.
NO_SPEECH = "audio:no-speech"


@dataclass(frozen=True, slots=True)
class Word:
    """A word as the user spelled it. `confidence` is the probability that it is right."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: float | None = None
    flagged: bool = False
    scores: Mapping[str, float] = field(default_factory=dict)
    alternatives: tuple[str, ...] = ()


# Stands between joined utterances. It is not spoken, and shows where a speaker's name may stand.
LINE_BREAK = Word("\n")


@dataclass(frozen=True, slots=True)
class Utterance:
    """A span of a recording, and its words: `None` if nobody has transcribed it yet.

    `confidence` is that of its weakest word. Where `calibrated` is false,
    confidences rank words but are not probabilities.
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

    @property
    def text(self) -> str:
        return _text.join([word.text for word in self.words or ()])[0]


def number_ids(utterances: Sequence[Utterance], name: str) -> list[Utterance]:
    """Name the utterances of one recording: `talk`, or `talk-1`, `talk-2` and so on."""
    if len(utterances) == 1:
        return [replace(utterances[0], id=name)]
    return [replace(each, id=f"{name}-{number}") for number, each in enumerate(utterances, 1)]


def words_of(line: str) -> tuple[Word, ...]:
    return tuple(map(Word, _text.split(line)))
