"""The page's audio, as MP3, which every browser plays, and as peaks for its waveform."""

import io
import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import av
import numpy as np

from asrconf.errors import InputError
from asrconf.io.audio import RATE, Recording
from asrconf.io.files import NoTemporarySpaceError
from asrconf.transcript import Gap, Seconds, Utterance, Word

BITS_PER_SECOND = 32_000
MARGIN: Seconds = 4.0
BLOCK: Seconds = 30.0
PEAKS_PER_SECOND = 50  # as in scripts/view/waveform.js

log = logging.getLogger(__name__)


@dataclass
class Track:
    audio: str
    channel: str | None
    start: Seconds
    end: Seconds


@dataclass(frozen=True)
class Sound:
    mp3: bytes
    peaks: bytes  # the square root of each stretch's highest amplitude, from 0 to 255


def plan(utterances: Sequence[Utterance]) -> tuple[list[Track], list[int | None]]:
    """One track for each channel of each recording, and the number of each utterance's."""
    tracks: list[Track] = []
    numbers: dict[tuple[str | None, str | None], int] = {}
    for each in (each for each in utterances if each.audio):
        if (each.audio, each.channel) not in numbers:
            numbers[each.audio, each.channel] = len(tracks)
            tracks.append(Track(each.audio or "", each.channel, math.inf, 0.0))
        track = tracks[numbers[each.audio, each.channel]]
        parts: list[Word | Gap] = [*(each.words or ()), *each.gaps]
        starts = [each.start or 0.0, *(part.start for part in parts if part.start is not None)]
        ends = [each.end or math.inf, *(part.end or 0.0 for part in parts)]
        track.start = max(min(track.start, min(starts) - MARGIN), 0.0)
        track.end = max(track.end, max(ends) + MARGIN)
    if utterances and not tracks:
        log.warning("the page has no sound, since the transcript names no audio; use --audio")
    return tracks, [numbers.get((each.audio, each.channel)) for each in utterances]


def encode(tracks: Sequence[Track], allow_commands: bool) -> Iterator[tuple[int, Sound]]:
    for number, track in enumerate(tracks):
        try:
            yield number, _sound(Recording(track.audio, allow_commands), track)
        except NoTemporarySpaceError:
            raise
        except InputError as error:
            log.warning("%s; the page cannot play it, unless convert --audio names it", error)


def _sound(recording: Recording, track: Track) -> Sound:
    start, end = recording.clamp(track.start, min(track.end, recording.seconds))
    channel, file, peaks = recording.channel(track.channel), io.BytesIO(), bytearray()
    with av.open(file, "w", format="mp3") as container:
        # A constant rate lets a browser seek exactly.
        stream = container.add_stream("mp3", RATE, {"compression_level": "7"}, layout="mono")
        stream.codec_context.bit_rate = BITS_PER_SECOND
        while end - start > 1 / RATE:
            samples = recording.read(start, start := min(start + BLOCK, end), channel).clip(-1, 1)
            peaks += _peaks(samples)
            frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            frame.sample_rate = RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return Sound(file.getvalue(), bytes(peaks))


def _peaks(samples: np.ndarray) -> bytes:
    starts = np.arange(0, len(samples), RATE // PEAKS_PER_SECOND)
    return (255 * np.sqrt(np.maximum.reduceat(abs(samples), starts))).astype(np.uint8).tobytes()
