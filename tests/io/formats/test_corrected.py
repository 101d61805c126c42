"""Writing a transcript whose words were corrected after it was read."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrconf.io import formats
from asrconf.io.formats.subtitles import cues, srt_vtt
from asrconf.transcript import Change, Utterance, Word, words_of

TIMES = "1\n00:00:01,000 --> 00:00:02,000\n"
ASS = "[Script Info]\n\n[Events]\n"
DIALOGUE = "Dialogue: {},0:00:0{}.00,0:00:09.00,Big,Host,0,0,9,,{}\n"


@pytest.fixture
def corrected(read, tmp_path):
    """The file written again, with these texts for its utterances."""

    def call(name, content, *lines, format=None):
        pairs = zip(read(content, name), lines, strict=True)
        changed = [replace(u, words=words_of(x), changes=(Change(0, 0, ()),)) for u, x in pairs]
        formats.write(path := tmp_path / f"out.{name}", changed, format)
        return path.read_text()

    return call


@pytest.mark.parametrize(
    ("body", "line", "expected"),
    [
        ("We so\nbeans in May", "We sow beans in May", "We sow\nbeans in May"),
        ("We sow\nbeens in May", "We sow beans in May", "We sow\nbeans in May"),
        ("We sow\nthe beans", "We sow beans", "We sow\nbeans"),
        ("We sow the\nbeans", "We sow beans", "We sow\nbeans"),
        ("We sow\nbeans", "So we all sow beans today", "So we all sow\nbeans today"),
        ("Thanks.\nWe sow", "We sow", "We sow"),
        ("We sow\nThanks.", "We sow", "We sow"),
        ("One\ntwo\nthree", "One three", "One\nthree"),
        ("We so<br>beans", "We sow beans", "We sow<br>beans"),
        ("caf&eacute; 5&nbsp;km so", "café 5 km sow", "caf&eacute; 5&nbsp;km sow"),
        ("We so", "We &amp; -->", "We &amp;amp; --&gt;"),
        ("我们种\n豆子", "我们中 豆子", "我们中\n豆子"),
        ("We <i>so\nbeans</i>", "We <i>sow beans</i>", "We <i>sow\nbeans</i>"),
        ("We <i>so\nbeans</i>", "We sow beans</i>", "We <i>sow\nbeans</i>"),
        ("We <i>uh sow</i> it", "We sow</i> it", "We <i>sow</i> it"),
        ("We <i>sow uh</i> it", "We <i>sow it", "We <i>sow</i> it"),
        ("We <b><i>uh</i></b> sow", "We sow", "We sow"),
        ("{\\an8}Uh, we sow", "We sow", "{\\an8}We sow"),
    ],
)
def test_a_cue_keeps_its_lines_and_markup(corrected, body, line, expected):
    assert corrected("a.srt", f"{TIMES}{body}\n\n", line) == f"{TIMES}{expected}\n\n"


def test_an_empty_cue_gets_its_words(corrected):
    assert corrected("a.srt", f"{TIMES}\n", "We sow") == f"{TIMES}We sow\n\n"


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b,", "<i>c</i>"]), st.sampled_from(" \n"))),
    st.lists(st.sampled_from(["a", "B", "c", "d."]), min_size=1),
)
def test_any_correction_is_written_with_no_new_line_and_no_open_tag(old, new):
    body = "".join(word + space for word, space in old).strip()
    extras = {"cue": {"text": body, "format": "srt"}}
    line = Utterance("a", tuple(map(Word, new)), start=1, end=2, extras=extras)
    written = "".join(srt_vtt.SRT.write([line])).removeprefix(TIMES).removesuffix("\n\n")
    assert re.sub(cues.TAG, "", written).split() == new
    assert written.count("\n") <= body.count("\n")
    assert all(map(str.strip, written.split("\n")))
    assert written.count("<i>") == written.count("</i>")


@pytest.mark.parametrize("left", ["", ".", "- <i></i>"])
@pytest.mark.parametrize("ending", ["srt", "vtt", "ass", "ttml", "sbv", "lrc"])
def test_no_format_gets_an_emptied_cue(read, tmp_path, ending, left):
    first, second = read(f"{TIMES}Thanks.\n\n2\n00:00:03,000 --> 00:00:04,000\nWe sow\n", "a.srt")
    formats.write(path := tmp_path / f"b.{ending}", [replace(first, words=words_of(left)), second])
    formats.write(alone := tmp_path / f"c.{ending}", [second])
    assert path.read_text() == alone.read_text().replace("2\n00:", "1\n00:")


def test_the_header_and_notes_outlive_an_emptied_cue(corrected):
    emptied = "1\n00:00:01.000 --> 00:00:02.000\nThanks.\n\n"
    content = f"WEBVTT - beans\n\n{emptied}NOTE check\n\n2\n00:00:03.000 --> 00:00:04.000\nSow\n\n"
    assert corrected("a.vtt", content, "", "Sow") == content.replace(emptied, "")


@pytest.mark.parametrize(
    ("source", "line", "expected"),
    [
        (r"{\an8}We {\i1}so{\i0}\Nbeans", "We sow beans", r"{\an8}We {\i1}sow{\i0}\Nbeans"),
        (r"{\an8}Uh {\i1}we sow{\i0}\Nit uh", "We sow it", r"{\an8}{\i1}We sow{\i0}\Nit"),
        (r"We {\i1} so beans{\i0}", "We sow beans", r"We {\i1} sow beans{\i0}"),
        (r"We\hso", "We {sow}", r"We\h(sow)"),
    ],
)
def test_ass_keeps_its_styles_on_every_layer(corrected, source, line, expected):
    def file(body):
        return ASS + DIALOGUE.format(0, 1, body) + DIALOGUE.format(1, 1, r"{\blur2}" + body)

    assert corrected("a.ass", file(source), line) == file(expected)


def test_an_emptied_ass_line_goes_from_every_layer(corrected):
    kept = DIALOGUE.format(0, 2, "Sow")
    content = ASS + DIALOGUE.format(0, 1, "Thanks") + DIALOGUE.format(1, 1, "Thanks") + kept
    assert corrected("a.ass", content, "", "Sow") == ASS + kept


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sbv", "0:00:01.000,0:00:02.500\nWe so\nbeans\n\n"),
        ("a.lrc", "[ti:Beans]\n[00:01.00]We so beans\n"),
        ("a.txt", "Host   0:03\nWe so beans\n"),
        ("a.stm", "talk A Host 1.000 2.000 <O,F> We so beans\n"),
    ],
)
def test_only_the_word_changes(corrected, name, content):
    assert corrected(name, content, "We sow beans") == content.replace(" so", " sow")


@pytest.mark.parametrize(
    ("format", "record"),
    [
        ("nemo", {"audio_filepath": "a.wav", "duration": 1, "normalized_text": "stale"}),
        (
            "lhotse",
            {"id": "a", "recording_id": "a", "text": "stale", "alignment": {"word": [["stale"]]}},
        ),
    ],
)
def test_a_manifest_keeps_no_copy_of_the_old_words(corrected, format, record):
    written = corrected("a.jsonl", json.dumps(record), "fresh", format=format)
    assert "fresh" in written
    assert "stale" not in written
