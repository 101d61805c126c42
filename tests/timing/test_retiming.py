"""Subtitles that are out of step: saying so, moving them, and writing them as data."""

import itertools
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import read_lines, write_audio
from hypothesis import given
from hypothesis import strategies as st
from scored import cue, sound_of, spoken, unheard_cue

import asrconf
from asrconf import models
from asrconf.timing import describing
from asrconf.timing.syncing import sync

LINE = "this is our line"
STARTS = [round(10 + 4 * number + random.Random(number).random(), 2) for number in range(30)]
SRT = "1\r\n00:00:0{},100 --> 00:00:0{},500\r\n"
SRT += "The <i>weather</i> will turn\r\nbold in the north tonight.\r\n"


def shown(where):
    return [cue(LINE, start, where(start)) for start in STARTS]


def starts(cues):
    return pytest.approx([each.start for each in cues], abs=0.02)


def said(cues):
    return "; ".join(describing.sentences(sync(cues)))


@pytest.mark.parametrize(
    ("where", "sentence"),
    [
        (lambda time: time - 7.5, "7.5 s early"),
        (lambda time: 2 + time * 25 / 23.976, "2.0 s late at the start, drifting by 4.3%"),
        (lambda time: time * 1.017, "on time at the start, drifting by 1.7%"),
        (lambda time: time + 30 * (time > 70), "on time at the start, jumping by +30.0 s at 1:10"),
    ],
)
def test_cues_out_of_step_are_described_and_moved(where, sentence):
    assert said(shown(where)) == f"the cues are {sentence}"
    assert starts(asrconf.retime(shown(where))) == STARTS


def test_a_subtitlers_lead_in_is_in_sync():
    cues = shown(lambda time: time - 0.5 * random.Random(time).random())
    assert (said(cues), asrconf.retime(cues)) == ("", cues)


def test_a_single_cue_is_named_and_moves_alone():
    cues = shown(lambda time: time + 3 * (time == STARTS[4]))
    moved = asrconf.retime(cues)
    assert said(cues) == "1 cue is off: cue 5 at 0:29 is 3.0 s late"
    assert starts(moved) == STARTS and moved[:4] + moved[5:] == cues[:4] + cues[5:]


def test_signs_move_with_their_neighbours_and_a_removed_scene_goes(caplog):
    cues = shown(lambda time: time + 5 + 12 * (time > 70))
    scene = [unheard_cue("not in this edit", 75 + 4 * number) for number in range(3)]
    signs = [unheard_cue("[door]", cues[index].end + 0.1, 0.7) for index in (2, 20)]
    *moved, first, second = asrconf.retime([*cues, *scene, *signs])
    assert starts(moved) == STARTS and 'no time for them: "not in this edit"' in caplog.text
    assert starts([first, second]) == [STARTS[2] + 2.1, STARTS[20] + 2.1]


def test_a_few_chance_matches_tell_nothing_of_another_recordings_cues():
    cues = [*(unheard_cue("of some other film", time) for time in STARTS), cue(LINE, 5, 200)]
    assert said(cues) == ""


def test_a_word_matched_in_an_inserted_scene_moves_nothing():
    cues = shown(lambda time: time)
    first, *rest = cues[0].words
    cues[0] = replace(cues[0], words=(replace(first, start=2.0, end=2.2), *rest))
    assert asrconf.retime(cues) == cues


@given(
    st.floats(-9, 40),
    st.floats(0.8, 1.25),
    st.dictionaries(st.integers(0, 29), st.floats(-9, 9), max_size=4),
)
def test_no_cue_comes_to_overlap_another_or_gets_too_short(offset, rate, errors):
    cues = [
        cue(LINE, time, max(rate * time + offset + errors.get(number, 0), 0), 2.9 * rate)
        for number, time in enumerate(STARTS)
    ]
    moved = asrconf.retime(cues)
    assert [each.text for each in moved] == [each.text for each in cues]
    assert all(each.start >= 0 and each.end - each.start > 0.99 for each in moved)
    for (one, new_one), (other, new_other) in itertools.combinations(
        zip(cues, moved, strict=True), 2
    ):
        if one.end <= other.start or other.end <= one.start:
            assert min(new_one.end, new_other.end) <= max(new_one.start, new_other.start) + 0.002


def test_a_manifest_has_each_line_at_its_own_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cues = [*shown(lambda time: 2 + 1.04 * time), unheard_cue("[music]", 140)]
    write_audio("talk.wav", sound_of(cues[:-1], 130))
    asrconf.write("a.manifest.json", cues)
    for row, start in zip(read_lines(Path("a.manifest.json")), STARTS, strict=True):
        assert start - 0.3 < row["offset"] <= start
        assert row["offset"] + row["duration"] == pytest.approx(start + 1.6, abs=0.3)


def test_a_corpus_keeps_its_own_segments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [replace(spoken(LINE, 3), start=0, end=6), replace(spoken(LINE, 5), start=4.5, end=9)]
    asrconf.write("data", rows)
    assert [(u.start, u.end) for u in asrconf.read("data")] == [(0, 6), (4.5, 9)]


def test_an_audio_folder_gets_a_file_for_each_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_audio("talk.wav", sound_of(lines := [spoken(LINE, 1), spoken(LINE, 4)], 7))
    write_audio("whole.wav", sound_of([], 1))
    for _ in range(2):
        whole = spoken("all", 0, audio="whole.wav", end=None)
        asrconf.write("out/metadata.jsonl", [*lines, whole], format="huggingface")
    names = [row["file_name"] for row in read_lines(Path("out/metadata.jsonl"))]
    assert names == [f"metadata.audio/00000{name}" for name in ("1.flac", "2.flac", "3.wav")]
    assert asrconf.io.audio.describe(f"out/{names[1]}").seconds == pytest.approx(1.6)


def test_the_commands_report_and_change_only_times(hears, run, monkeypatch):
    hears.sentence = "The weather will turn cold in the north tonight."
    Path("late.srt").write_bytes(SRT.format(3, 9).encode())
    flagged = run("flag", "talk.ogg", "late.srt", "-o", "a.jsonl", "--summary", "summary.json")
    assert "s late; asrconf retime mends that" in flagged.err
    found = json.loads(Path("summary.json").read_text())["subtitles"]["talk"]
    assert not found["in_sync"] and found["cues"][0]["seconds_late"] > 2
    assert run("retime", "talk.ogg", "late.srt", "-o", "b.srt").status == 0
    lines = Path("b.srt").read_bytes().split(b"\r\n")
    assert lines.pop(1).startswith(b"00:00:00,") and lines[1:] == SRT.encode().split(b"\r\n")[2:]
    assert "in sync" in run("retime", "talk.ogg", "b.srt", "-o", "c.srt").err
    monkeypatch.delattr(models, "load")
    run("retime", "a.jsonl", "-o", "d.srt")
    assert Path("b.srt").read_bytes() == Path("c.srt").read_bytes() == Path("d.srt").read_bytes()


def test_what_cannot_be_retimed_is_refused_in_one_line(hears, refused):
    Path("a.srt").write_text(SRT.format(1, 5))
    Path("a.txt").write_text("The weather.")
    hears.sentence = "Please leave a message after this tone for our office."
    assert "of another recording" in refused("retime", "talk.ogg", "a.srt", "-o", "b.srt")
    assert "holds no subtitles" in refused("retime", "talk.ogg", "a.txt", "-o", "b.srt")
    assert "and its subtitles" in refused("retime", "talk.ogg", "-o", "b.srt")
    assert "is also an input" in refused("retime", "talk.ogg", "a.srt", "-o", "a.srt")
    assert not Path("b.srt").exists()


def test_an_engines_own_word_times_do_not_hide_where_the_words_are(hears, sample):
    words = [
        {"word": f" {w}", "start": 60 + n, "end": 61 + n} for n, w in enumerate(sample.text.split())
    ]
    asrconf.write("a.jsonl", asrconf.flag("talk.ogg", {"segments": [{"words": words}]}))
    (line,) = asrconf.read("a.jsonl")
    assert line.words[0].start == 60 and line.words[0].aligned[0] < 1
    asrconf.write("data", line)
    assert asrconf.read("data")[0].end < sample.seconds + 0.001


def test_lines_with_no_times_meet_between_their_words(hears, sample):
    first, second = asrconf.flag("talk.ogg", sample.text.replace(". ", ".\n"))
    assert first.words[-1].start < first.end <= second.start <= second.words[0].start


@pytest.mark.parametrize("late", [2, 30])
def test_the_last_line_of_lyrics_is_as_late_as_the_rest(hears, sample, late):
    lines = asrconf.flag("talk.ogg", sample.text.replace(". ", ".\n"))
    timed = [f"[00:{late + each.words[0].start:05.2f}]{each.text}\n" for each in lines]
    Path("a.lrc").write_text("".join(timed))

    assert said(asrconf.flag("talk.ogg", "a.lrc")) == f"the cues are {late}.0 s late"
