"""Hearing a recording's channels apart, where each party to a call has one."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrconf.io.audio import RATE, Recording
from asrconf.transcript import Seconds, Span

FRAME: Seconds = 0.1
WIDTH = round(FRAME * RATE)
BLOCK_FRAMES = 600
# More channels than this are a film's surround sound, in which the dialogue is mixed.
MOST_CHANNELS = 4
# A channel holds speech if its loudest frames lie this far above its quietest.
SPEECH_DECIBELS = 12
# A frame is loud within this of its channel's loudest, and leads by this over the other channels.
LOUD_DECIBELS, LEAD_DECIBELS = 20, 8
# Channels differ if one of them leads in this share of the loud frames, and each in a few.
LED_SHARE, FEWEST_LED_FRAMES = 0.3, 3
# Sound is a channel's own if it lies this far above what usually leaks in from another.
OWN_DECIBELS = 6
MARGIN_FRAMES = 2


@dataclass(frozen=True)
class Track:
    """One channel of a recording, or the mix of all."""

    recording: Recording
    channel: int | None = None
    start: Seconds = 0.0
    # For each frame from `start` on, 0 where only another channel's speaker leaks in, and else 1.
    gains: np.ndarray | None = None

    def read(self, start: Seconds, end: Seconds) -> np.ndarray:
        samples = self.recording.read(start, end, self.channel)
        if self.gains is None:
            return samples
        frames = (start - self.start + np.arange(len(samples)) / RATE) / FRAME - 0.5
        return samples * np.interp(frames, range(len(self.gains)), self.gains).astype(np.float32)


def tracks(recording: Recording, span: Span, name: str | None) -> list[Track]:
    """What to listen to: the channel of this name, each channel if they differ, or their mix."""
    named = recording.channel(name)
    if not 1 < recording.channels <= MOST_CHANNELS or span[1] - span[0] < 1:
        return [Track(recording, named)]
    levels = np.stack([_levels(recording, span, each) for each in range(recording.channels)])
    peaks = np.percentile(levels, 99, axis=1, keepdims=True)
    holds_speech = peaks[:, 0] - np.percentile(levels, 5, axis=1) >= SPEECH_DECIBELS
    # Each channel is measured against its own peak, since one party may be much quieter.
    relative = np.where(holds_speech[:, None], levels - peaks, -np.inf)
    ranked = np.sort(relative, axis=0)
    is_loud = ranked[-1] > -LOUD_DECIBELS
    leads = (relative == ranked[-1]) & is_loud & (ranked[-1] >= ranked[-2] + LEAD_DECIBELS)
    leaders = np.flatnonzero(leads.sum(1) >= FEWEST_LED_FRAMES).tolist()
    if len(leaders) < 2 or leads.sum() < LED_SHARE * is_loud.sum():
        return [Track(recording, named)]
    return [
        Track(recording, channel, span[0], _gains(levels, leads, channel, leaders))
        for channel in (leaders if named is None else [named])
    ]


def _levels(recording: Recording, span: Span, channel: int) -> np.ndarray:
    """A channel's decibels by frame."""
    blocks = []
    for start in np.arange(*span, BLOCK_FRAMES * FRAME):
        samples = recording.read(start, min(start + BLOCK_FRAMES * FRAME, span[1]), channel)
        frames = samples[: len(samples) // WIDTH * WIDTH].reshape(-1, WIDTH)
        blocks.append(frames.var(1))
    return 10 * np.log10(np.concatenate(blocks) + 1e-12)


def _gains(levels: np.ndarray, leads: np.ndarray, channel: int, leaders: list[int]) -> np.ndarray:
    """Mute what leaks in from other channels, which levelling would raise to be heard twice."""
    is_own = np.ones(levels.shape[1], bool)
    for other in (each for each in leaders if each != channel):
        leak = np.median((levels[channel] - levels[other])[leads[other]])
        # A room goes on sounding for a moment after a word.
        sounding = _near(levels[other], 1).max(1)
        is_own &= levels[channel] > sounding + leak + OWN_DECIBELS
    return _near(is_own, MARGIN_FRAMES).max(1).astype(np.float32)


def _near(values: np.ndarray, reach: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
