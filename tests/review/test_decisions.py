"""A person's decision is final in every command."""

from dataclasses import replace
from pathlib import Path

import pytest
from helpers import flagged
from review.samples import exports_after

import asrconf
from asrconf.review.decisions import uphold
from asrconf.transcript import Correction, Gap, Utterance, Word

# The recording says "weather", "cold", "tonight", "on the hills" and "ice".
WRITTEN = """The leather will turn bold in the north tonight.
Expect fifteen inches of snow and ice on the roads by Friday warning.
"""
DECIDED = """The leather will turn bold in the tonight.
Expect fifteen inches of snow and rice on the roads by Friday warning.
"""
STEPS = [["leather", "confirm"], ["north", "remove"], ["…", "confirm"], ["ice", "type", "rice"]]


@pytest.fixture
def export(hears, run):
    """An export in which a person insists on four things that the scorer hears otherwise."""
    Path("a.txt").write_text(WRITTEN)
    Path("terms.txt").write_text("weather\n")
    run("flag", "talk.ogg", "a.txt", "-o", "a.jsonl")
    files = exports_after(asrconf.read("a.jsonl"), *STEPS)
    assert files["txt"] == DECIDED
    Path("done.jsonl").write_text(files["jsonl"])


@pytest.mark.parametrize(
    "command",
    [
        "convert done.jsonl b.jsonl --glossary terms.txt",
        "convert done.jsonl b.jsonl --verbatim",
        "convert done.jsonl b.jsonl --budget 100%",
        "flag talk.ogg done.jsonl -o b.jsonl",
        "flag done.jsonl -o b.jsonl",
    ],
)
def test_no_command_flags_what_was_decided(export, run, command):
    assert run(*command.split()).status == 0
    result = asrconf.read("b.jsonl")
    assert "bold" in flagged(result)
    assert not {"leather", "rice"} & set(flagged(result))
    following = [line.words[gap.before :][:1] for line in result for gap in line.gaps]
    assert not {"and", "tonight."} & {word.text for words in following for word in words}


@pytest.mark.parametrize("inputs", ["done.jsonl", "talk.ogg done.jsonl", "done.jsonl --verbatim"])
def test_fix_corrects_the_rest_and_nothing_that_was_decided(export, run, inputs):
    assert run("fix", *inputs.split(), "-o", "b.jsonl").status == 0
    assert run("fix", "talk.ogg", "b.jsonl", "-o", "c.txt").status == 0
    expected = DECIDED.replace("bold", "cold").replace("warning", "morning")
    assert [each.text for each in asrconf.read("b.jsonl")] == expected.splitlines()
    assert Path("c.txt").read_text() == expected


def test_a_gap_that_was_left_out_stays_out_of_the_next_line_too(tmp_path):
    def line(name, start, *gaps):
        words = tuple(Word(f"{name}{n}", start + n, start + n + 1, 0.9) for n in range(3))
        return Utterance(name, words, recording="talk", calibrated=True, gaps=gaps)

    lines = [line("a", 0, Gap(3, 5, "so then", 3, 0.9)), line("b", 5)]
    (tmp_path / "a.jsonl").write_text(exports_after(lines, ["…", "confirm"])["jsonl"])
    first, second = asrconf.read(tmp_path / "a.jsonl")
    same, other = Gap(3.1, 5, "so then", 0, 0.9), Gap(8, 9, "bye", 3, 0.9)
    second = replace(second, gaps=(same, other), corrections=(Correction(3.1, 5, "so", 0, 0),))
    _, upheld = uphold([first, second])
    assert (upheld.gaps, upheld.corrections) == ((other,), ())


def test_a_page_of_an_export_says_how_to_get_its_sound_back(export, run):
    Path("downloads").mkdir()
    Path("done.jsonl").rename("downloads/done.jsonl")
    Path("talk.ogg").rename("elsewhere.ogg")
    assert "--audio" in run("convert", "downloads/done.jsonl", "a.html").err
    run("convert", "downloads/done.jsonl", "b.html", "--audio", "elsewhere.ogg")
    assert 'class="track-0"' in Path("b.html").read_text()


def test_a_calibrator_that_learned_from_exports_serves_fix(hears, run):
    Path("a.txt").write_text(WRITTEN)
    run("flag", "talk.ogg", "a.txt", "-o", "a.jsonl")
    mends = {"leather": "weather", "bold": "cold", "warning.": "morning."}
    steps = [[old, "type", new] for old, new in mends.items()]
    lines = exports_after(asrconf.read("a.jsonl"), *steps)["jsonl"]
    names = [f"done{number}.jsonl" for number in range(10)]
    for name in names:
        Path(name).write_text(lines)
    assert run("calibrate", *names, "-o", "mine.json").status == 0
    assert run("fix", "a.jsonl", "--calibrator", "mine.json", "-o", "b.txt").status == 0
    assert "The weather will turn cold" in Path("b.txt").read_text()
