"""Speaks the demo's sentences with Piper's LJ Speech voice, which is in the public domain."""

import sys
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
SPOKEN = (
    "The weather will turn cold in the north tonight. "
    "Expect fifteen inches of snow on the hills, and ice on the roads by Friday morning."
)

if __name__ == "__main__":
    files = [hf_hub_download("rhasspy/piper-voices", VOICE + end) for end in ("", ".json")]
    voice = PiperVoice.load(*files)
    rate = voice.config.sample_rate
    pause = np.zeros(rate // 3, np.float32)
    parts = [part for each in voice.synthesize(SPOKEN) for part in (each.audio_float_array, pause)]
    frame = av.AudioFrame.from_ndarray(0.8 * np.concatenate([pause, *parts])[None], "flt", "mono")
    frame.sample_rate = rate
    target = Path(sys.argv[1])
    target.parent.mkdir(parents=True, exist_ok=True)
    with av.open(target, "w") as container:
        stream = container.add_stream("libopus", 24_000, layout="mono", bit_rate=32_000)
        container.mux([*stream.encode(frame), *stream.encode(None)])
