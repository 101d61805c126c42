"""Splitting, joining, speakers and times, in the user's own kind of file."""

import json
from dataclasses import replace

import av
import pytest
from helpers import read_lines
from review.samples import CUES, exports_after, scored, written

from asrconf.evaluation.references import read_review
from asrconf.io import formats
from asrconf.review import content
from asrconf.review.decisions import decisions_in
from asrconf.transcript import Gap, Utterance, Word, words_of

MEETING = """Minutes of the call

Host   0:00
We sow the beans. Do you? Then we wait.
Later we pick.

Guest   0:07
Good.
"""
VOICES = """WEBVTT

00:00:00.000 --> 00:00:03.000
<v Host>We <i>sow the beans.</i> Do you?

NOTE check this

00:00:03.000 --> 00:00:05.000 align:start
<v Guest>We do.

"""


@pytest.fixture
def edited(tmp_path):
    """Edits a file. It checks that `convert` makes the same of the native export."""

    def edit(name, source, *steps):
        files = exports_after(scored(tmp_path / name, source), *steps)
        (tmp_path / "done.jsonl").write_text(files.pop("jsonl"), encoding="utf-8")
        for suffix, text in files.items():
            done = formats.read(tmp_path / "done.jsonl")
            assert written(done, tmp_path / f"done.{suffix}") == text
            formats.write(copy := tmp_path / f"copy.{suffix}", done)
            assert copy.read_text(encoding="utf-8") == text
        return files[name.rpartition(".")[2]]

    return edit


def test_a_cue_is_split_where_its_words_are_heard_and_another_is_joined(edited):
    assert edited(
        "a.srt", CUES, ["is", "split"], ["Ask", "join"], ["The", "retime", {"start": 0.2}]
    ) == (
        "1\n00:00:00,200 --> 00:00:02,000\nThe <i>whether,</i> said Jon,\n\n"
        "2\n00:00:02,000 --> 00:00:04,000\nis gold uh.\n\n"
        "3\n00:00:04,000 --> 00:00:08,000\nThanks. Ask jon for 15 inches.\n\n"
    )


def test_a_joined_cue_gets_two_lines_whose_break_can_be_moved(edited):
    steps = [["Thanks.", "join"]]
    assert "said Jon, is gold uh. Thanks.\n\n2\n" in edited("a.srt", CUES, *steps)
    steps += [["Ask", "join"]]
    assert "Jon, is gold uh.\nThanks. Ask jon for 15 inches.\n" in edited("a.srt", CUES, *steps)
    steps += [["Thanks.", "toggleRow"], ["Ask", "toggleRow"]]
    assert "uh. Thanks.\nAsk jon" in edited("a.srt", CUES, *steps)


def test_tags_and_voices_outlive_a_split(edited):
    assert edited("a.vtt", VOICES, ["the", "split"], ["Do you?", "give", "Guest"]) == (
        "WEBVTT\n\n"
        "00:00:00.000 --> 00:00:01.000\n<v Host>We <i>sow</i>\n\n"
        "00:00:01.000 --> 00:00:02.000\n<v Host><i>the beans.</i>\n\n"
        "00:00:02.000 --> 00:00:03.000\n<v Guest>Do you?\n\nNOTE check this\n\n"
        "00:00:03.000 --> 00:00:05.000 align:start\n<v Guest>We do.\n\n"
    )
    joined = edited("a.vtt", VOICES, ["do.", "join"])
    assert joined.endswith("<v Host>We <i>sow the beans.</i> Do you? We do.\n\nNOTE check this\n\n")


def test_part_of_a_turn_gets_a_label_like_the_files_own(edited):
    assert edited("a.txt", MEETING, ["Do you?", "give", "Guest"]) == MEETING.replace(
        " Do you? ", "\n\nGuest   0:02\nDo you?\n\nHost   0:03\n"
    )
    assert edited("a.txt", MEETING, ["Good.", "join"]) == MEETING.replace("\n\nGuest   0:07\n", " ")
    labelled = "A: We sow.\nB: Do you? Yes.\n"
    assert edited("a.txt", labelled, ["Yes.", "give", "C"], ["We sow.", "give", "B"]) == (
        "B: We sow.\nB: Do you?\nC: Yes.\n"
    )


@pytest.mark.parametrize("suffix", ["ass", "ttml", "TextGrid", "vtt"])
def test_other_formats_get_the_new_speakers_and_times(tmp_path, suffix):
    turns = [(0, 3, "Host", "We sow the beans. Do you?"), (3, 5, "Guest", "We do.")]
    lines = [
        Utterance(name, words_of(said), None, *span, speaker=name, recording="talk")
        for *span, name, said in turns
    ]
    formats.write(source := tmp_path / f"a.{suffix}", lines)
    lines = scored(source, source.read_text(encoding="utf-8"))
    files = exports_after(lines, ["Do you?", "give", "Chair"], ["do.", "retime", {"end": 6}])
    (tmp_path / "done.jsonl").write_text(files["jsonl"], encoding="utf-8")
    formats.write(copy := source.with_stem("b"), formats.read(tmp_path / "done.jsonl"))
    turns = sorted((each.start, each.end, each.speaker) for each in formats.read(copy))
    assert turns == [(0, 2, "Host"), (2, 3, "Chair"), (3, 6, "Guest")]


def test_a_tables_own_columns_follow_a_split(tmp_path):
    table = "start,end,speaker,text\n0.0,3.0,A,We sow. Do you?\n"
    files = exports_after(scored(tmp_path / "a.csv", table), ["Do you?", "give", "B"])
    (tmp_path / "done.jsonl").write_text(files["jsonl"], encoding="utf-8")
    formats.write(tmp_path / "b.csv", formats.read(tmp_path / "done.jsonl"), "csv-listing")
    rows = [(u.start, u.end, u.speaker, u.text) for u in formats.read(tmp_path / "b.csv")]
    assert rows == [(0, 1, "A", "We sow."), (1, 3, "B", "Do you?")]


def test_verdicts_stay_with_their_words_through_two_reviews_that_split(tmp_path):
    steps = [["said", "remove"], ["gold", "type", "very cold"], ["is", "split"]]
    (done := tmp_path / "done.jsonl").write_text(
        exports_after(scored(tmp_path / "a.srt"), *steps)["jsonl"]
    )
    steps = [["Jon,", "split"], ["is", "join"], ["The", "confirm"]]
    done.write_text(exports_after(formats.read(done), *steps)["jsonl"])
    lines = formats.read(done)[:2]
    assert [each.text for each in lines] == ["The <i>whether,</i>", "Jon, is very cold uh."]
    assert [decisions_in(each).words for each in lines] == [{0}, {2, 3}]
    assert [each.text for each in read_review(done).utterances[:2]] == [
        "The <i>whether,</i>",
        "said Jon, is gold uh.",
    ]
    assert len({line["id"] for line in read_lines(done)}) == 4


@pytest.mark.parametrize("typed", ["<i>", "<3.5>", "<inaudible>", "{\\an8}"])
def test_a_player_shows_what_was_typed(edited, tmp_path, typed):
    edited("a.srt", CUES, ["15", "type", typed])
    with av.open(tmp_path / "done.srt") as file:
        *_, cue = (each for packet in file.demux() for each in packet.decode())
    # FFmpeg turns tags into ASS's, or drops them.
    assert cue.ass.decode().replace("\u2060", "").endswith(f"Ask jon for\\N{typed} inches.")
    assert not {"{\\i1}", "{\\an8}"} & {cue.ass.decode().rpartition("\\N")[2].split()[0]}


def test_a_split_shares_out_what_a_condensed_cue_leaves_out(tmp_path):
    first, *_ = scored(tmp_path / "a.srt")
    omissions = (Gap(0, 1, "well", 0), Gap(2, 2.1, "really", 5), Gap(3.5, 4, "you know", 7))
    files = exports_after([replace(first, omissions=omissions)], ["is", "split"])
    lines = [json.loads(line)["omissions"] for line in files["jsonl"].splitlines()]
    assert [[(each["heard"], each["before"]) for each in line] for line in lines] == [
        [("well", 0)],
        [("really", 1), ("you know", 3)],
    ]


def test_a_figure_of_several_words_is_one_doubt():
    spellings = "pay four hundred and fifty five, one to two".split()
    words = tuple(Word(each, alternatives=("two",) * (each == "to")) for each in spellings)
    (line,) = content.describe([Utterance("a", words)], [], [None])["lines"]
    assert [slot["word"]["text"] for slot in line["slots"] if slot.get("goesOnFigure")] == [
        "hundred",
        "and",
        "fifty",
        "five,",
    ]
