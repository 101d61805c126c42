"""The real default model on scenes that the quality recipe mixes from dev clips."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import words

import asrconf
from asrconf.io.corpora import CORPORA

RECIPE = Path(__file__).parents[2] / "recipes/quality"


@pytest.fixture(scope="module")
def flagger(default_model):
    return asrconf.Flagger(device="cpu")


@pytest.fixture
def scene(shared, tmp_path, monkeypatch):
    """Mixes a scene of some kind, and gives its audio and the ways in which it is written."""
    monkeypatch.syspath_prepend(RECIPE)
    recipe = SimpleNamespace(**runpy.run_path(str(RECIPE / "scenes.py")))

    def mix(kind, corpus="commonvoice13", split="dev"):
        first = CORPORA["commonvoice"](shared / "data/librispeech-other", "dev")
        turns = recipe.choose(first, CORPORA["commonvoice"](shared / "data" / corpus, split))[0]
        audio = recipe.save(recipe.mix(kind, turns), tmp_path / "scene.wav")
        lines = recipe.transcripts(kind, turns, random.Random(0))
        return audio, {name: "\n".join(own) for name, own in lines.items()}

    return mix


def assert_unharmed(result):
    assert not any(each.changes for each in asrconf.fix(result))
    checked = [word.confidence for word in words(result) if word.confidence is not None]
    assert sum(confidence < 0.3 for confidence in checked) <= 0.05 * len(checked)


def planted_flags(flagger, audio, written):
    """Whether each planted word is flagged, or is marked as unchecked where a channel leaks."""
    pairs = zip(
        words(flagger.flag(audio, written["planted"])), written["reference"].split(), strict=True
    )
    return [word.flagged or bool(word.unchecked) for word, right in pairs if word.text != right]


@pytest.mark.parametrize("kind", ["quiet", "channels"])
def test_both_speakers_are_heard(flagger, scene, kind):
    audio, written = scene(kind)
    assert_unharmed(flagger.flag(audio, written["reference"]))
    assert planted_flags(flagger, audio, written) == [True, True]


def test_cross_talk_is_marked_and_not_condemned(flagger, scene):
    audio, written = scene("cross-talk")
    result = flagger.flag(audio, written["reference"])
    assert_unharmed(result)
    unchecked = [word for word in words(result) if word.unchecked]
    assert {(word.unchecked, word.flagged) for word in unchecked} == {("cross-talk", False)}


@pytest.mark.parametrize(
    ("way", "message"),
    [
        ("half", "the transcript covers 0:00 to"),
        ("swapped", "is written before the one at"),
        ("condensed", ""),
        ("redacted", ""),
    ],
)
def test_a_transcript_that_departs_from_the_speech_is_left_alone(
    flagger, scene, caplog, way, message
):
    audio, written = scene("plain")
    result = flagger.flag(audio, written[way])
    assert_unharmed(result)
    assert message in caplog.text
    if way != "condensed":
        assert result.estimated_wer < 0.2


@pytest.mark.parakeet
def test_each_language_goes_to_its_scorer(flagger, scene):
    audio, written = scene("languages", "commonvoice/de", "test")
    result = flagger.flag(audio, written["reference"])
    assert [each.language for each in result] == ["en", "de", "en", "de"]
    assert_unharmed(result)
    assert planted_flags(flagger, audio, written) == [True, True]
