"""A WER with no reference, ranking transcripts by it, and filtering to it."""

import csv
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import read_lines, write_lines
from hypothesis import given
from hypothesis import strategies as st

from asrconf.calibration.filtering import Costs
from asrconf.calibration.wer import Tally
from asrconf.transcript import Gap, Utterance, Word

BAD = "The leather will burn cold in the north. Expect fifty inches of snow on the hills, and ice."


@pytest.fixture
def corpus(hears, run, sample):
    """`a.jsonl`: two right recordings by Ann, and a bad one by Bo."""
    lines = {"a": sample.text, "b": BAD, "c": sample.text}
    records = []
    for name, line in lines.items():
        Path(f"{name}.ogg").write_bytes(sample.audio.read_bytes())
        speaker = "Bo" if line == BAD else "Ann"
        records.append({"id": name, "audio": f"{name}.ogg", "text": line, "speaker": speaker})
    write_lines(Path("in.jsonl"), records)
    assert run("flag", "in.jsonl", "-o", "a.jsonl", "--summary", "a.json").status == 0


def test_the_summary_estimates_each_recording_and_speaker(corpus, run):
    summary = json.loads(Path("a.json").read_text())
    bad, right = summary["recordings"]["b"], summary["speakers"]["Ann"]
    low, high = bad["estimated_wer_interval"]
    assert low < 10 / 25 < high
    assert bad["estimated_wer"] == pytest.approx(10 / 25, rel=0.3)
    assert right["estimated_wer"] < 0.03 < summary["estimated_wer"] < bad["estimated_wer"]
    assert (summary["utterances"], right["utterances"], right["flagged"]) == (3, 2, 0)
    run("convert", "a.jsonl", "a.txt", "--summary", "b.json")
    assert json.loads(Path("b.json").read_text()) == summary


def test_without_a_stored_count_words_and_gaps_give_it():
    words = (Word("21", confidence=0.5), Word("uh", confidence=0.1), Word("cats", confidence=1.0))
    tally = Tally.of([Utterance("a", words, gaps=(Gap(0, 1, "sat"),), calibrated=True)])
    assert tally.wer == (2 * 0.5 + 1) / 4
    assert Tally.of([Utterance("a", words, calibrated=False)]).wer is None


def test_failing_has_its_own_status_and_still_writes(corpus, run):
    assert run("flag", "in.jsonl", "--fail-above", "50%").status == 0
    for command in (["flag", "in.jsonl", "-o", "b.txt"], ["convert", "a.jsonl", "c.txt"]):
        result = run(*command, "--fail-above", "5%")
        assert (result.status, Path(command[-1]).exists()) == (4, True)
        assert result.err.endswith("is above 5%\n")


def test_filtering_keeps_the_good_and_says_why_not_the_rest(corpus, run):
    options = ["--target-wer", "5%", "--plot", "hours.svg", "--summary", "b.json"]
    result = run("convert", "a.jsonl", "kept.jsonl", *options, "--rejects", "rest.csv")
    assert re.search(r"Kept 1\d s of 2\d s, in 2 of 3 utterances", result.err)
    assert [record["id"] for record in read_lines(Path("kept.jsonl"))] == ["a", "c"]
    (row,) = csv.DictReader(Path("rest.csv").read_text().splitlines())
    assert "leather" in row["reject_reason"]
    assert "missing: on the roads by friday morning" in row["reject_reason"]
    assert json.loads(Path("b.json").read_text())["kept"]["estimated_wer"] < 0.05
    assert "<svg" in Path("hours.svg").read_text()
    for _ in range(2):  # the folder can be written again
        assert run("convert", "a.jsonl", "kept", *options, "--rejects", "rest").status == 0
    assert Path("rest/utt2reason").read_text().startswith("b estimated WER")


def test_a_target_that_nothing_meets_leaves_earlier_files(corpus, refused):
    for name in ("kept.jsonl", "rest.jsonl", "b.json"):
        Path(name).write_text("earlier")
    options = ["--target-wer", "0.001%", "--rejects", "rest.jsonl", "--summary", "b.json"]
    assert "the best has" in refused("convert", "a.jsonl", "kept.jsonl", *options)
    assert {Path(name).read_text() for name in ("kept.jsonl", "rest.jsonl", "b.json")} == {
        "earlier"
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rejects", "r.jsonl"], "needs --target-wer"),
        (["--target-wer", "2%", "--rejects", "r.srt"], "no room for reasons"),
        (["--target-wer", "2"], "between 0 and 1"),
        (["--summary", "a.jsonl"], "is also an input"),
        (["--target-wer", "2%", "--rejects", "b.jsonl"], "another output"),
        (["--plot", "hours.gif"], ".png"),
        (["--summary", "s.json"], "holds no scores"),
    ],
)
def test_bad_options_are_refused(refused, options, message):
    write_lines(Path("a.jsonl"), [{"id": "a", "text": "some words"}])
    assert message in refused("convert", "a.jsonl", "b.jsonl", *options)


@given(st.lists(st.tuples(st.floats(0, 3), st.integers(1, 30)), min_size=1, max_size=7))
def test_filtering_meets_the_target_with_as_many_equal_clips_as_can_be(clips):
    errors, words = np.array(clips, float).T
    costs = Costs(np.ones(len(clips)), errors, words)
    kept = costs.within(0.05)
    assert costs.wer(kept) <= 0.05 + 1e-9
    subsets = map(np.array, itertools.product([False, True], repeat=len(clips)))
    assert kept.sum() >= max(each.sum() for each in subsets if costs.wer(each) <= 0.05 - 1e-9)


def test_compare_ranks_and_shows_the_differences(hears, run, sample):
    lines = {
        "bad.txt": BAD,
        "right.txt": sample.text,
        "one.txt": sample.text.replace("ice", "rice"),
    }
    for name, line in lines.items():
        Path(name).write_text(line)
    result = run("compare", "talk.ogg", *lines, "--summary", "a.json")
    ranking = json.loads(Path("a.json").read_text())["ranking"]
    assert [each["transcript"] for each in ranking] == ["right.txt", "one.txt", "bad.txt"]
    assert hears.encodings == 1
    rows = [line.split() for line in result.out.splitlines()]
    assert [(row[0], row[-1]) for row in rows[1:4]] == [
        ("right.txt", "weather"),
        ("one.txt", "weather"),
        ("bad.txt", "leather"),
    ]
    assert rows[-3][:2] == ["1", "right.txt"]
    assert "flatters" not in result.err


def test_compare_takes_nemos_predictions_and_not_its_references(hears, run, sample):
    record = {"audio_filepath": "talk.ogg", "text": sample.text, "pred_text": BAD}
    write_lines(Path("nemo.json"), [record])
    Path("one.txt").write_text(sample.text.replace("ice", "rice"))
    run("compare", "talk.ogg", "nemo.json", "one.txt", "--summary", "a.json")
    ranking = json.loads(Path("a.json").read_text())["ranking"]
    assert [each["transcript"] for each in ranking] == ["one.txt", "nemo.json"]


def test_a_clip_that_a_transcript_lacks_counts_against_it(hears, run, sample):
    for folder in ("audio", "whole", "half"):
        Path(folder).mkdir()
    for name in "ab":
        Path(f"audio/{name}.ogg").write_bytes(sample.audio.read_bytes())
        Path(f"whole/{name}.txt").write_text(sample.text)
    Path("half/a.txt").write_text(sample.text)
    run("compare", "audio", "half", "whole", "--summary", "a.json")
    first, second = json.loads(Path("a.json").read_text())["ranking"]
    assert (first["transcript"], second["estimated_wer"] > 0.3) == ("whole", True)


def test_a_scorers_own_family_is_warned_of(hears, run, sample):
    assert "flatters" in run("flag", "talk.ogg", "--summary", "a.json").err
    hears.sentence = "we sat " * 55
    Path("a.txt").write_text(hears.sentence)
    assert "itself writes" in run("flag", "talk.ogg", "a.txt", "--summary", "a.json").err
