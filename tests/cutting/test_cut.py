"""`asrconf cut`."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import read_lines, write_audio
from scored import sound_of, spoken

import asrconf
from asrconf.io import clip_folders
from asrconf.io.audio import RATE, Recording
from asrconf.models.parakeet import overlap
from asrconf.transcript import CROSS_TALK, Gap

A, B, C = "we went down to the sea,", "and then we had some lunch.", "it was a very fine day."


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """An empty folder, and no model to tell voices apart, which would find none in a tone."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(overlap, "classifier", lambda may_download: None)


def recorded(*lines, seconds=30):
    write_audio(lines[0].audio, sound_of(lines, seconds))
    return [*lines]


def texts(*lines, **settings):
    return [clip.text for clip in asrconf.cut(recorded(*lines), "clips", **settings)]


def with_word(line, index, **changes):
    words = [*line.words]
    words[index] = replace(words[index], **changes)
    return replace(line, words=tuple(words))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda line: with_word(line, 8, flagged=True), "doubtful words"),
        (lambda line: with_word(line, 8, confidence=0.9, scores={"a:b": 0}), "doubtful words"),
        (lambda line: with_word(line, 8, unchecked=CROSS_TALK), "cross-talk"),
        (lambda line: with_word(line, 8, text="[name]", scores={}), "redactions"),
        (lambda line: replace(line, gaps=(Gap(4.6, 4.8, "so", 8),)), "the transcript lacks"),
    ],
)
def test_one_fault_costs_only_its_phrase(spoil, reason):
    assert texts(spoil(spoken(f"{A} | {B} | {C}", 1)), rejects="rejects.csv") == [A, C]
    assert reason in Path("rejects.csv").read_text()


def test_clips_hold_all_of_their_words_and_end_at_sentences():
    clips = asrconf.cut(recorded(spoken(f"{C} | {A} | {B} | {C}", 1)), "clips", max_seconds=6)
    assert [clip.text for clip in clips] == [C, f"{A} {B}", C]
    for clip in clips:
        samples = (recording := Recording(clip.audio)).read(0, recording.seconds)
        loud = np.flatnonzero(abs(samples) > 0.01) / RATE
        assert 0.1 < loud[0] < 0.3 and 0.1 < recording.seconds - loud[-1] < 0.3
        assert loud[0] == pytest.approx(clip.words[0].start, abs=0.01)


def test_no_clip_ends_where_there_is_no_pause():
    assert texts(spoken(f"{A} {B} !bad {C} | {C}", 1)) == [C]


def test_a_clip_has_one_speaker_and_a_usable_length():
    turns = [(A, 1, "Ann"), (B, 4, "Bo"), ("Yes.", 7, "Ann"), (C, 8, "Bo")]
    assert texts(*(spoken(line, at, speaker=who) for line, at, who in turns)) == [A, B, C]


def test_voices_are_told_apart_where_the_transcript_names_none(monkeypatch):
    # In tenths of a second: one speaker, then another, who is talked over in the last phrase.
    classes = np.eye(7)[np.repeat([0, 1, 0, 2, 0, 2, 4, 2, 0], [2, 24, 4, 24, 4, 10, 6, 8, 18])]
    monkeypatch.setattr(overlap, "classifier", lambda may_download: lambda samples: classes)
    assert texts(spoken(f"{A} | {B} | {C}", 0.2)) == [A, B]


def test_each_channel_is_cut_alone():
    lines = [spoken(A, 1, channel="A"), spoken(B, 2, channel="B")]
    write_audio("talk.wav", [sound_of([line], 6) for line in lines])
    clips = asrconf.cut(lines, "clips")
    assert [(clip.text, round(clip.end, 1)) for clip in clips] == [(A, 2.9), (B, 2.9)]


def test_the_text_is_plain_with_its_spoken_form_beside_it():
    line = with_word(
        spoken("<i>In</i> 2019 we paid $5 each.", 1), 1, reading="two thousand nineteen"
    )
    texts(line)
    (row,) = read_lines(Path("clips/metadata.jsonl"))
    assert row["text"] == "In 2019 we paid $5 each." and Path("clips", row["file_name"]).is_file()
    assert row["spoken_text"] == "in two thousand nineteen we paid five dollars each"


def test_the_scorer_records_how_a_figure_was_read(hears):
    hears.sentence = "in two thousand nineteen we left"
    (line,) = asrconf.flag("talk.ogg", "In 2019 we left")
    assert [word.reading for word in line.words] == [None, "two thousand nineteen", None, None]


def test_a_target_drops_the_least_sure_clips():
    lines = spoken(A, 1), with_word(spoken(B, 8), 2, confidence=0.75)
    assert (texts(*lines), texts(*lines, target_wer=0.02)) == ([A, B], [A])
    assert len([*Path("clips").rglob("*.flac")]) == 1
    with pytest.raises(asrconf.InputError, match="no clip is left: 6 s of clips above the target"):
        texts(*lines, target_wer=0.001)


@pytest.mark.parametrize(
    ("format", "name"), [("nemo", "manifest.json"), ("lhotse", "cuts.jsonl"), ("kaldi", "kaldi")]
)
def test_each_listing_is_read_back_and_its_folder_is_replaced(format, name):
    for _ in range(2):
        texts(spoken(A, 1), spoken(B, 8), format=format, rejects="clips/rejects.csv")
    clips = asrconf.read(Path("clips", name))
    assert [(clip.text, os.path.isfile(clip.audio)) for clip in clips] == [(A, True), (B, True)]


def test_datasets_loads_the_shards_of_a_corpus(run):
    datasets = pytest.importorskip("datasets")
    first, second = spoken(A, 1, audio="test.wav"), spoken(B, 2, audio="dev.wav", speaker="Bo")
    asrconf.write("a.jsonl", recorded(first) + recorded(second))
    for shard in ("1/2", "2/2"):
        result = run("cut", "a.jsonl", "-o", "clips", "--shard", shard, "--summary", "a.json")
        assert result.out.startswith("Kept 3 s of 30 s, in 1 clip with")
    summary = json.loads(Path("a.json").read_text())
    assert summary["kept"]["seconds"] + sum(summary["seconds_lost"].values()) == pytest.approx(30)
    # Decoding the audio takes torchcodec, so the recipe does that.
    loaded = datasets.load_dataset("audiofolder", data_dir="clips", cache_dir="c", streaming=True)
    assert sorted(row["text"] for row in loaded["train"].select_columns("text")) == sorted([A, B])


def test_only_a_folder_of_our_own_is_replaced(refused):
    asrconf.write("a.jsonl", recorded(spoken(A, 1)))
    texts(spoken(A, 1))
    assert "would be replaced, and" in refused("cut", "clips/metadata.jsonl", "-o", "clips")
    assert "no shard of this run" in refused("cut", "a.jsonl", "-o", "clips", "--shard", "1/2")
    Path("clips/audio/notes.txt").write_text("mine")
    for folder in ("clips", "clips/audio", ".", "talk.wav"):
        assert "did not write" in refused("cut", "a.jsonl", "-o", folder)


def test_a_stopped_run_leaves_the_earlier_folder(monkeypatch):
    texts(spoken(C, 1))
    before, contents = sorted(Path().rglob("*")), iter([b"first"])
    monkeypatch.setattr(clip_folders, "flac", lambda samples: next(contents, None) or exit(143))
    with pytest.raises(SystemExit):
        texts(spoken(A, 1), spoken(B, 8))
    assert sorted(Path().rglob("*")) == before and asrconf.read("clips/metadata.jsonl")[0].text == C


def test_a_corpus_resumes_without_scoring_again(hears, run, sample, monkeypatch):
    Path("corpus").mkdir()
    Path("talk.ogg").rename("corpus/talk.ogg")
    Path("corpus/talk.txt").write_text(sample.text)
    assert "no clip is left" in run("cut", "corpus", "-o", "clips", "--min-seconds", "15").err
    encodings = hears.encodings
    assert "Resuming" in run("cut", "corpus", "-o", "clips", "--min-seconds", "15").err
    assert hears.encodings == encodings


def test_the_real_model_cuts_around_a_wrong_word(default_model, run, sample):
    Path("a.txt").write_text(sample.text.replace("cold", "gold"))
    assert run("cut", sample.audio, "a.txt", "-o", "clips").status == 0
    (clip,) = asrconf.read("clips/metadata.jsonl")
    assert clip.text == sample.text.partition(". ")[2]
    (again,) = asrconf.flag(clip.audio, clip.text)
    assert again.confidence > 0.7 and not again.gaps
