"""Speaks earnings calls' sentences that hold figures: synthesise.py DATA SPLIT -o OUT.

The speech is synthetic, from Piper's voices. The splits share no call, and one voice of two.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import scipy.signal
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scenes import save

from asrconf.io import formats
from asrconf.io.audio import RATE
from asrconf.text.figures import is_figure, whole_speech
from asrconf.text.normalising import readings
from asrconf.transcript import Utterance, words_of

VOICES = {
    "dev": ["en_US-ljspeech-medium", "en_US-john-medium"],
    "test": ["en_US-kristin-medium", "en_US-john-medium"],
}
CLIPS, WORDS = 120, range(7, 20)
NOISE_DECIBELS = -20


def sentences(data: Path, split: str) -> Iterator[str]:
    with gzip.open(
        data / "text-only/earnings22-two-styles.jsonl.gz", "rt", encoding="utf-8"
    ) as file:
        calls = [json.loads(line)["edited"] for line in file]
    for call in calls[split == "test" :: 2]:
        for line in re.split(r"(?<=[.?!])\s+(?=[A-Z])", call):
            if len(line.split()) in WORDS and is_figure(line) and not re.search(r"[\[<(…*]", line):
                yield line


def spoken(line: str, chance: random.Random) -> str:
    """A sentence with its figures spelled out, since Piper says "$7" as "dollar seven"."""
    words = line.split()
    padded = ["", *whole_speech(words, "en"), ""]
    for index, word in enumerate(padded[1:-1]):
        if is_figure(padded[index] + word):
            ways = readings(word, "en", padded[index], padded[index + 2])
            way = " ".join(chance.choice(ways[:2]) if chance.random() < 0.3 else ways[0])
            words[index] = words[index].replace(word, way)
    return " ".join(words)


def load(name: str) -> PiperVoice:
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", path + e) for e in ("", ".json"))
    )


if __name__ == "__main__":
    data, split, output = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[4])
    # The voices draw noise of their own. Without a seed, each run would fit another calibrator.
    onnxruntime.set_seed(0)
    chance, noise, voices = random.Random(0), np.random.default_rng(0), [*map(load, VOICES[split])]
    clips = []
    for number, line in enumerate(chance.sample(sorted({*sentences(data, split)}), CLIPS)):
        voice = voices[number % len(voices)]
        parts = [each.audio_float_array for each in voice.synthesize(spoken(line, chance))]
        samples = scipy.signal.resample_poly(np.concatenate(parts), RATE, voice.config.sample_rate)
        samples = 0.5 * np.pad(samples, RATE // 4)
        samples += noise.normal(0, samples.std() * 10 ** (NOISE_DECIBELS / 20), len(samples))
        audio = save(samples[:, None], output.parent / "audio" / f"{number:03}.wav")
        clips.append(Utterance(audio.stem, words_of(line), str(audio.resolve()), language="en"))
    formats.write(output, clips)
