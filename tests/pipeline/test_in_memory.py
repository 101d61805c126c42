"""Transcripts and audio as other programs hand them over."""

import gzip
import io
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import docx
import numpy as np
import pytest
from helpers import flagged, words

import asrconf

SUBTITLES = "1\n00:00:00,500 --> 00:00:02,000\nThe café shut.\n\n"


@dataclass
class Word:  # as faster-whisper has it, with NumPy's numbers
    start: float
    end: float
    word: str
    probability: float


class Segment(NamedTuple):  # as its older versions have it
    start: float
    end: float
    text: str
    words: list | None


TIMED = [
    Word(np.float64(start), start + 0.5, word, np.float32(0.5))
    for start, word in [(0.5, " The"), (1.0, " café"), (1.5, " shut.")]
]
SEGMENT = Segment(0.5, 2.0, " The café shut.", TIMED)
WHISPER = {"segments": [SEGMENT._asdict() | {"words": [*map(asdict, TIMED)]}], "language": "en"}
CHUNKS = {"text": SEGMENT.text, "chunks": [{"text": SEGMENT.text, "timestamp": (0.5, 2.0)}]}
INFO = SimpleNamespace(language="en", language_probability=1.0)
FORMS = {
    "text": lambda: SUBTITLES,
    "bytes": lambda: SUBTITLES.encode("utf-16"),
    "text file": lambda: io.StringIO(SUBTITLES),
    "binary file": lambda: io.BytesIO(SUBTITLES.encode()),
    "JSON on one line": lambda: json.dumps(CHUNKS),
    "Whisper": lambda: WHISPER,
    "Whisper's segments": lambda: WHISPER["segments"],
    "transformers": lambda: CHUNKS,
    "faster-whisper": lambda: (iter([SEGMENT]), INFO),
    "faster-whisper's segments": lambda: iter([SEGMENT._replace(words=None)]),
    "pydantic": lambda: SimpleNamespace(model_dump=lambda: WHISPER),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_same_words_and_times(hears, form):
    (cue,) = asrconf.read(form())
    assert (cue.text, cue.start, cue.end) == ("The café shut.", 0.5, 2.0)
    assert [each.text for each in asrconf.flag("talk.ogg", form(), language="en")] == [cue.text]


def test_an_engines_confidence_and_language_are_kept(hears):
    (result,) = asrconf.flag("talk.ogg", ([SEGMENT], INFO))
    assert [word.scores["engine:confidence"] for word in result.words] == [0.5] * 3
    assert asrconf.read(([SEGMENT], INFO))[0].language == "en"


@pytest.mark.parametrize("line", ["[music] The end (laughs)", "a 1 0.5 0.2 yes", "{so} it goes"])
def test_one_line_is_the_words_themselves(hears, line):
    assert asrconf.flag("talk.ogg", line, language="en")[0].text == line


@pytest.mark.parametrize("wrap", [bytes, io.BytesIO])
def test_audio_as_a_files_content(hears, sample, wrap):
    result = asrconf.flag(wrap(sample.audio.read_bytes()), sample.text.replace("cold", "bold"))
    assert (flagged(result), result[0].audio) == (["bold"], None)


def test_file_objects_are_written_as_their_names_or_the_format_say(tmp_path):
    cues, text, binary = asrconf.read(SUBTITLES), io.StringIO(), io.BytesIO()
    asrconf.write(text, cues, format="srt")
    asrconf.write(binary, cues, format="docx")
    assert text.getvalue() == SUBTITLES
    assert "café" in "".join(each.text for each in docx.Document(binary).paragraphs)
    with gzip.open(tmp_path / "a.srt.gz", "wt", encoding="cp1252") as file:
        asrconf.write(file, cues)
    with gzip.open(tmp_path / "a.srt.gz", "rt", encoding="cp1252") as file:
        assert words(asrconf.read(file)) == words(cues)


def test_what_fix_returns_is_written_with_no_marks(hears, sample):
    result = asrconf.flag("talk.ogg", sample.text.replace("fifteen", "50"))
    asrconf.write("flagged.srt", result)
    asrconf.write("fixed.srt", asrconf.fix(result))
    asrconf.write("marked.srt", asrconf.fix(result), mark=True)
    marked = ["<u>" in Path(f"{name}.srt").read_text() for name in ("flagged", "fixed", "marked")]
    assert marked == [True, False, True]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: asrconf.flag(None, "a b"), "audio is a path, .* not NoneType"),
        (lambda: asrconf.flag(io.StringIO("a"), "a b"), 'open it with "rb"'),
        (lambda: asrconf.flag(b"no sound" * 99, "a b"), "^audio: not readable as audio"),
        (lambda: asrconf.flag("talk.ogg", 3), "a transcript is .* not int"),
        (lambda: asrconf.flag("talk.ogg", ["a", "b"]), "not list of str"),
        (lambda: asrconf.flag("talk.ogg", {"a": 1}), "^transcript: JSON of no known"),
        (lambda: asrconf.flag("talk.ogg", threshold="0.5"), "threshold must be .* not str"),
        (lambda: asrconf.flag("talk.ogg", glossary=3), "glossary must be .* not int"),
        (lambda: asrconf.Flagger(device=0), "device must be a string, not int"),
        (lambda: asrconf.fix("a.jsonl"), "expected utterances, .* not str"),
        (lambda: asrconf.read("data/tset"), "tset: no such file"),
        (lambda: asrconf.write(3, []), "path must be .* not int"),
        (lambda: asrconf.write(io.StringIO(), []), "needs the format"),
        (lambda: asrconf.write(io.StringIO(), [], format="docx"), re.escape('with "wb"')),
    ],
)
def test_a_wrong_argument_is_named(hears, call, message):
    with pytest.raises(asrconf.InputError, match=message):
        call()
