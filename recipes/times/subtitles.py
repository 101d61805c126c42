"""Makes subtitles with true times, and spoils them: subtitles.py DATA SET -o OUT.

SET is "ami", "clips-dev" or "clips-test". OUT gets the true cues. Beside it go the recording, an
SRT file for each way to spoil them, and `truth.json`, with the true start of each file's cues.
"""

import json
import random
import sys
import wave
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from asrconf.io import formats
from asrconf.io.audio import RATE, Recording
from asrconf.io.corpora import commonvoice
from asrconf.io.formats import clock
from asrconf.text.lexicon import zipf_frequency

CLIPS = {"dev": 40, "test": 70}
FRAME = RATE // 100
# A clip's speech lasts from the first to the last tenth of a second that is this near its loudest.
SPEECH_DECIBELS = 20
MARGIN_SECONDS = 0.15
FRAME_RATES = 25 / 23.976
SCENE_CUES = 6
COMMON_ZIPF = 5.0


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    text: str
    truth: float | None  # its right start; None if the recording lacks its speech
    change: str = ""  # the kind of error that was planted in it


Spoiler = Callable[[list[Cue], random.Random], list[Cue]]


def samples_of(path: object) -> np.ndarray:
    recording = Recording(str(path))
    return recording.read(0, recording.seconds)


def ami(data: Path) -> tuple[list[np.ndarray], list[Cue]]:
    """The meetings' excerpts end to end, with a cue for each of their transcribers' segments."""
    segments, parts, cues = formats.read(data / "ami/reference.stm"), [], []
    for audio in sorted((data / "ami/audio").glob("*.ogg")):
        now = sum(map(len, parts)) / RATE
        own = (each for each in segments if each.recording == audio.stem and each.words)
        cues += [Cue(now + u.start, now + u.end, u.text, now + u.start) for u in own]
        parts.append(samples_of(audio))
    return parts, sorted(cues, key=lambda cue: cue.start)


def clips(data: Path, split: str) -> tuple[list[np.ndarray], list[Cue]]:
    """Common Voice clips with pauses between them. Their loudness alone gives their times."""
    chance, parts, cues = random.Random(split), [], []
    for clip in chance.sample(commonvoice.read(data / "commonvoice13", split), CLIPS[split]):
        samples = samples_of(clip.audio)
        power = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).var(1)
        is_loud = power > power.max() / 10 ** (SPEECH_DECIBELS / 10)
        # A mouse's click is loud too, but short.
        first, *_, last = np.flatnonzero(np.convolve(is_loud, np.ones(10), "valid") >= 8) * FRAME
        last, margin = last + 10 * FRAME, round(MARGIN_SECONDS * RATE)
        parts.append(np.zeros(round(chance.uniform(0.1, 2.0) * RATE), np.float32))
        start = (sum(map(len, parts)) + min(first, margin)) / RATE
        cues.append(Cue(start, start + (last - first) / RATE, clip.text, start))
        # The end is not trimmed, since a sentence's last word is often too quiet to count as loud.
        kept = samples[max(first - margin, 0) :]
        parts.append(0.05 * kept / kept.std())
    return parts, cues


def moved(cues: Sequence[Cue], offset: float, rate: float = 1.0) -> list[Cue]:
    return [replace(c, start=rate * c.start + offset, end=rate * c.end + offset) for c in cues]


def pause_near(cues: Sequence[Cue], share: float) -> int:
    """The index of a cue before which no other is shown, from this share of the cues on."""
    later = range(round(share * len(cues)), len(cues))
    return next(i for i in later if max(cue.end for cue in cues[:i]) <= cues[i].start)


def split(cues: list[Cue], chance: random.Random) -> list[Cue]:
    """The subtitles of another edit, which lacks one scene and has one that the recording lacks."""
    first, third = pause_near(cues, 0.3), pause_near(cues, 0.7)
    second = pause_near(cues, (first + SCENE_CUES) / len(cues))
    cut, at = cues[second].start - cues[first].start, cues[third].start
    sentences = Path(__file__).with_name("scene.txt").read_text(encoding="utf-8").splitlines()
    scene = [Cue(at + 4 * n, at + 4 * n + 3, line, None) for n, line in enumerate(sentences)]
    later = [*cues[second:third], *scene, *moved(cues[third:], 4 * len(scene))]
    return cues[:first] + moved(later, -cut)


def single(cues: list[Cue], chance: random.Random) -> list[Cue]:
    """One cue in ten is 1.5 to 4 s off."""
    off = {i: chance.choice([-1, 1]) * chance.uniform(1.5, 4) for i in range(4, len(cues), 10)}
    return [moved([cue], off.get(index, 0.0))[0] for index, cue in enumerate(cues)]


def condensed(cues: list[Cue], chance: random.Random) -> list[Cue]:
    """Most longer cues lose one or two runs of common words."""

    def shorten(cue: Cue) -> Cue:
        words = cue.text.split()
        for _ in range(len(words) // 5):
            at, size = chance.randrange(len(words) - 1), chance.choice([1, 2, 2, 3])
            for _ in range(size):
                word = words[at].strip(".,?!").lower() if at < len(words) - 1 else ""
                is_negation = word in ("no", "not", "never") or word.endswith("n't")
                if word and (size > 1 or zipf_frequency(word, "en") > COMMON_ZIPF):
                    at += is_negation
                    del words[at : at + (not is_negation)]
        return replace(cue, text=" ".join(words))

    return [*map(shorten, cues)]


def changed(cues: list[Cue], chance: random.Random) -> list[Cue]:
    """Condensed cues, of which some have another figure, name, negation or opposite."""
    sys.path.append(str(Path(__file__).parents[1] / "quality"))
    import planting

    def plant(cue: Cue) -> Cue:
        for kind, spoiler in planting.KINDS.items():
            if (line := planting.plant(cue.text, [spoiler], chance)) != cue.text:
                return replace(cue, text=line, change=kind)
        return cue

    return [plant(cue) if chance.random() < 0.4 else cue for cue in condensed(cues, chance)]


SPOILERS: dict[str, Spoiler] = {
    "true": lambda cues, chance: cues,
    "shifted": lambda cues, chance: moved(cues, 7.3),
    "stretched": lambda cues, chance: moved(cues, 2.0, FRAME_RATES),
    "split": lambda cues, chance: moved(split(cues, chance), 1.5),
    "single": single,
    "everything": lambda cues, chance: moved(
        split(single(condensed(cues, chance), chance), chance), 4.0, 1 / FRAME_RATES
    ),
    "condensed": changed,
}


def write_audio(path: Path, parts: Sequence[np.ndarray]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for part in parts:
            file.writeframes((part.clip(-1, 1) * 32767).astype("<i2").tobytes())


def write_srt(path: Path, cues: Sequence[Cue]) -> None:
    def stamp(time: float) -> str:
        return clock.exact(time).replace(".", ",")

    blocks = (f"{stamp(cue.start)} --> {stamp(cue.end)}\n{cue.text}\n\n" for cue in cues)
    path.write_text("".join(f"{n}\n{block}" for n, block in enumerate(blocks, 1)), "utf-8")


if __name__ == "__main__":
    data, name, out = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[4]).parent
    parts, cues = ami(data) if name == "ami" else clips(data, name.removeprefix("clips-"))
    out.mkdir(parents=True, exist_ok=True)
    write_audio(out / "audio.wav", parts)
    files = {kind: spoil(cues, random.Random(name)) for kind, spoil in SPOILERS.items()}
    for kind, own in files.items():
        write_srt(out / f"{kind}.srt", own)
    truth = {kind: [*map(vars, own)] for kind, own in files.items()}
    (out / "truth.json").write_text(json.dumps(truth))
