"""Commands in a pipe, and what they print for other programs."""

import json
from pathlib import Path

import docx
import pytest
from helpers import read_lines

SUBTITLES = "1\n00:00:00,100 --> 00:00:09,000\n{}\n\n"


@pytest.fixture
def cues(hears, sample):
    """`a.srt` has one mistake that `fix` corrects, and one that it must leave."""
    line = sample.text.replace("cold", "bold").replace("fifteen", "50")
    Path("a.srt").write_text(SUBTITLES.format(line))
    return Path("a.srt").read_bytes()


def test_a_transcript_goes_through_a_pipe(cues, run):
    result = run("fix", "talk.ogg", "-", "-o", "-", "--to", "srt", stdin=cues)
    assert result.out == cues.decode().replace("bold", "cold")
    assert "asrconf: stdin: SRT, 1 cue" in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["a.srt", "talk.ogg"]


def test_flag_feeds_fix_with_no_second_scoring(cues, run, hears):
    flagged = run("flag", "talk.ogg", "a.srt", "-o", "-").out
    assert run("fix", "-", "-o", "b.srt", stdin=flagged.encode()).status == 0
    assert ("cold" in Path("b.srt").read_text(), hears.encodings) == (True, 1)


def test_audio_from_a_pipe_is_in_the_page_and_leaves_no_dead_path(cues, run):
    outputs = ["-o", "a.jsonl", "-o", "a.html"]
    result = run("flag", "-", "a.srt", *outputs, stdin=Path("talk.ogg").read_bytes())
    assert "[bold " in result.out and "warning" not in result.err
    assert read_lines(Path("a.jsonl"))[0]["audio"] is None
    assert "asrconf-stream" not in Path("a.html").read_text()


def test_json_holds_the_summary_and_the_native_records(cues, run):
    result = run("flag", "talk.ogg", "a.srt", "--json", "-o", "a.jsonl", "--summary", "a.json")
    printed = json.loads(result.out)
    assert printed.pop("results") == read_lines(Path("a.jsonl"))
    assert printed == json.loads(Path("a.json").read_text())


def test_compare_prints_its_ranking(cues, run, sample):
    out = run("compare", "talk.ogg", "a.srt", "-", "--json", stdin=sample.text.encode()).out
    assert [each["transcript"] for each in json.loads(out)["ranking"]] == ["stdin", "a.srt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["convert", "-", "b.srt"], "error: stdin:1:"),
        (["flag", "-", "-"], "only one input can be -"),
        (["flag", "talk.ogg", "a.srt", "--json", "-o", "-"], "-: is also"),
        (["convert", "a.srt", "-", "--to", "kaldi"], "writes a folder"),
    ],
)
def test_what_a_pipe_cannot_do_is_refused(cues, refused, arguments, message):
    assert message in refused(*arguments, stdin=b'{"segments": [}')


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass", "ttml", "TextGrid", "docx"])
def test_fix_marks_nothing_unless_it_is_asked_to(cues, run, suffix):
    def content(name):
        path = f"{name}.{suffix}"
        return docx.Document(path).element.xml if suffix == "docx" else Path(path).read_text()

    run("fix", "talk.ogg", "a.srt", "-o", f"clean.{suffix}", "-o", "b.jsonl")
    run("fix", "talk.ogg", "a.srt", "-o", f"marked.{suffix}", "--mark")
    run("convert", "b.jsonl", f"unflagged.{suffix}", "--threshold", 0)
    run("convert", "b.jsonl", f"flagged.{suffix}")
    assert content("clean") == content("unflagged") != content("flagged") == content("marked")
