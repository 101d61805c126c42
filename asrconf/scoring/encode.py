"""Encoding clips, and detecting their language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from asrconf.models import cache
from asrconf.models.base import Encoded, Model, Source
from asrconf.transcript import Seconds

# Whisper decodes a batch for little more than one clip, but holds 2 to 7 MB a second of it.
BATCH_SECONDS: Seconds = 60.0
# Whisper takes short, accented English for the speaker's own language.
ENGLISH_PRIOR = 20


@dataclass
class Clip:
    """What a model encodes at once: up to 28 s of a recording, or a sentence."""

    read: Callable[[], Source | None]  # None where nothing is said
    language: str | None
    cache: Path | None
    start: Seconds = 0.0
    end: Seconds = 0.0


EncoderOutputs = dict[Model, Encoded]
AnyClip = TypeVar("AnyClip", bound=Clip)


def batches(clips: Iterable[AnyClip]) -> Iterator[list[AnyClip]]:
    """Group clips, in order, into batches of about `BATCH_SECONDS`."""
    batch: list[AnyClip] = []
    for clip in clips:
        batch.append(clip)
        if sum(held.end - held.start + 1 for held in batch) >= BATCH_SECONDS:
            yield batch
            batch = []
    if batch:
        yield batch


def encode_batch(
    models: Sequence[Model], batch: Sequence[Clip], generate: bool = True
) -> list[EncoderOutputs]:
    """Encode each clip with every model that supports its language. Silent clips are skipped."""
    audible = {i: source for i, clip in enumerate(batch) if (source := clip.read()) is not None}

    def encode(model: Model, indexes: list[int]) -> dict[int, Encoded]:
        clips, folders = [audible[i] for i in indexes], [batch[i].cache for i in indexes]
        return dict(zip(indexes, cache.encode(model, clips, folders), strict=True))

    unknown = [index for index in audible if not batch[index].language]
    early = {model: encode(model, unknown) for model in _detectors(models)}
    for index in unknown:
        batch[index].language = _likeliest(m.detect_language(early[m][index]) for m in early)
    outputs: list[EncoderOutputs] = [{} for _ in batch]
    for model in models:
        done = early.get(model, {})
        known = {i: code for i in audible if (code := batch[i].language) and supports(model, code)}
        done |= encode(model, [index for index in known if index not in done])
        for index, language in known.items():
            outputs[index][model] = replace(done[index], language=language)
        if generate:
            cache.decode(model, [outputs[index][model] for index in known])
    return outputs


def supports(model: Model, language: str) -> bool:
    return model.languages is None or language in model.languages


def detect_language(models: Sequence[Model], clips: Sequence[Clip]) -> str:
    """Detect one language for a recording, from three clips spread over it."""
    spread = dict.fromkeys(len(clips) * eighth // 8 for eighth in (4, 2, 6, 1, 3, 5, 7, 0))
    audible = [samples for index in spread if (samples := clips[index].read()) is not None]
    return _likeliest(
        model.detect_language(cache.encode(model, [samples], [clips[0].cache])[0])
        for model in _detectors(models)
        for samples in audible[:3]
    )


def _detectors(models: Sequence[Model]) -> list[Model]:
    return [model for model in models if len(model.languages or ()) > 1][:1]


def _likeliest(votes: Iterable[dict[str, float]]) -> str:
    totals = {"en": 0.0}
    for vote in votes:
        for language, probability in vote.items():
            prior = ENGLISH_PRIOR if language == "en" else 1
            totals[language] = totals.get(language, 0.0) + prior * probability
    return max(totals, key=lambda language: totals[language])
