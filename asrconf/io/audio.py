"""Decoding any recording to 16 kHz samples."""

import contextlib
import logging
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import av
import numpy as np

from asrconf.errors import InputError, first_line
from asrconf.io.files import temporary_space
from asrconf.transcript import Seconds, audio_track, channel_index, is_command

RATE = 16_000
# A span may overshoot its recording by this much, as rounded times do.
OVERSHOOT: Seconds = 0.5
# Timestamps jitter by less than this. A longer hole in them is time that passed in silence.
JITTER: Seconds = 0.05
# Broadcast streams restart their clocks, and a damaged timestamp can be anything.
MOST_SILENCE: Seconds = 3600.0
IN_MEMORY_BYTES = 4 << 20
# Formats that are a bare run of frames, and so need not state their length.
BARE_STREAMS = ("aac", "ac3", "amr", "dts", "eac3", "mp3")
# Tags are often not UTF-8. PyAV 19 takes them unasked, and no longer has this argument.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"}
if int(av.__version__.partition(".")[0]) >= 19:
    ANY_TAGS = {}

log = logging.getLogger(__name__)


class Recording:
    """A decoded recording. A long one waits in a temporary file, so memory stays flat."""

    def __init__(self, path: str | Path, allow_commands: bool = False) -> None:
        """Decode a file, or the output of a shell command that ends in `|`, as in Kaldi.

        Of several audio tracks it takes the default one, unless the name ends in `#track=N`.
        """
        self.path = str(path)
        self._store = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        self._channels = 1
        self._length = 0
        for block in _decode(self.path, allow_commands):
            with temporary_space():
                self._store.write(block.tobytes())
                self._store.flush()
            self._channels = block.shape[1]
            self._length += len(block)
        if not self._length:
            raise InputError(f"{path}: holds no audio samples")

    def __del__(self) -> None:
        with contextlib.suppress(OSError):  # on a full disk, the last write fails again
            self._store.close()

    @property
    def seconds(self) -> Seconds:
        return self._length / RATE

    @property
    def channels(self) -> int:
        return self._channels

    def clamp(self, start: Seconds | None, end: Seconds | None) -> tuple[Seconds, Seconds]:
        """The part of a span that the recording holds."""
        start, end = max(start or 0.0, 0.0), self.seconds if end is None else end
        span = f"the span {start:g} to {end:g} s"
        if start >= min(end, self.seconds):
            raise InputError(f"{self.path}: {span} holds none of its {self.seconds:.2f} s of audio")
        if end > self.seconds + OVERSHOOT:
            log.warning("%s: %s is cut at the audio's end, %.2f s", self.path, span, self.seconds)
        return start, min(end, self.seconds)

    def read(self, start: Seconds, end: Seconds, channel: int | None = None) -> np.ndarray:
        """Mono float32 samples, of one channel or of all."""
        first, last = round(start * RATE), round(end * RATE)
        width = 4 * self._channels
        with self._lock:
            self._store.seek(first * width)
            data = self._store.read((last - first) * width)
        samples = np.frombuffer(data, np.float32).reshape(-1, self._channels)
        if channel is None and self._channels > 1:
            return _mix(samples)
        return samples[:, channel or 0].copy()

    def channel(self, name: str | None) -> int | None:
        """The index of channel "A" or "1", "B" or "2", and so on. None stands for all."""
        if not name:
            return None
        if 0 <= (index := channel_index(name)) < self._channels:
            return index
        log.warning("%s: has no channel %s; using all that it has", self.path, name)
        return None


@dataclass(frozen=True)
class AudioInfo:
    """What a manifest says of an audio file."""

    seconds: Seconds
    rate: int
    channels: int


def describe(path: str) -> AudioInfo:
    """A file's length, own sampling rate and channels."""
    try:
        with _open_track(path, allow_commands=False) as (_, stream):
            rate, channels = stream.codec_context.sample_rate, stream.codec_context.channels
            if stream.container.format.name in ("wav", "flac") and stream.duration:
                return AudioInfo(float(stream.duration * stream.time_base), rate, channels)
    except (av.FFmpegError, OSError, ValueError) as error:
        raise InputError(f"{path}: not readable as audio ({first_line(error)})") from None
    # Other formats' headers only estimate the length.
    return AudioInfo(sum(map(len, _decode(path, allow_commands=False))) / RATE, rate, channels)


def probe(path: Path | str) -> None:
    """Refuse a file that is not audio, without decoding all of it."""
    next(_decode(str(path), allow_commands=False), None)


def _mix(channels: np.ndarray) -> np.ndarray:
    """Average the channels, turning over any that would cancel the loudest."""
    products = channels.T @ channels
    energy = products.diagonal()
    loudest = energy.argmax()
    opposed = products[loudest] < -0.5 * np.sqrt(energy * energy[loudest])
    return channels @ (np.where(opposed, -1, 1) / len(energy)).astype(np.float32)


@contextlib.contextmanager
def _open(path: str, allow_commands: bool) -> Iterator[IO[bytes]]:
    if not is_command(path):
        if not os.path.isfile(path):
            raise InputError(f"{path}: no such audio file")
        if not os.path.getsize(path):
            raise InputError(f"{path}: the file is empty")
        with open(path, "rb") as file:
            yield file
    elif not allow_commands:
        raise InputError(f"{path}: is a command; --allow-commands runs it")
    else:
        with tempfile.TemporaryFile() as output:
            if status := subprocess.call(path[:-1], shell=True, stdout=output):
                raise InputError(f"{path}: the command failed with status {status}")
            output.seek(0)
            yield output


@contextlib.contextmanager
def _open_track(name: str, allow_commands: bool) -> Iterator[tuple[IO[bytes], Any]]:
    """The open file, and its chosen or default audio stream."""
    path, track = audio_track(name)
    # A playlist could name other files or URLs, so FFmpeg gets this file and no protocol.
    with (
        _open(path, allow_commands) as file,
        av.open(file, "r", options={"protocol_whitelist": "none"}, **ANY_TAGS) as container,
    ):
        if not (streams := container.streams.audio):
            raise InputError(f"{path}: has no audio track")
        if track is not None and not 1 <= track <= len(streams):
            raise InputError(f"{path}: has no audio track {track}; it has {len(streams)}")
        defaults = (each for each in streams if each.disposition & av.stream.Disposition.default)
        stream = streams[track - 1] if track else next(defaults, streams[0])
        if stream.codec_context is None:
            raise InputError(f"{path}: its audio is in a codec that cannot be decoded")
        yield file, stream


def _decode(path: str, allow_commands: bool) -> Iterator[np.ndarray]:
    """Blocks of [samples, channels]."""
    length, not_finite = 0, False
    damaged: list[Seconds] = []
    try:
        with _open_track(path, allow_commands) as (file, stream):
            promised = _stated_seconds(stream)
            for block in _resample(_frames(stream, damaged)):
                length += len(block)
                not_finite |= not np.isfinite(block).all()
                yield np.nan_to_num(block, nan=0.0, posinf=0.0, neginf=0.0)
            if _wav_is_cut_off(file):
                promised = float("inf")
    except (av.FFmpegError, OSError, ValueError) as error:
        if not length:
            raise InputError(f"{path}: not readable as audio ({first_line(error)})") from None
        promised = float("inf")
    if damaged and not length:
        raise InputError(f"{path}: not readable as audio (none of it can be decoded)")
    if promised > 1.05 * length / RATE + 1:
        log.warning("%s: damaged or cut off; using its first %.1f s", path, length / RATE)
    elif damaged:
        log.warning(
            "%s: damaged, first at %.1f s; what is lost counts as silence", path, damaged[0]
        )
    if not_finite:
        log.warning("%s: has samples that are NaN or infinite; they count as silence", path)


def _stated_seconds(stream: Any) -> Seconds:
    """The length that a file states, or 0 if FFmpeg only guessed it from a bit rate."""
    seconds = float((stream.duration or 0) * (stream.time_base or 0))
    # A guess divides the file's size by the first frames' bit rate, so it never exceeds the file.
    fits_in_file = seconds * (stream.codec_context.bit_rate or 0) / 8 < 1.01 * stream.container.size
    return 0.0 if stream.container.format.name in BARE_STREAMS and fits_in_file else seconds


def _frames(stream: Any, damaged: list[Seconds]) -> Iterator[tuple[Seconds, av.AudioFrame]]:
    """Each frame, after the silence that puts it at its time in a player.

    The times of packets that cannot be decoded are added to `damaged`.
    """
    origin = (stream.container.start_time or 0) / av.time_base
    now, allowance, tolerance = 0.0, MOST_SILENCE, JITTER
    for packet in stream.container.demux(stream):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            frames, tolerance = [], 0.002
            damaged.append(now)
        origin -= _uncounted(packet, stream) if damaged else 0.0
        for frame in frames:
            hole = 0.0 if frame.time is None else frame.time - origin - now
            if hole > allowance or hole < -JITTER:
                origin, hole = origin + hole, 0.0
            silence = hole if hole > tolerance else 0.0
            yield silence, frame
            now += silence + frame.samples / frame.sample_rate
            allowance, tolerance = allowance - silence, JITTER


def _uncounted(packet: Any, stream: Any) -> Seconds:
    """The time in a packet's junk, which the timestamps of a bare MP3 file leave out."""
    # FFmpeg puts the bytes that it skips in front of the next whole frame.
    bit_rate = stream.codec_context.bit_rate
    if stream.container.format.name != "mp3" or not (bit_rate and packet.duration):
        return 0.0
    content, seconds = bytes(packet), float(packet.duration * packet.time_base)
    if content[:1] == b"\xff" or b"ID3" in content:  # a whole frame, or the tag of a joined file
        return 0.0
    return max(round(8 * len(content) / bit_rate / seconds) - 1, 0) * seconds


def _wav_is_cut_off(file: IO[bytes]) -> bool:
    """Whether a WAV file is shorter than its header says."""
    # FFmpeg takes a short WAV file's length from its size, and so does not notice.
    size = os.fstat(file.fileno()).st_size
    file.seek(0)
    head = file.read(8)
    # A WAV file written to a pipe claims 2 GB or more, for want of its length.
    return head[:4] == b"RIFF" and 1.01 * size + 100 < int.from_bytes(head[4:], "little") < 2e9


def _resample(frames: Iterator[tuple[Seconds, av.AudioFrame]]) -> Iterator[np.ndarray]:
    resampler, layout, shape = None, None, None
    for silence, frame in frames:
        # Joined files change rate or layout midway, which a resampler cannot follow.
        if shape != (shape := (frame.format.name, frame.layout.name, frame.sample_rate)) or silence:
            if resampler:
                yield from _blocks(resampler.resample(None))
            layout = layout or frame.layout
            resampler = av.AudioResampler("flt", layout, RATE, frame_size=RATE)
            for left in range(round(silence * RATE), 0, -RATE):
                yield np.zeros((min(left, RATE), layout.nb_channels), np.float32)
        assert resampler
        frame.pts = None
        yield from _blocks(resampler.resample(frame))
    if resampler:
        yield from _blocks(resampler.resample(None))


def _blocks(frames: list[av.AudioFrame]) -> Iterator[np.ndarray]:
    return (frame.to_ndarray().reshape(frame.samples, -1) for frame in frames)
