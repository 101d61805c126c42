"""Subtitles that leave out words on purpose."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from scored import cue

import asrconf
from asrconf.calibration.recordings import USUAL, Conventions
from asrconf.pipeline import condensed
from asrconf.pipeline.verdicts import verdict
from asrconf.transcript import Gap

LINES = [
    ("We sold the house", 2, "what was left of", "shortened"),
    ("They took twenty boxes", 2, "I would say about", "shortened"),
    ("They took twenty boxes", 3, "five", "check meaning"),
    ("It was their fault", 2, "not", "check meaning"),
    ("Well, it was late", 1, "I don't know really", "shortened"),
    ("They paid !fifty pounds", 0, "and so", "check meaning"),
    ("It was a !fine day", 0, "and so", "doubtful"),
    ("That is all", 0, "", "ok"),
]


@pytest.fixture
def cues():
    return [
        replace(
            cue(line, 5 * n + 1, 5 * n + 1),
            gaps=(Gap(5 * n, 5 * n + 0.2, lost, at, 0.9),) * bool(lost),
        )
        for n, (line, at, lost, _) in enumerate(LINES)
    ]


def test_only_what_changes_the_meaning_stays_a_gap(cues, tmp_path):
    asrconf.write(tmp_path / "a.jsonl", [*condensed.judge(cues, USUAL)])
    judged = asrconf.read(tmp_path / "a.jsonl")
    assert [gap.heard for each in judged for gap in each.gaps] == ["five", "not"]
    assert [*map(verdict, judged)] == [line[-1] for line in LINES]
    assert judged.estimated_wer < 0.15 < 0.35 < type(judged)(cues).estimated_wer
    asrconf.write(tmp_path / "a.csv", judged, format="csv-listing")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert [row["asrconf_verdict"] for row in csv.DictReader(file)] == [x[-1] for x in LINES]


def test_other_transcripts_keep_their_gaps(cues):
    few = [each if number < 2 else replace(each, gaps=()) for number, each in enumerate(cues)]
    text = [replace(each, extras={}) for each in cues]
    for lines, conventions in ((few, USUAL), (text, USUAL), (cues, Conventions(verbatim=True))):
        assert [*condensed.judge(lines, conventions)] == lines


def test_a_shortened_cue_is_no_clean_data(cues, run):
    asrconf.write("a.jsonl", [*condensed.judge(cues, USUAL)])
    assert run("convert", "a.jsonl", "b.txt", "--min-confidence", "0.5").status == 0
    assert Path("b.txt").read_text().strip() == "That is all"
