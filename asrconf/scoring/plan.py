"""A plan splits one item into segments, and merges their results again."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from asrconf.models.base import Model
from asrconf.scoring import encode
from asrconf.transcript import Utterance, Word, shift


@dataclass
class Segment(encode.Clip):
    """A clip with each hypothesis's words in it, and what was measured for them."""

    # For each hypothesis, its words in this clip by their index in the whole.
    word_indexes: list[dict[int, str]] = field(default_factory=list)
    transcribe: bool = False  # whether some transcript has yet to be made
    decoded: dict[Model, tuple[Word, ...]] = field(default_factory=dict)
    measured: list[Any] = field(default_factory=list)

    @property
    def transcript(self) -> tuple[Word, ...]:
        """The first model's own transcript."""
        return next(iter(self.decoded.values()), ())

    def spoken_forms(self, words: Sequence[Word]) -> list[str]:
        """Each word as scorers are given it."""
        return [word.text for word in words]

    def keep_transcripts(self, decoded: encode.EncoderOutputs) -> None:
        """Keep each model's own transcript."""
        self.decoded = {model: encoded.decoded for model, encoded in decoded.items()}


class Plan(ABC):
    """The segments of one source, for one or more hypotheses: transcripts or translations."""

    hypotheses: Sequence[Utterance]
    segments: Sequence[Segment]
    done = 0.0  # the share of the work that went into planning

    @abstractmethod
    def scored(self, hypothesis: int) -> Utterance:
        """The hypothesis of this index, with its scores."""

    def transcribed(self, hypothesis: int) -> Utterance:
        """The hypothesis of this index, with the first model's words in place of its own."""
        words = tuple(
            shift(w, segment.start) for segment in self.segments for w in segment.transcript
        )
        utterance = replace(
            self.hypotheses[hypothesis], words=words, language=self.segments[0].language
        )
        unrated = replace(utterance, confidence=None, calibrated=None, expected_errors=None)
        return replace(unrated, corrections=(), changes=())

    def close(self) -> None:  # noqa: B027
        """Drop what the segments kept on disk."""
