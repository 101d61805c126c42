"""A synthetic telephone line: speech in the band of 300 to 3,400 Hz, with white noise."""

import io
import wave
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import numpy as np

from asrconf.errors import InputError, extra
from asrconf.io.audio import RATE, Recording
from asrconf.io.files import write_whole
from asrconf.transcript import Utterance

BAND_HZ = (300, 3400)
# Removing the other frequencies outright triples a small model's WER before any noise is added.
STOP_BAND_DB = -35
WINDOW = 1024
# The key in `Utterance.extras` for what was done to its audio.
DEGRADATION = "degradation"


def transmit(samples: np.ndarray, snr: float, random: np.random.Generator) -> np.ndarray:
    """Send 16 kHz samples down the line. `snr` is in dB, within the band, over the whole clip."""
    speech, noise = _band_pass(samples), _band_pass(random.standard_normal(len(samples)))
    return speech + noise * np.sqrt(np.mean(speech**2) / np.mean(noise**2)) * 10 ** (-snr / 20)


def _band_pass(samples: np.ndarray) -> np.ndarray:
    with extra("research"):  # slow to import
        import librosa
    hertz = librosa.fft_frequencies(sr=RATE, n_fft=WINDOW)
    is_passed = (BAND_HZ[0] <= hertz) & (hertz <= BAND_HZ[1])
    gains = np.where(is_passed, 1, 10 ** (STOP_BAND_DB / 20))
    return librosa.istft(librosa.stft(samples, n_fft=WINDOW) * gains[:, None], length=len(samples))


def degrade(
    utterances: Iterable[Utterance], folder: Path, snr: float, seed: int = 0
) -> Iterator[Utterance]:
    """Write each clip as the line delivers it, and yield it under its id with `-telephone` added.

    A clip's noise depends on the seed and its id alone, so it is the same in any listing.
    """
    facts = {"kind": "synthetic telephone line", "band_hz": BAND_HZ, "snr_db": snr, "seed": seed}
    for each in utterances:
        if not each.audio:
            raise InputError(f"{each.id}: names no audio file")
        recording = Recording(each.audio)
        span, channel = recording.clamp(each.start, each.end), recording.channel(each.channel)
        random = np.random.default_rng([seed, zlib.crc32(each.id.encode())])
        # A file named after the clean clip would be taken for a recording of that one's reference.
        name = f"{each.id}-telephone"
        path = folder.absolute() / f"{quote(name, safe='')}.wav"
        write_whole(path, [_wav(transmit(recording.read(*span, channel), snr, random))])
        whole = replace(each, start=None, end=None, channel=None, recording=None)
        extras = {**each.extras, DEGRADATION: facts}
        yield replace(whole, id=name, audio=str(path), extras=extras)


def _wav(samples: np.ndarray) -> bytes:
    with wave.open(written := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.rint(samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return written.getvalue()
