"""Write two review pages of a made-up transcript: as subtitles, and as one utterance."""

import argparse
import random
import wave
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import wordfreq

from asrconf.cli.flag import SAMPLE
from asrconf.io.audio import RATE, Recording
from asrconf.pipeline import outputs
from asrconf.transcript import Correction, Gap, Utterance, Word

SECONDS_PER_WORD = 0.36  # so 30,000 words take three hours
WORDS_PER_CUE = 10
FLAGGED_SHARE = 0.05
SCORES = [f"nvidia/parakeet-ctc-0.6b:score-{number}" for number in range(14)]


def made_up_words(count: int) -> list[Word]:
    chance, common = random.Random(0), wordfreq.top_n_list("en", 5000)
    weights = [wordfreq.word_frequency(each, "en") for each in common]
    words = []
    for index, spelling in enumerate(chance.choices(common, weights, k=count)):
        is_flagged = chance.random() < FLAGGED_SHARE
        words.append(
            Word(
                text=spelling + ("." if index % 15 == 14 else ""),
                start=index * SECONDS_PER_WORD,
                end=(index + 1) * SECONDS_PER_WORD,
                confidence=chance.uniform(0, 0.4) if is_flagged else 1 - 0.6 * chance.random() ** 9,
                flagged=is_flagged,
                scores={name: round(chance.gauss(), 6) for name in SCORES},
                alternatives=tuple(chance.choices(common, k=3)),
            )
        )
    return words


def proposals(words: Sequence[Word]) -> tuple[Correction, ...]:
    return tuple(
        Correction(word.start, word.end, word.alternatives[0], index, 1, {}, 0.5)
        for index, word in enumerate(words)
        if word.flagged
    )


def as_cues(whole: Utterance) -> list[Utterance]:
    cues = []
    for number, first in enumerate(range(0, len(whole.words), WORDS_PER_CUE)):
        words = whole.words[first : first + WORDS_PER_CUE]
        body = "\n".join(" ".join(w.text for w in half) for half in (words[:5], words[5:]))
        gap = Gap(words[3].start, words[3].end, "and so", 3, 0.6)
        cue = replace(whole, id=f"talk-{number}", start=words[0].start, end=words[-1].end)
        cues.append(
            replace(
                cue,
                words=words,
                corrections=proposals(words),
                speaker=f"Speaker {number // 7 % 3}",
                gaps=(gap,) if number % 30 == 0 else (),
                extras={"cue": {"text": body, "format": "srt"}},
            )
        )
    return cues


def write_recording(path: Path, seconds: float) -> None:
    """The demo's recording, over and over."""
    sample = Recording(SAMPLE / "forecast.ogg")
    samples = (sample.read(0, sample.seconds).clip(-1, 1) * 32767).astype("<i2")
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.resize(samples, round(seconds * RATE)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=int)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()

    words, audio = made_up_words(options.words), options.out / "talk.wav"
    write_recording(audio, words[-1].end)
    whole = Utterance("talk", tuple(words), str(audio), 0, words[-1].end, calibrated=True)
    whole = replace(whole, corrections=proposals(words))
    outputs.write(options.out / "subtitles.html", as_cues(whole))
    outputs.write(options.out / "one-utterance.html", [whole])
    audio.unlink()


if __name__ == "__main__":
    main()
