"""Scored transcripts for the page's tests, and a way to review them with no browser."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from helpers import require

from asrconf import text
from asrconf.cli.flag import SAMPLE
from asrconf.io import formats
from asrconf.io.patching import origins
from asrconf.review import content, tracks
from asrconf.transcript import Word

SCRIPTS = Path(__file__).with_name("scripts")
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


def scored(path, source=CUES, doubts=DOUBTS):
    """Writes a transcript, and reads it as if it had been flagged against the demo's recording."""
    path.write_text(source, encoding="utf-8")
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


def written(utterances, path):
    """The text of a new file of these utterances, as against a corrected copy of their own."""
    extras = [{k: v for k, v in each.extras.items() if k != origins.KEY} for each in utterances]
    formats.write(path, [replace(u, extras=e) for u, e in zip(utterances, extras, strict=True)])
    return path.read_bytes().decode()


def write_video(path, seconds=9):
    """A silent film that gets brighter each second."""
    with av.open(path, "w") as file:
        stream = file.add_stream("libvpx", rate=1, width=64, height=36)
        for second in range(seconds):
            pixels = np.full((36, 64, 3), 25 * second, np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        file.mux(stream.encode(None))
    return path


def node(*arguments, stdin=None):
    require(shutil.which("node"), "needs Node.js")
    command = ["node", *arguments]
    result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def exports_after(utterances, *steps):
    """The page's exports by suffix, after the steps that `review-by-steps.js` describes."""
    job = {"content": content.describe(utterances, *tracks.plan(utterances)), "steps": steps}
    return json.loads(node(SCRIPTS / "review-by-steps.js", stdin=json.dumps(job)))
