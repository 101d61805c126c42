import importlib.util
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import write_audio, write_lines

from asrconf.errors import InputError
from asrconf.evaluation.labels import label
from asrconf.io.audio import RATE, Recording
from asrconf.research.telephone import degrade, transmit
from asrconf.transcript import Utterance, words_of

SILENT_LINE_DB = 200


def tone(hertz):
    return (0.1 * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)).astype(np.float32)


def through_line(samples, snr):
    return transmit(samples, snr, np.random.default_rng(0))


def decibels(one, other):
    return 10 * np.log10(np.mean(one**2) / np.mean(other**2))


@pytest.fixture
def clips(tmp_path):
    return [
        Utterance(name, words_of("one two"), str(write_audio(tmp_path / f"{name}.wav", tone(1000))))
        for name in "ab"
    ]


@pytest.fixture
def noise_level():
    path = Path(__file__).parents[2] / "recipes/an4/noise_level.py"
    specification = importlib.util.spec_from_file_location("noise_level", path)
    specification.loader.exec_module(module := importlib.util.module_from_spec(specification))
    return module


def test_only_the_band_passes():
    low, middle, high = (
        decibels(through_line(tone(hertz), SILENT_LINE_DB), tone(hertz))
        for hertz in (100, 1000, 5000)
    )
    assert max(low, high) < -30
    assert middle == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize("snr", [20, -5])
def test_the_noise_has_the_level_asked_for(snr):
    speech, noisy = (through_line(tone(1000), level) for level in (SILENT_LINE_DB, snr))
    assert decibels(speech, noisy - speech) == pytest.approx(snr, abs=0.2)


def test_a_clip_has_its_own_noise_in_any_listing(clips, tmp_path):
    first, second = degrade(clips, tmp_path / "both", 10)
    (alone,) = degrade(clips[1:], tmp_path / "alone", 10)
    a, b, again = (Path(each.audio).read_bytes() for each in (first, second, alone))
    assert a != b == again
    assert Recording(alone.audio).seconds == pytest.approx(1)


def test_a_degraded_clip_is_not_paired_with_the_clean_ones_reference(clips, tmp_path):
    degraded = [*degrade(clips, tmp_path / "line", 10)]
    assert label(clips + degraded, clips).wer == label(clips + degraded, degraded).wer == 0


def test_a_clip_without_audio_is_named(tmp_path):
    with pytest.raises(InputError, match="a: names no audio file"):
        next(degrade([Utterance("a", words_of("one"))], tmp_path, 10))


def test_the_search_finds_the_level_that_doubles_the_wer(noise_level):
    found = noise_level.search(0.1, lambda snr: 0.2 * 1.1 ** (13 - snr))
    assert (found["snr_db"], found["is_on_target"]) == (13, True)
    assert len(found["tried"]) <= 5


@pytest.mark.parametrize("wer", [0.11, 0.5])
def test_the_search_says_when_no_level_will_do(noise_level, wer):
    assert not noise_level.search(0.1, lambda snr: wer)["is_on_target"]


def test_a_model_that_no_noise_troubles_is_tried_down_to_the_last_level(noise_level, hears, capsys):
    said = hears.sentence.replace("cold", "hot")
    clip = {"id": "a", "audio": "talk.ogg", "language": "en", "text": said}
    noise_level.main(
        write_lines(Path("a.jsonl"), [clip]), "x/deaf", None, "cpu", Path("noise.json")
    )
    found = json.loads(Path("noise.json").read_text())
    assert found["tried"][-1] == [-5, pytest.approx(1 / len(said.split()))]
    assert "WER of deaf from 4.0% to 4.0%, but no level" in capsys.readouterr().out
