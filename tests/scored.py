"""Scored lines made by hand, and audio in which each of their words is a burst of tone."""

from dataclasses import replace

import numpy as np

from asrconf.io.audio import RATE
from asrconf.transcript import NO_SPEECH, UNHEARD, Utterance, Word

WORD_SECONDS = 0.4
HEARD, MISHEARD = ({"model:posterior": -0.1, "model:agreement": value} for value in (1.0, 0.0))


def spoken(line, start, **fields):
    """A line whose words follow one another from `start` on.

    A "|" is a pause as long as a word, and a word that starts with "!" is flagged.
    """
    words = []
    for number, word in enumerate(line.split()):
        span = (round(start + WORD_SECONDS * (number + side), 3) for side in (0, 1))
        if word.startswith("!"):
            words.append(Word(word[1:], *span, 0.1, True, MISHEARD))
        elif word != "|":
            words.append(Word(word, *span, 0.99, scores=HEARD))
    given = {"start": start, "end": words[-1].end, "audio": "talk.wav", "language": "en"} | fields
    return Utterance(f"talk-{start:g}", tuple(words), calibrated=True, **given)


def cue(line, said_at, shown_at, seconds=2.0):
    times = {"start": shown_at, "end": shown_at + seconds}
    return replace(spoken(line, said_at), extras=_layout(line), **times)


def unheard_cue(line, shown_at, seconds=2.0):
    """A sign or a sound if it is in brackets, and else words that the recording lacks."""
    lost = {} if line.startswith("[") else {"scores": {NO_SPEECH: 1.0}, "invented": UNHEARD}
    words = tuple(Word(word, 0.0, 0.0, 0.01 if lost else None, **lost) for word in line.split())
    span = {"start": shown_at, "end": shown_at + seconds}
    return Utterance(
        f"lost-{shown_at:g}", words, "talk.wav", calibrated=True, extras=_layout(line), **span
    )


def _layout(line):
    return {"cue": {"text": line.replace("!", "")}}


def sound_of(lines, seconds):
    times = np.arange(round(seconds * RATE)) / RATE
    is_spoken = np.zeros(len(times), bool)
    for each in (each for line in lines for each in (*line.words, *line.gaps, *line.omissions)):
        is_spoken[round(each.start * RATE) : round(each.end * RATE)] = True
    hiss = np.random.default_rng(0).normal(0, 1e-4, len(times))
    return 0.3 * is_spoken * np.sin(2 * np.pi * 440 * times) + hiss
