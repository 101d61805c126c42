"""Audio that a program holds in memory."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from asrconf.errors import InputError, first_line
from asrconf.io import streams

MOST_CHANNELS = 8
RATES = range(4_000, 384_001)


def to_file(audio: Any, sample_rate: int | None, folder: Path) -> Path:
    """Save audio in `folder`: an array, a tensor, bytes, a file object or a dataset's value."""
    if isinstance(audio, bytes | bytearray | memoryview) or hasattr(audio, "read"):
        if isinstance(audio, io.TextIOBase):
            raise InputError('the audio is a file that was opened as text; open it with "rb"')
        return streams.save(audio, folder / streams.name_of(audio, "audio"))
    if isinstance(audio, tuple) and len(audio) == 2 and isinstance(audio[1], int):
        audio, sample_rate = audio
    elif isinstance(audio, dict) and audio.get("array") is None:  # not decoded
        if not audio.get("bytes") and not audio.get("path"):
            raise InputError("the audio dict holds no array, bytes or path")
        if not audio.get("bytes"):
            return Path(audio["path"])
        return streams.save(audio["bytes"], folder / "audio")
    elif isinstance(audio, dict):
        audio, sample_rate = audio["array"], audio.get("sampling_rate", sample_rate)
    elif hasattr(audio, "get_all_samples"):  # the decoder that datasets gives from version 4 on
        decoded = audio.get_all_samples()
        audio, sample_rate = decoded.data, decoded.sample_rate
    if not isinstance(audio, list | tuple) and not hasattr(audio, "__array__"):
        raise InputError(
            "audio is a path, an array, bytes, a file object or utterances, "
            f"not {type(audio).__name__}"
        )
    if sample_rate is None or isinstance(sample_rate, str) or round(sample_rate) not in RATES:
        raise InputError(f"an array needs a sample_rate in Hz, such as 16000, not {sample_rate!r}")
    from scipy.io import wavfile  # slow to import

    wav = io.BytesIO()
    wavfile.write(wav, round(sample_rate), _samples(audio))
    return streams.save(wav.getvalue(), folder / "audio.wav")


def _samples(audio: Any) -> np.ndarray:
    """[samples] or [samples, channels], in a type that WAV has."""
    if hasattr(audio, "detach"):  # a tensor, which may be on a GPU or in a type that NumPy lacks
        audio = (audio.float() if audio.is_floating_point() else audio).detach().cpu()
    try:
        samples = np.asarray(audio)
    except ValueError as error:
        raise InputError(f"the audio is no array of samples ({first_line(error)})") from None
    if samples.ndim == 2 and samples.shape[0] < samples.shape[1]:
        samples = samples.T
    if not samples.size or samples.ndim not in (1, 2) or samples[0].size > MOST_CHANNELS:
        raise InputError(f"the audio has the shape {samples.shape}; give one recording's samples")
    if samples.dtype.kind == "f" and np.isfinite(samples).all():
        return samples.astype(np.float32)
    if samples.dtype not in (np.int16, np.int32, np.uint8):
        raise InputError("the audio's samples must be finite floats, int16, int32 or uint8")
    return samples
