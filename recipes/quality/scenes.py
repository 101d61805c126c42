"""Mixes scenes of two speakers from clips: scenes.py KIND CLIPS OTHER_CLIPS -o OUT.

The first speaker's turns come from CLIPS, and the second's from OTHER_CLIPS. OUT lists the
references, and each way to write a scene gets a folder beside it.
"""

import random
import sys
import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from whole import lay_out

from asrconf.io import formats
from asrconf.io.audio import RATE, Recording
from asrconf.text.lexicon import zipf_frequency
from asrconf.transcript import Utterance

KINDS = ("plain", "quiet", "channels", "cross-talk", "languages")
SCENES, TURNS = 12, 4
WORDS = range(9, 20)
QUIET_DECIBELS, LEAK_DECIBELS = -30, -25
PAUSE_SECONDS, OVERLAP_SECONDS = 0.4, 1.5
CONTENT_ZIPF = 5.0


def speech(clip: Utterance) -> np.ndarray:
    """A clip at a standard loudness, without the silence at its ends."""
    recording = Recording(clip.audio)
    samples = recording.read(0, recording.seconds)
    loud = np.flatnonzero(np.abs(samples) > 0.1 * np.abs(samples).max())
    samples = samples[max(loud[0] - RATE // 5, 0) : loud[-1] + RATE // 5]
    return 0.05 * samples / samples.std()


def mix(kind: str, turns: Sequence[Utterance]) -> np.ndarray:
    """[samples, channels]: the turns one after another, as two speakers take them."""
    step = -OVERLAP_SECONDS if kind in ("channels", "cross-talk") else PAUSE_SECONDS
    parts, starts = [*map(speech, turns)], [0]
    for part in parts[:-1]:
        starts.append(starts[-1] + len(part) + round(step * RATE))
    speakers = np.zeros((max(s + len(p) for s, p in zip(starts, parts, strict=True)), 2))
    for number, (start, part) in enumerate(zip(starts, parts, strict=True)):
        speakers[start : start + len(part), number % 2] += part
    if kind == "channels":
        return speakers + 10 ** (LEAK_DECIBELS / 20) * speakers[:, ::-1]
    return speakers @ [[1], [10 ** (QUIET_DECIBELS / 20) if kind == "quiet" else 1]]


def save(samples: np.ndarray, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return path


def transcripts(kind: str, turns: Sequence[Utterance], chance: random.Random) -> dict[str, list]:
    """The ways in which a scene is written down."""
    lines = [turn.text if turn.language != "en" else turn.text.lower() for turn in turns]
    if kind != "plain":
        pairs = enumerate(zip(lines, turns, strict=True))
        planted = [_swap(line, turns, n, chance) if n % 2 else line for n, (line, _) in pairs]
        return {"reference": lines, "planted": planted}
    return {
        "reference": lines,
        "half": lines[: len(lines) // 2],
        "swapped": [lines[0], lines[2], lines[1], *lines[3:]],
        "condensed": [_condense(line, chance) for line in lines],
        "redacted": [_redact(line, chance) for line in lines],
    }


def _content(words: Sequence[str], language: str) -> list[int]:
    rarest = sorted(range(len(words)), key=lambda index: zipf_frequency(words[index], language))
    return [i for i in rarest if zipf_frequency(words[i], language) < CONTENT_ZIPF] or rarest[:1]


def _swap(line: str, turns: Sequence[Utterance], number: int, chance: random.Random) -> str:
    """A turn in which one word comes from the same speaker's other turn."""
    words, other = line.split(), turns[number - 2].text.lower().split()
    language = turns[number].language
    index = chance.choice(_content(words, language))
    unlike = [other[i] for i in _content(other, language) if other[i] != words[index].lower()]
    words[index] = chance.choice(unlike or other).strip(".,?!")
    return " ".join(words)


def _condense(line: str, chance: random.Random) -> str:
    words = line.split()
    for size in (2, 1):
        start = chance.randrange(1, len(words) - size)
        del words[start : start + size]
    return " ".join(words)


def _redact(line: str, chance: random.Random) -> str:
    words = line.split()
    words[_content(words, "en")[0]] = chance.choice(["[REDACTED]", "[name]", "XXX", "****"])
    return " ".join(words)


def choose(first: Sequence[Utterance], second: Sequence[Utterance]) -> list[list[Utterance]]:
    """Each scene's turns."""
    usable = [[each for each in own if len(each.words) in WORDS] for own in (first, second)]
    turns = [clip for pair in zip(*usable, strict=False) for clip in pair]
    return [turns[n * TURNS : (n + 1) * TURNS] for n in range(min(SCENES, len(turns) // TURNS))]


if __name__ == "__main__":
    kind, output, references = sys.argv[1], Path(sys.argv[5]), []
    for number, turns in enumerate(choose(*(formats.read(Path(each)) for each in sys.argv[2:4]))):
        audio = save(mix(kind, turns), output.parent / "audio" / f"scene{number:02}.wav")
        lines = transcripts(kind, turns, random.Random(number))
        references.append(lay_out(audio, lines, output.parent))
    formats.write(output, references)
