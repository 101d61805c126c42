"""The Python interface, and the docs' examples of it."""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from helpers import flagged

import asrconf
from asrconf.cli.flag import SAMPLE
from asrconf.io import arrays
from asrconf.io.audio import Recording

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(hears, sample, page, capsys):
    shutil.copy(sample.audio, "talk.mp3")
    shutil.copy(SAMPLE / "forecast.txt", "talk.txt")
    Path("reference.txt").write_text(sample.text)
    Path("talk.srt").write_text(f"1\n00:00:04,000 --> 00:00:12,000\n{sample.text}\n")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        exec(example, names)
    assert "('gold'," in capsys.readouterr().out
    if page != "README.md":
        assert (len(names["clean"]), names["dataset"][0]["wer"] > 0.05) == (0, True)
        assert names["figures"]["gaps"]["recall"] == 1
        assert names["synced"][0].start < 1 and Path("clips/metadata.jsonl").exists()
        assert "cold in the north" in Path("fixed.srt").read_text()


@pytest.mark.parametrize(
    "form",
    [
        lambda x: (x.astype(float), 16_000),
        lambda x: (torch.from_numpy(x).requires_grad_()[None], 16_000),
        lambda x: (np.stack([x, x]), 16_000),
        lambda x: (np.stack([x, x], 1), 16_000),
        lambda x: ((x * 32767).astype(np.int16), 16_000),
        lambda x: ((x, 16_000), None),
        lambda x: ({"array": x.tolist(), "sampling_rate": 16_000, "path": "gone.wav"}, None),
        lambda x: ({"bytes": (SAMPLE / "forecast.ogg").read_bytes(), "path": "gone.ogg"}, None),
        lambda x: ({"bytes": None, "path": str(SAMPLE / "forecast.ogg")}, None),
        lambda x: (
            SimpleNamespace(get_all_samples=lambda: SimpleNamespace(data=x, sample_rate=16_000)),
            None,
        ),
    ],
)
def test_audio_in_any_form_gives_the_same_samples(sample, tmp_path, form):
    recording = Recording(arrays.to_file(*form(sample.samples), tmp_path))
    assert np.abs(recording.read(0, recording.seconds) - sample.samples).max() < 1e-3


def test_an_arrays_rate_sets_its_times(hears, sample):
    (result,) = asrconf.flag(sample.samples[::2], sample.text, sample_rate=8_000)
    assert (result.audio, result.end) == (None, pytest.approx(sample.seconds, abs=0.01))


@pytest.mark.parametrize(
    ("audio", "rate", "message"),
    [
        (np.zeros(99), None, "sample_rate"),
        (np.zeros(99), 16, "in Hz"),
        (np.zeros(0), 16_000, "shape"),
        (np.zeros((32, 999)), 16_000, "shape"),
        (np.full(99, np.nan), 16_000, "finite"),
        ([1, 2, 3], 16_000, "int16"),
        ({}, None, "no array"),
        ([asrconf.Utterance("a")], None, "no transcript beside"),
    ],
)
def test_bad_audio_is_refused(hears, audio, rate, message):
    with pytest.raises(asrconf.InputError, match=message):
        asrconf.flag(audio, "some words", sample_rate=rate)


def test_utterances_in_memory_score_as_their_file_does(hears):
    path = SAMPLE / "forecast.txt"
    from_file, in_memory = (asrconf.flag("talk.ogg", t) for t in (path, asrconf.read(path)))
    assert [each.words for each in in_memory] == [each.words for each in from_file]


def test_evaluate_takes_a_reference_in_any_form(hears, sample):
    result = asrconf.flag("talk.ogg", SAMPLE / "forecast.txt")
    Path("right.txt").write_text(sample.text.replace(". ", ".\n"))
    asrconf.write("a.jsonl", result)
    figures = asrconf.evaluate("a.jsonl", "right.txt")
    assert (figures["wrong"], figures["deletions"], figures["gaps"]["precision"]) == (3, 3, 1)
    for reference in (sample.text, asrconf.read("right.txt")):
        assert asrconf.evaluate(result, reference) == figures


def test_a_notebook_shows_flags_and_keeps_text_as_text(hears, sample):
    result = asrconf.flag("talk.ogg", sample.text.replace("cold", "bold <script>"))
    assert flagged(result) == ["bold"]
    assert re.search(r"<mark[^>]*>bold<sub>", result._repr_html_())
    assert "<script>" not in result._repr_html_()
