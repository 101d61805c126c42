"""Glossaries, and other transcripts as evidence."""

import itertools
import string
from pathlib import Path

import pytest
from helpers import flagged, words

import asrconf
from asrconf.calibration.glossary import Glossary
from asrconf.errors import InputError

LINE = "We spoke to {} about the plan for the coming year."


def judge(hears, heard, written, **options):
    """The word that stands in the line's slot."""
    hears.sentence = LINE.format(heard)
    return words(asrconf.flag("talk.ogg", LINE.format(written), **options))[3]


def test_a_term_passes_in_its_own_spelling(hears):
    assert judge(hears, "shivon", "Shyvonne").flagged
    assert not judge(hears, "shivon", "Shyvonne", glossary=["Shyvonne Okonjo"]).flagged
    assert not judge(hears, "shivon?", "Shyvonne", glossary=["Shyvonne Okonjo"]).flagged


@pytest.mark.parametrize(
    ("heard", "written"),
    [("everybody", "Okonjo"), ("lord", "Ford"), ("zyrtec", "Zantac"), ("", "Okonjo")],
)
def test_a_term_that_was_not_said_gains_nothing(hears, heard, written):
    listed = judge(hears, heard, written, glossary=["Okonjo", "Ford", "Zyrtec", "Zantac"])
    assert listed.confidence == judge(hears, heard, written).confidence


@pytest.mark.parametrize("heard", ["opex", "op ex"])
def test_a_right_word_that_sounds_like_a_term_looks_no_worse(hears, heard):
    listed = judge(hears, heard, "OPEX", glossary=["APAC", "EBITDA"])
    assert listed.confidence == judge(hears, heard, "OPEX").confidence


@pytest.mark.parametrize(
    ("heard", "written", "term"), [("apac?", "APEX", "APAC"), ("ebitda?", "EBDA", "EBITDA")]
)
def test_a_near_miss_of_a_term_is_caught(hears, heard, written, term):
    word = judge(hears, heard, written, glossary=["APAC", "EBITDA"])
    assert (word.flagged, word.alternatives[0]) == (True, term)
    assert word.confidence < judge(hears, heard, written).confidence


def test_a_term_is_offered_among_ten_thousand(hears):
    others = map("".join, itertools.product("bdgpv", "aeiou", *[string.ascii_lowercase] * 2))
    terms = ["Oliver Steil", *itertools.islice(others, 10_000)]
    word = judge(hears, "steyl", "Steyl", glossary=terms)
    assert word.alternatives[0] == "Steil"
    assert word.confidence < judge(hears, "steyl", "Steyl").confidence


def test_fix_spares_a_term_and_spells_one_as_listed(hears):
    hears.sentence = "we met shivon at teamviewer in the spring of last year"
    line = "We met Shyvonne at team fewer in the spring of last year."
    result = asrconf.flag("talk.ogg", line, glossary=["Shyvonne", "TeamViewer"])
    fixed = asrconf.fix(result, min_probability=0)[0].text
    assert "Shyvonne at" in fixed
    assert "TeamViewer in" in fixed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_people_type_it(tmp_path, encoding):
    typed = '# Names\r\n\r\n- Zoë Okonjo \r\n2. "Acme, Inc."\r\nC#,\r\n'
    (tmp_path / "a.txt").write_bytes(typed.encode(encoding))
    clean = Glossary(["Zoë Okonjo", "Acme, Inc.", "C#"])
    assert Glossary.read(tmp_path / "a.txt")._spellings == clean._spellings


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "a.txt: holds no terms"), (" \n# x\n", "holds no terms"), ("Ann\nBo, Cy", "a.txt:2: ")],
)
def test_a_bad_glossary_is_refused_and_earlier_files_stay(hears, refused, content, message):
    Path("a.txt").write_text(content)
    Path("out.txt").write_text("earlier")
    assert message in refused("flag", "talk.ogg", "--glossary", "a.txt", "-o", "out.txt")
    assert Path("out.txt").read_text() == "earlier"


def test_other_transcripts_are_evidence_and_alternatives(hears):
    alone = judge(hears, "mary?", "Marie")
    hears.encodings = 0
    agreed = judge(hears, "mary?", "Marie", also=[LINE.format("Marie")] * 2)
    assert hears.encodings == 1
    opposed = judge(hears, "mary?", "Marie", also=[LINE.format("Mary"), LINE.format("Murray")])
    assert opposed.confidence < alone.confidence < agreed.confidence
    assert {"mary", "murray"} <= set(map(str.lower, opposed.alternatives))


def test_a_second_transcript_of_other_audio_is_refused(hears, run, sample):
    Path("a.txt").write_text(sample.text)
    Path("b.txt").write_text("Quarterly billings grew strongly across every enterprise segment.")
    Path("out.txt").write_text("earlier")
    result = run("flag", "talk.ogg", "a.txt", "--also", "b.txt", "-o", "out.txt")
    assert result.status == 1
    assert result.err.endswith("b.txt: does not seem to be a transcript of this audio\n")
    assert Path("out.txt").read_text() == "earlier"
    with pytest.raises(InputError, match="does not seem"):
        asrconf.flag("talk.ogg", "a.txt", also="b.txt")
    assert flagged(asrconf.flag("talk.ogg", "a.txt", also="a.txt")) == []


def test_a_second_transcript_is_never_overwritten(hears, refused, sample):
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(sample.text)
    assert "is also an input" in refused(
        "flag", "talk.ogg", "a.txt", "--also", "b.txt", "-o", "b.txt"
    )
