"""Mel spectrograms."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrconf.io.audio import RATE

HOP, WINDOW, FFT = 160, 400, 512
PREEMPHASIS = 0.97
# Slaney's scale is linear up to this point, and logarithmic above it.
BEND_HERTZ, BEND_MELS = 1000, 15
LOG_STEP = np.log(6.4) / 27


def mel_power(samples: np.ndarray, bins: int) -> np.ndarray:
    """[mel frames, bins]: the power in each bin, as NeMo and transformers compute it."""
    emphasised = np.append(samples[:1], samples[1:] - np.float32(PREEMPHASIS) * samples[:-1])
    # Normalising takes two frames.
    padded = np.pad(emphasised, (FFT // 2, FFT // 2 + max(0, 2 * HOP - len(samples))))
    window = np.pad(np.hanning(WINDOW), (FFT - WINDOW) // 2)
    power = np.abs(np.fft.rfft(sliding_window_view(padded, FFT)[::HOP][:-1] * window)) ** 2
    return power @ mel_filters(FFT, bins).T


@functools.cache
def mel_filters(fft_size: int, bins: int) -> np.ndarray:
    """[bins, fft_size // 2 + 1]: triangles of equal area on Slaney's scale, as in librosa."""
    top = BEND_MELS + np.log(RATE / 2 / BEND_HERTZ) / LOG_STEP
    mels = np.linspace(0, top, bins + 2)[:, None]
    linear, logarithmic = mels / BEND_MELS, np.exp(LOG_STEP * (mels - BEND_MELS))
    edges = BEND_HERTZ * np.where(mels < BEND_MELS, linear, logarithmic)
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(fft_size, 1 / RATE)
    slopes = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle))
    return slopes.clip(0) * 2 / (high - low)
