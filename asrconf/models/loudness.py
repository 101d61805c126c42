"""How loud a clip is from moment to moment, which of it is silence, and how to level it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asrconf.io.audio import RATE
from asrconf.models.mel import HOP, mel_power

# Silence is judged in frames of this many mel frames, which is one frame of Parakeet's encoder.
MEL_FRAMES = 8
FRAME_SECONDS = MEL_FRAMES * HOP / RATE
BINS = 80
LEAST_POWER = 1e-13  # below the quietest sound that 16 bits can hold
# A frame is silent if it lies this near to the noise floor, and this far below the loudest.
ABOVE_FLOOR_DECIBELS, BELOW_PEAK_DECIBELS = 6, 15
# If no frame lies this far above the floor, the whole clip is silence or steady noise.
STEADY_DECIBELS = 3
# A shorter clip may be one steady vowel.
FEWEST_STEADY_FRAMES = 6
# Levelling raises each stretch to within this of the loudest, but by no more than the limit.
HEADROOM_DECIBELS, MOST_GAIN_DECIBELS = 10, 30
# In mel frames: a stretch is longer than a syllable, and the gain changes over a shorter time.
STRETCH, FADE = 81, 21


def levels(power: np.ndarray) -> np.ndarray:
    """[frames, 2]: decibels in the lower bins, where vowels show, and the upper, for fricatives."""
    halves = np.array_split(10 * np.log10(power + LEAST_POWER), 2, axis=1)
    by_mel_frame = np.stack([half.mean(1) for half in halves], axis=1)
    return np.maximum.reduceat(by_mel_frame, np.arange(0, len(power), MEL_FRAMES))


def levels_of(samples: np.ndarray) -> np.ndarray:
    """The `levels` of some audio."""
    return levels(mel_power(samples, BINS))


def is_sound(levels: np.ndarray) -> np.ndarray:
    """For each frame of some `levels`, whether it holds more than silence or steady noise."""
    floor, peak = np.percentile(levels, 10, axis=0), levels.max(0)
    if len(levels) < FEWEST_STEADY_FRAMES:
        floor = np.full(2, 10 * np.log10(LEAST_POWER))
    # A half of the spectrum that never changes, as above a telephone's band, tells nothing.
    varies = levels[1:-1].max(0, initial=-np.inf) - floor >= STEADY_DECIBELS
    least = np.minimum(floor + ABOVE_FLOOR_DECIBELS, peak - BELOW_PEAK_DECIBELS)
    return ((levels >= least) & varies).any(1)


def is_silent(samples: np.ndarray) -> bool:
    """Whether a clip holds no sound at all. Whisper would make up words for it."""
    return not is_sound(levels_of(samples)).any()


def levelled(power: np.ndarray) -> np.ndarray:
    """Raise the quiet stretches of a mel spectrogram, so that a quiet speaker is heard too."""
    decibels = 10 * np.log10(_windows(power.sum(1), 5).mean(1) + LEAST_POWER)
    loud = _windows(decibels, STRETCH).max(1)
    gain = (loud.max() - HEADROOM_DECIBELS - loud).clip(0, MOST_GAIN_DECIBELS)
    return power * 10 ** (_windows(gain, FADE).mean(1, keepdims=True) / 10)


def _windows(values: np.ndarray, width: int) -> np.ndarray:
    """[values, width]: each value with those on both sides of it."""
    return sliding_window_view(np.pad(values, width // 2, "edge"), width)
