"""`asrconf fix`."""

import json
from pathlib import Path

import pytest
from helpers import flagged, read_lines
from hypothesis import given
from hypothesis import strategies as st

import asrconf
from asrconf import models
from asrconf.io.formats import native
from asrconf.io.formats.fields import Fields
from asrconf.pipeline import fixing
from asrconf.transcript import Correction, Gap, Utterance, Word

SUBTITLES = """1
00:00:00,100 --> 00:00:04,900
The <i>leather</i> will turn
bold, in the north tonight.

2
00:00:05,000 --> 00:00:09,000
Expect 50 inches of snow on the hills,
and rice on the roads by Friday morning.

"""


def test_subtitles_keep_all_but_the_wrong_words_and_can_be_undone(hears, run):
    Path("a.srt").write_text(SUBTITLES)
    result = run("fix", "talk.ogg", "a.srt", "-o", "b.srt")
    assert "{bold, -> cold,}" in result.out
    expected = (
        SUBTITLES.replace("leather", "weather").replace("bold", "cold").replace("rice", "ice")
    )
    assert Path("b.srt").read_text() == expected
    assert run("convert", "b.srt.changes.jsonl", "c.srt", "--undo").status == 0
    assert Path("c.srt").read_text() == SUBTITLES


def test_a_scored_file_needs_no_model(hears, run, monkeypatch):
    Path("a.srt").write_text(SUBTITLES)
    run("fix", "talk.ogg", "a.srt", "-o", "direct.jsonl")
    run("flag", "talk.ogg", "a.srt", "-o", "a.jsonl")
    monkeypatch.delattr(models, "load")
    assert run("fix", "a.jsonl", "-o", "b.jsonl").status == 0
    assert not Path("b.jsonl.changes.jsonl").exists()
    direct, stored = (asrconf.read(name) for name in ("direct.jsonl", "b.jsonl"))
    assert [each.text for each in stored] == [each.text for each in direct]
    assert flagged(stored) == ["50"]
    was = [
        word["text"] for c in read_lines(Path("b.jsonl"))[0][native.APPLIED] for word in c["was"]
    ]
    assert was == ["<i>leather</i>", "bold,"]


def test_it_lowers_the_estimate_and_fills_a_gap(hears, sample):
    result = asrconf.flag("talk.ogg", sample.text.replace(" on the roads", ""))
    fixed = asrconf.fix(result)
    assert (fixed[0].text, fixed[0].gaps) == (sample.text, ())
    assert fixed.estimated_wer < result.estimated_wer / 2
    times = [time for word in fixed[0].words for time in (word.start, word.end)]
    assert times == pytest.approx(sorted(times))


def test_an_unsure_scorer_changes_nothing(hears, sample):
    hears.sentence = sample.text.replace("hills,", "mills?")
    result = asrconf.flag("talk.ogg", sample.text)
    assert asrconf.fix(result)[0].text == sample.text
    assert "mills," in asrconf.fix(result, min_probability=0)[0].text


def test_the_terminal_names_what_was_added(hears, run, sample):
    Path("a.txt").write_text(sample.text.replace(" on the roads", ""))
    assert "ice {added: on the roads} by" in run("fix", "talk.ogg", "a.txt", "-o", "b.txt").out


def test_what_cannot_be_fixed_is_refused(hears, refused):
    Path("a.txt").write_text("The weather.")
    command = ("fix", "talk.ogg", "a.txt", "-o")
    assert "judge no corrections" in refused(*command, "b.txt", "--scorer", "openai/whisper-base")
    assert "is also an input" in refused(*command, "a.txt")
    assert "records no changes" in refused("convert", "a.txt", "b.txt", "--undo")
    with pytest.raises(asrconf.InputError, match="holds no scores"):
        asrconf.fix(asrconf.read("a.txt"))


@st.composite
def proposals(draw):
    spellings = draw(st.lists(st.sampled_from(["Bed", "led,", "<i>fed</i>", "wed."]), max_size=8))
    line = tuple(Word(w, n, n + 1, 0.5, scores={"a:b": 1.0}) for n, w in enumerate(spellings))
    corrections = []
    for _ in range(draw(st.integers(0, 6))):
        before = draw(st.integers(0, len(line)))
        length = draw(st.integers(0, min(2, len(line) - before)))
        text = draw(st.sampled_from(["red", "a red", *[""] * bool(length)]))
        chance = draw(st.sampled_from([0.5, 0.8, 0.9]))
        corrections.append(Correction(before, before + 0.5, text, before, length, {}, chance))
    gaps = tuple(Gap(c.start, c.end, c.text, c.before) for c in corrections if not c.length)
    return Utterance("a", line, gaps=gaps, corrections=tuple(corrections))


@given(proposals())
def test_any_changes_are_stored_and_undone_exactly(utterance):
    (once,) = fixing.fix_all([utterance], 0.85)
    (twice,) = fixing.fix_all([once], 0.4)
    for fixed in (once, twice):
        stored = native.from_record(Fields(json.loads(next(native.write([fixed]))), "a"))
        assert fixing.undo(stored).words == utterance.words
        assert all(gap.before <= len(fixed.words) for gap in fixed.gaps)
