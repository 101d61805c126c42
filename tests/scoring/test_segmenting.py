import itertools

import numpy as np
import pytest
from helpers import write_audio
from hypothesis import given
from hypothesis import strategies as st

from asrconf.io.audio import RATE, Recording
from asrconf.models import loudness
from asrconf.scoring import segmenting
from asrconf.transcript import words_of

SEGMENTS = [(0, 10), (10, 20), (20, 30)]
HEARD = ["it was the best of times", "and the rain fell on the town", "the end came at last"]


def place(line, heard=HEARD):
    return segmenting.place_words(line.split(), SEGMENTS, [*map(words_of, heard)], "en")


@pytest.fixture(scope="module")
def talk(tmp_path_factory, sample):
    parts = [np.pad(sample.samples, (0, pause * RATE)) for pause in (0, 1, 25, 3, 0)]
    return Recording(write_audio(tmp_path_factory.mktemp("talk") / "a.wav", np.concatenate(parts)))


def test_cuts_fall_in_pauses(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 40 * RATE)
    for start in (9, 21):
        noise[start * RATE : int((start + 0.4) * RATE)] *= 0.01
    segments = segmenting.cut(Recording(write_audio(tmp_path / "a.wav", noise)), 0, 40)
    edges = list(itertools.chain(*segments))
    assert edges == pytest.approx([0, 9.2, 9.2, 21.2, 21.2, 40], abs=0.1)


def test_each_long_pause_ends_a_piece(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 22 * RATE)
    for start in (3, 8, 17):
        noise[start * RATE : (start + 1) * RATE] *= 0.01
    recording = Recording(write_audio(tmp_path / "a.wav", noise))
    starts = [start for start, _ in segmenting.cut(recording, 0, 22)]
    assert starts == pytest.approx([0, 3.5, 8.5, 17.5], abs=0.3)
    assert segmenting.cut(recording, 0, 20) == [(0, 20)]


def test_a_piece_is_halved_only_in_a_pause(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 12 * RATE)
    noise[4 * RATE : int(4.5 * RATE)] *= 0.2
    recording = Recording(write_audio(tmp_path / "a.wav", noise))
    edges = list(itertools.chain(*segmenting.halve(recording, (1, 9))))
    assert edges == pytest.approx([1, 4.25, 4.25, 9], abs=0.1)
    for span in [(5, 12), (3.5, 5)]:
        assert segmenting.halve(recording, span) == [span]


def test_speech_between_loud_hisses_is_no_pause(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.002, 21 * RATE)
    for start in (2.5, 4):
        noise[int(start * RATE) :][:2000] += 0.5 * np.hanning(2000) * np.sin(np.arange(2000) * 2.5)
    segments = segmenting.cut(Recording(write_audio(tmp_path / "a.wav", noise)), 0, 21)
    assert segments[0][1] >= segmenting.SHORT_SEGMENTS[0]


@given(st.floats(0, 5), st.floats(0.001, 60))
def test_pieces_cover_any_span(talk, start, seconds):
    segments = segmenting.cut(talk, start, start + seconds)
    assert (segments[0][0], segments[-1][1]) == (start, start + seconds)
    assert all(one[1] == other[0] for one, other in itertools.pairwise(segments))
    assert all(min(seconds, 1.9) - 1e-6 <= end - begin <= 20 + 1e-6 for begin, end in segments)


def test_silence_and_steady_noise_but_not_quiet_or_noisy_speech(sample):
    noise = np.random.default_rng(0).normal(0, 1, len(sample.samples))
    assert loudness.is_silent(noise * 0)
    assert loudness.is_silent(noise * 1e-3)
    assert not loudness.is_silent(sample.samples * 1e-3)
    assert not loudness.is_silent(sample.samples + noise * sample.samples.std())


def test_misheard_words_stay_in_their_piece():
    line = "it was the best of dimes hand the rain fell on the town the end came at last"
    assert place(line) == [0] * 6 + [1] * 7 + [2] * 5


def test_a_missing_passage_is_skipped():
    assert place(f"{HEARD[0]} {HEARD[2]}") == [0] * 6 + [2] * 5


def test_a_silent_piece_gets_no_words():
    assert place(f"{HEARD[0]} {HEARD[2]}", [HEARD[0], "", HEARD[2]]) == [0] * 6 + [2] * 5


def test_text_past_the_audio_has_no_place():
    places = place(" ".join(HEARD) + " whatever" * 500)
    assert places == [0] * 6 + [1] * 7 + [2] * 5 + [None] * 500


LINES = st.lists(st.sampled_from(["a", "the", "cat", "sat", "36"]), max_size=12).map(" ".join)


@given(LINES, st.tuples(LINES, LINES, LINES))
def test_words_keep_their_order(line, heard):
    places = [index for index in place(line, heard) if index is not None]
    assert places == sorted(places)
    assert set(places) <= {0, 1, 2}


def test_a_transcripts_times_place_what_was_not_heard_unless_they_are_off():
    line, heard = f"{HEARD[0]} hello {HEARD[2]}".split(), [*map(words_of, [HEARD[0], "", HEARD[2]])]
    hints = np.array([1, 2.5, 4, 6, 7.5, 9, 9.6, 21, 23, 25, 27, 29])
    places = [
        segmenting.place_words(line, SEGMENTS, heard, "en", list(hints - off))[6] for off in (0, 5)
    ]
    assert places == [0, 1]
