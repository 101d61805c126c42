"""The real default model and its shipped calibrator, against pinned values.

After a deliberate change to either, `make pins` rewrites `default_model.json`.
"""

import csv
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import words

import asrconf
from asrconf.io.corpora import CORPORA
from asrconf.transcript import words_of

PINS = Path(__file__).with_name("default_model.json")
CLIPS = 36


@pytest.fixture(scope="module")
def flagger(default_model):
    return asrconf.Flagger(device="cpu")


def pinned(name, measured):
    pins = json.loads(PINS.read_text())
    if os.environ.get("ASRCONF_RENEW_PINS"):
        pins[name] = {key: np.round(value, 3).tolist() for key, value in measured.items()}
        lines = json.dumps(pins, indent=1, sort_keys=True)
        # One line for each list keeps a renewal's diff readable.
        PINS.write_text(re.sub(r"\[[^]]*]", lambda found: " ".join(found[0].split()), lines) + "\n")
    return pins[name]


def test_the_demo_flags_its_mistakes_as_the_readme_shows(default_model, run):
    def marks(text):
        return re.findall(r"\[(\w+)", "".join(re.findall(r"(?m)^0:0\d.*", text)))

    readme = (Path(__file__).parents[2] / "README.md").read_text()
    assert marks(run("demo").out) == marks(readme) == ["whether", "gold", "missing", "rice"]


def test_raw_scores(flagger, sample):
    scored = words(flagger.flag(sample.audio, sample.audio.with_suffix(".txt")))
    scores = {name: [word.scores[name] for word in scored] for name in scored[0].scores}
    expected = pinned("scores", scores)
    assert scores.keys() == expected.keys()
    for name, values in scores.items():
        # Another processor rounds to int8 differently. That can change one word's rival or frame,
        # and with it a score, so it is the mean change that must be small.
        change, size = np.abs([np.subtract(values, expected[name]), expected[name]]).mean(1)
        is_steady = name.endswith((":posterior", ":margin"))
        assert change <= (0.1 * size if is_steady else 0.3 * size + 0.15), name


def test_the_calibrator_finds_peoples_errors(flagger, shared):
    folder = shared / "data/librispeech-other"
    with (folder / "people.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        written = {row["path"]: row["sentence"] for row in rows if row["attempt"] == "1"}
    references = CORPORA["commonvoice"](folder, "test")[:CLIPS]
    clips = [
        asrconf.Utterance(each.id, words_of(written[Path(each.audio).name]), each.audio)
        for each in references
    ]
    report = asrconf.evaluate(flagger.flag(clips, language="en"), references, lenient=True)
    figures = {name: report["scores"]["confidence"][name]["value"] for name in ("ap", "nce")}
    assert report["wrong"] > 50
    assert figures["ap"] > 0.9  # whatever is pinned
    assert figures == pytest.approx(pinned("quality", figures), abs=0.02)
