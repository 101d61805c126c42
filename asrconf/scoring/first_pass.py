"""The first pass over a long recording, whose transcript shows where the given words are."""

from collections.abc import Iterator, Sequence

from asrconf.models.base import Model
from asrconf.parallel import parallel_map
from asrconf.scoring import encode
from asrconf.scoring.encode import AnyClip
from asrconf.transcript import Word


def transcribe(
    model: Model, segments: Sequence[AnyClip]
) -> Iterator[tuple[AnyClip, tuple[Word, ...]]]:
    """Transcribe each segment with one model, in no set order."""

    def work(batch: Sequence[AnyClip]) -> list[tuple[AnyClip, tuple[Word, ...]]]:
        pairs = zip(batch, encode.encode_batch([model], batch), strict=True)
        return [(segment, found[model].decoded if found else ()) for segment, found in pairs]

    # A batch is decoded until its last segment ends, so those of like length go together.
    longest_first = sorted(segments, key=lambda segment: segment.start - segment.end)
    for found in parallel_map(work, encode.batches(longest_first)):
        yield from found
