"""Scored transcripts for the page's tests."""

from dataclasses import replace

from asrconf import text
from asrconf.cli.flag import SAMPLE
from asrconf.io import formats
from asrconf.transcript import Word

CUES = """1
00:00:00,000 --> 00:00:04,000
The <i>whether,</i> said
Jon, is gold uh.

2
00:00:04,000 --> 00:00:05,000
Thanks.

3
00:00:05,000 --> 00:00:08,000
Ask jon for
15 inches.

"""
# In the order of the queue: a number, a name, and then the most doubtful first.
DOUBTS = {
    "15": (0.35, "fifty"),
    "Jon,": (0.3, "john"),
    "gold": (0.02, "cold"),
    "<i>whether,</i>": (0.1, "weather"),
    "Thanks.": (0.2,),
}


def scored(path, content=CUES, doubts=DOUBTS):
    """Writes a transcript, and reads it as if it had been flagged against the demo's recording."""
    path.write_text(content, encoding="utf-8")
    utterances, audio = [], str(SAMPLE / "forecast.ogg")
    for line in formats.read(path):
        starts = [(line.start or 0) + index / 2 for index in range(len(line.words))]
        words = tuple(
            _rated(word.text, start, *doubts.get(word.text, (0.9,)))
            for word, start in zip(line.words, starts, strict=True)
        )
        utterances.append(replace(line, words=words, audio=audio, calibrated=True))
    return utterances


def _rated(spelling, start, confidence, *alternatives):
    scores = {"m:posterior": confidence - 1} if text.bare(spelling) else {}
    return Word(spelling, start, start + 0.5, confidence, confidence < 0.4, scores, alternatives)
