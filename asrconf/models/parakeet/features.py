"""Parakeet's input: levelled and normalised log-mel features, with long silences left out."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrconf.models import loudness
from asrconf.models.mel import mel_power

# Silent frames that are kept on each side of sound, so that a pause stays a pause.
MARGIN_FRAMES = 2
LOG_GUARD = 2.0**-24  # as in training


def normalised_log(power: np.ndarray) -> np.ndarray:
    """Take logarithms, and give each bin a mean of 0 and a deviation of 1 over the clip."""
    mel = np.log(power + LOG_GUARD)
    return ((mel - mel.mean(0)) / (mel.std(0, ddof=1) + 1e-5)).astype(np.float32)


def audible_frames(power: np.ndarray) -> np.ndarray:
    """The indexes of the encoder frames that are worth encoding: sound, and a margin around it."""
    sound = loudness.is_sound(loudness.levels(power))
    near = sliding_window_view(np.pad(sound, MARGIN_FRAMES), 2 * MARGIN_FRAMES + 1).any(1)
    return np.flatnonzero(near) if sound.any() else np.arange(len(sound))


def extract(samples: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """The encoder's input, and the place in the clip of each frame that it will give."""
    power = mel_power(samples, bins)
    frames = audible_frames(power)
    kept = np.isin(np.arange(len(power)) // loudness.MEL_FRAMES, frames)
    return normalised_log(loudness.levelled(power)[kept]), frames
