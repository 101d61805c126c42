"""The interface of every model family, and the trace of a forced pass.

Everything that crosses it is a NumPy array, whatever runtime a family uses inside.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from asrconf.io.audio import RATE
from asrconf.models import hub
from asrconf.text.aligning import Match, match
from asrconf.text.edits import Difference, differences
from asrconf.text.normalising import Reading, flatten, normalise
from asrconf.transcript import Seconds, Span, Word

# The length of a frame in `Encoded.frames`.
FRAME_SECONDS: Seconds = 0.08
# The length of audio that `Model.detect_overlap` takes.
OVERLAP_WINDOW: Seconds = 10.0


class Sentence(NamedTuple):
    words: tuple[str, ...]
    language: str  # to translate it into


Source = np.ndarray | Sentence  # the array is at most 30 s of 16 kHz audio
AnySource = TypeVar("AnySource", bound=Source)
Given = TypeVar("Given")
Result = TypeVar("Result")


@dataclass
class Encoded:
    """One model's encoder output for a clip or a sentence."""

    states: np.ndarray  # [frames, width]
    seconds: Seconds = 0.0
    language: str = "en"
    decoded: tuple[Word, ...] = ()  # the model's own transcript, once generated
    sentence: Sentence | None = None  # for a translation, whose frames are tokens
    frames: np.ndarray | None = None  # each state's frame in the clip, if silence was skipped
    stored: Path | None = None  # its file in a cache
    memo: Any = field(default=None, repr=False)  # work that a family shares between passes
    distances: dict[object, np.ndarray] = field(default_factory=dict, repr=False)  # and a measure

    @classmethod
    def of(cls, source: Source, states: np.ndarray) -> "Encoded":
        if isinstance(source, Sentence):
            return cls(states, sentence=source)
        return cls(states, len(source) / RATE)

    @property
    def decoded_texts(self) -> list[str]:
        return [word.text for word in self.decoded]

    def spoken(self, words: Sequence[str]) -> list[Reading]:
        """Each word's spoken tokens, in the reading nearest to the model's own transcript."""
        decoded, _ = flatten(normalise(self.decoded_texts, self.language))
        return normalise(words, self.language, decoded, lenient=True)

    def match(self, words: Sequence[str]) -> list[Match]:
        """Align the words with the model's own transcript."""
        return match(words, self.decoded_texts, self.language)


@dataclass
class Trace:
    """Words forced through a model. A row is a token, or for wav2vec2 a frame of its path."""

    words: Sequence[str]
    spans: Sequence[Span | None]  # each word's place in the clip, if the model could spell it
    ids: np.ndarray  # [rows]
    owners: np.ndarray  # [rows]: the index of the row's word, or -1 for punctuation and silence
    states: np.ndarray  # [rows, width]
    head: Callable[[np.ndarray], np.ndarray]  # states to log-probabilities, [rows, vocabulary]
    encoded: Encoded
    source: np.ndarray  # [frames, width]: the encoder's states over the clip, without padding
    decode: Callable[[np.ndarray], np.ndarray]  # `states` again, from another `source`
    # For a translation: the frames of each source word, and each row's attention to the frames.
    source_rows: Sequence[Sequence[int]] = ()
    attention: np.ndarray | None = None
    # For a model with blanks: the log-probability that those before each row lose to the best path.
    blank_regret: np.ndarray | None = None
    memo: Any = field(default=None, repr=False)  # what its family needs to score alternatives

    @cached_property
    def log_probs(self) -> np.ndarray:
        return self.head(self.states)

    @cached_property
    def spoken(self) -> list[Reading]:
        return self.encoded.spoken(self.words)

    @cached_property
    def matches(self) -> list[Match]:
        return self.encoded.match(self.words)

    @cached_property
    def differences(self) -> list[Difference | None]:
        return differences(self.words, self.encoded.decoded_texts, self.encoded.language)

    @cached_property
    def rows(self) -> list[list[int]]:
        """The rows of each word."""
        rows: list[list[int]] = [[] for _ in self.words]
        for row, owner in enumerate(self.owners.tolist()):
            if owner >= 0:
                rows[owner].append(row)
        return rows


class Model(ABC, Generic[AnySource]):
    """A recogniser or a translator. Models exchange words, never tokens."""

    # The languages that the model knows, or None if it does not say.
    languages: frozenset[str] | None = None
    # Whether its source is a sentence, and then in which language if it says.
    translates = False
    source_language: str | None = None
    # Whether to pad each clip to the length the model was trained on, if it has one.
    full_window = False
    # CTC's share in a joint search, for a model that has one.
    ctc_weight: float | None = None
    # Whether it writes frame by frame, so that its times are exact and it seldom skips speech.
    frame_synchronous = False
    # Speech that it leaves out of its own transcript still scores above this when it is forced.
    skipped_posterior = -2.0
    # The weight of its log-odds beside another model's. Below 1 for one that is too sure.
    log_odds_weight = 1.0
    # Whether a word that it writes is worth offering even if the lexicon lacks it.
    spells_names = False
    # Whether it writes down repeats and false starts.
    writes_verbatim = False
    # Whether its own transcript is good enough to take corrections from.
    proposes_corrections = False
    # The measures that it gets beside those of every model, from `measures.FURTHER_MEASURES`.
    further_measures: tuple[str, ...] = ()
    # Whether it hears a conversation better in segments that span several turns.
    takes_long_segments = False
    # If it has one, a function from audio to each frame's probability that two people talk at once.
    detect_overlap: Callable[[np.ndarray], np.ndarray] | None = None
    # Whether its linear layers run in int8.
    quantised = False

    def __init__(self, name: str, folder: Path, device: str, float32: bool) -> None:
        """`device` is as for `--device`. With `float32` it keeps its full precision."""
        self.name = name
        self.folder = folder

    @classmethod  # noqa: B027  # most families have nothing to check
    def check_download(cls, folder: Path) -> None:
        """Refuse a model by its settings, before its weights are downloaded."""

    @property
    def weight_files(self) -> list[Path]:
        return hub.weight_files(self.folder)

    @property
    def decoding(self) -> object:
        """The settings, other than weights, that change the model's output."""
        return (self.full_window, "int8") if self.quantised else self.full_window

    @abstractmethod
    def encode_batch(self, sources: Sequence[AnySource], /) -> list[Encoded]:
        """Run the encoder. A source's states do not depend on the others in its batch."""

    def encode(self, source: AnySource, /) -> Encoded:
        return self.encode_batch([source])[0]

    def within_memory(
        self, function: Callable[[Sequence[Given]], list[Result]], batch: Sequence[Given]
    ) -> list[Result]:
        """Call one of the model's batched methods, in parts if its device lacks the memory."""
        return function(batch) if batch else []

    @abstractmethod
    def generate(self, batch: Sequence[Encoded]) -> list[tuple[Word, ...]]:
        """The model's transcript of each clip, with its own word confidence."""

    @abstractmethod
    def force(self, encoded: Encoded, words: Sequence[str]) -> Trace:
        """Pass the given words through the model. An empty string is a word to skip."""

    def force_batch(self, batch: Sequence[tuple[Encoded, Sequence[str]]]) -> list[Trace]:
        """The same traces as `force` gives, from one pass if the family can."""
        return [self.force(encoded, words) for encoded, words in batch]

    def propose_alternatives(self, trace: Trace) -> list[list[str]]:
        """For each word, others that the model could have written there."""
        return [[match.spelling] for match in trace.matches]

    @abstractmethod
    def log_odds(self, trace: Trace, word: int, alternatives: Sequence[str]) -> list[float]:
        """The log-odds of each alternative against the word. An empty one deletes the word."""

    def check_length(self, source: AnySource, texts: Sequence[Sequence[str]]) -> None:  # noqa: B027
        """Refuse what the model has no room for. Audio is cut to fit instead."""

    def detect_language(self, encoded: Encoded) -> dict[str, float]:
        """The probability of each language, for a model that can tell."""
        return {}
