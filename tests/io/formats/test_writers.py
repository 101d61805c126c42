import csv
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pysubs2
import pytest
from helpers import read_lines, require, words
from hypothesis import given
from hypothesis import strategies as st

from asrconf.io import formats
from asrconf.io.corpora import kaldi
from asrconf.io.formats.subtitles import cues
from asrconf.transcript import Gap, Utterance, Word, words_of

HOSTILE = ["</script><img", "src=x", "onerror=alert(1)>", "=1+1", "-->", "R&D", "café"]
CUES = """WEBVTT - a title

STYLE
::cue { color: red }

intro
00:00:01.000 --> 00:00:02.500 align:start
<v Ann Lee>The <i>whether</i>
is &lt;fine&gt;

NOTE a remark

00:00:02.000 --> 00:00:03.000

"""


def utterance(spellings, name="a", start=0.0, confidence=0.25):
    timed = [Word(w, start + i, start + i + 1, confidence, i == 1) for i, w in enumerate(spellings)]
    return Utterance(name, tuple(timed), "/no/talk.wav", start, start + len(timed), confidence)


@pytest.mark.parametrize("format", [name for name in formats.WRITERS if name != "audacity"])
def test_what_is_written_reads_back(tmp_path, sample, format):
    lines = [utterance(["one", "two", "café"], "a-1"), utterance(["four"], "a-2", 5)]
    path = tmp_path / f"a{formats.WRITERS[format].endings[0]}"
    formats.write(path, [replace(each, audio=str(sample.audio)) for each in lines], format)
    found = [re.sub("</?u>", "", w.text) for w in words(formats.read(path))]
    assert found == ["one", "two", "café", "four"]


@pytest.mark.parametrize("ending", [".srt", ".vtt"])
def test_text_stays_text_in_subtitles(tmp_path, ending):
    formats.write(path := tmp_path / f"a{ending}", [utterance(HOSTILE)])
    assert "<img" not in path.read_text()
    assert path.read_text().count("-->") == len(pysubs2.load(path)) == 1
    assert formats.read(path)[0].text == " ".join(HOSTILE).replace("src=x", "<u>src=x</u>")


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    formats.write(path := tmp_path / "a.csv", [utterance(HOSTILE, "@id")])
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    (back,) = formats.read(path)
    assert (back.id, back.words) == ("@id", utterance(HOSTILE).words)


def test_cues_come_back_intact_through_the_native_file(run, tmp_path):
    (tmp_path / "a.vtt").write_text(CUES)
    run("convert", "a.vtt", "a.jsonl")
    first, second = formats.read(tmp_path / "a.jsonl")
    assert first.speaker == "Ann Lee"
    marked = tuple(replace(word, flagged="whether" in word.text) for word in first.words)
    formats.write(tmp_path / "b.vtt", [replace(first, words=marked), second])
    assert (tmp_path / "b.vtt").read_text() == CUES.replace("whether", "<u>whether</u>")


def test_real_subtitles_come_back_as_another_library_reads_them(shared, tmp_path):
    for path in [*shared.glob("formats/subtitles/*.vtt"), shared / "formats/subtitles/sample.srt"]:
        formats.write(tmp_path / path.name, formats.read(path))
        before, after = (
            pysubs2.load(p, encoding="utf-8-sig") for p in (path, tmp_path / path.name)
        )
        assert [(e.start, e.end, e.text) for e in before] == [
            (e.start, e.end, e.text) for e in after
        ]


ASS = r"""[Script Info]
Title: Beans

[V4+ Styles]
Style: Big,Arial,40

[Events]
Dialogue: 1,0:00:01.00,0:00:02.50,Big,Host,0,0,9,,{\an8}We {\i1}sow{\i0}\Nbeans, today
Comment: 0,0:00:01.00,0:00:02.00,Big,,0,0,0,,check this
"""
TTML = """<t:tt xmlns:t="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata">
<t:head><m:agent xml:id="h"><m:name>Host</m:name></m:agent><t:region xml:id="top"/></t:head>
<t:body region="top"><t:div><t:p begin="1s" end="2.5s" m:agent="h">We sow<t:br/>R&amp;D</t:p>
</t:div></t:body></t:tt>"""


def flag_second(utterances):
    return [
        replace(u, words=tuple(replace(w, flagged=i == 1) for i, w in enumerate(u.words)))
        for u in utterances
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ass", ASS),
        ("a.sbv", "0:00:01.000,0:00:02.500\n>> HOST: We sow\nR&D\n\n" * 2),
        ("a.lrc", "[ti:Beans]\n[00:01.00]We sow\n[00:02.50]\n[61:04.125]beans\n"),
        ("a.csv", 'Votes,Text,Start,path\r\n2,"We sow, we reap",0:01,a.wav\r\n'),
    ],
)
def test_a_file_comes_back_as_it_was_through_the_native_file(read, tmp_path, name, content):
    formats.write(tmp_path / "a.jsonl", read(content, name))
    format = "csv-listing" if name == "a.csv" else None
    formats.write(output := tmp_path / f"b{name}", formats.read(tmp_path / "a.jsonl"), format)
    assert output.read_bytes().decode() == content


def test_ass_flags_keep_the_styles(read, tmp_path):
    formats.write(path := tmp_path / "b.ass", flag_second(read(ASS)))
    assert path.read_text() == ASS.replace(r"{\i1}sow{\i0}", r"{\i1}{\u1}sow{\u0}{\i0}")


def test_ttml_keeps_its_head_regions_and_speakers(read, tmp_path):
    formats.write(path := tmp_path / "b.ttml", flag_second(found := read(TTML)))
    assert [(u.speaker, u.start, u.end, u.text) for u in found] == [("Host", 1, 2.5, "We sow R&D")]
    assert [(u.speaker, u.text) for u in formats.read(path)] == [("Host", "We sow R&D")]
    assert 'region="top"' in path.read_text()
    assert 'underline">sow</t:span><t:br/>' in path.read_text()


@pytest.mark.parametrize("ending", [".ass", ".ttml"])
def test_new_subtitles_name_speakers_and_keep_text_as_text(tmp_path, ending):
    formats.write(path := tmp_path / f"a{ending}", [replace(utterance(HOSTILE), speaker="R&D")])
    assert [(u.speaker, u.text) for u in formats.read(path)] == [("R&D", " ".join(HOSTILE))]
    assert [(event.start, event.end) for event in pysubs2.load(path)] == [(0, 7000)]


def test_a_long_line_becomes_short_cues(tmp_path):
    formats.write(tmp_path / "a.srt", [utterance(["wordy"] * 40)])
    events = pysubs2.load(tmp_path / "a.srt")
    assert max(event.duration for event in events) <= 7000
    assert sum(event.text.count("wordy") for event in events) == 40


@given(st.lists(st.integers(1, 20), min_size=1, max_size=40))
def test_new_cues_have_two_lines_of_42_characters_at_most(lengths):
    line = Utterance("a", tuple(Word("x" * length) for length in lengths), start=0, end=3)
    rows = [body.split("\n") for _, body in cues.tagged(line, "srt")]
    assert all(len(cue) <= 2 and max(map(len, cue)) <= 42 for cue in rows)
    assert " ".join(row for cue in rows for row in cue) == line.text


def test_audacity_labels(tmp_path):
    line = replace(utterance(["a", "b"]), gaps=(Gap(2, 3, "c d", 2),))
    formats.write(tmp_path / "a.labels.txt", [line])
    expected = "1.000000\t2.000000\tb (25%)\n2.000000\t3.000000\tmissing: c d\n"
    assert (tmp_path / "a.labels.txt").read_text() == expected


def test_filtered_corpus(run, refused, tmp_path):
    good, bad = utterance(["hi"], "good one", 2, 0.9), utterance(["no"], "bad")
    good = replace(good, extras={"nemo": {"topic": "x"}})
    formats.write(tmp_path / "a.jsonl", [good, bad, replace(good, id="c", gaps=(Gap(0, 1, "x"),))])
    for output in ("kept", "kept", "kept.manifest.json"):
        assert run("convert", "a.jsonl", output, "--min-confidence", "0.8").status == 0
    (kept,) = kaldi.read_folder(tmp_path / "kept")
    assert (kept.id, kept.text, kept.audio, kept.start, kept.end) == (
        "good_one",
        "hi",
        good.audio,
        2,
        3,
    )
    (line,) = read_lines(tmp_path / "kept.manifest.json")
    assert (line["offset"], line["duration"], line["topic"], line["confidence"]) == (2, 1, "x", 0.9)
    assert "is also an input" in refused("convert", "kept", "kept")
    (tmp_path / "kept/feats.scp").touch()
    assert "holds other data" in refused("convert", "a.jsonl", "kept")


def test_subtitles_become_a_manifest_once_their_audio_is_named(run, refused, sample, tmp_path):
    (tmp_path / "a.vtt").write_text(CUES)
    assert "give it with --audio" in refused("convert", "a.vtt", "manifest.json")
    run("convert", "a.vtt", "manifest.json", "--audio", sample.audio)
    line = read_lines(tmp_path / "manifest.json")[0]
    assert (line["audio_filepath"], line["offset"], line["duration"]) == (str(sample.audio), 1, 1.5)


def test_srt_drops_only_the_tags_that_it_lacks(run, tmp_path):
    (tmp_path / "a.vtt").write_text(CUES)
    run("convert", "a.vtt", "a.srt")
    assert (tmp_path / "a.srt").read_text().splitlines()[2] == "The <i>whether</i>"


def test_a_format_that_needs_times_says_so(refused, tmp_path):
    (tmp_path / "a.txt").write_text("No times")
    assert "a.srt: needs times, and a has none" in refused("convert", "a.txt", "a.srt")
    assert os.listdir(tmp_path) == ["a.txt"]


def test_nce_equals_sclites(run, tmp_path):
    require(shutil.which("sctk"), "needs Debian's sctk")
    random, lines, references = np.random.default_rng(0), [], []
    for number in range(40):
        line = utterance([f"Word{'abcdefgh'[i]}," for i in range(8)], f"a-{number}", 10.0 * number)
        said = [replace(word, confidence=random.beta(3, 1)) for word in line.words]
        truth = " ".join(w.text if random.random() < w.confidence else "other" for w in said)
        lines.append(replace(line, words=tuple(said)))
        references.append(replace(line, words=words_of(truth)))
    formats.write(tmp_path / "a.ctm", reversed(lines))
    formats.write(tmp_path / "a.stm", references)
    command = "sctk sclite -r a.stm stm -h a.ctm ctm -o sum stdout".split()
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    theirs = float(re.search(r"Sum/Avg.*\| +(\S+) +\|", table)[1])
    ours = json.loads(run("evaluate", "a.ctm", "a.stm", "--json").out)
    assert ours["scores"]["confidence"]["nce"]["value"] == pytest.approx(theirs, abs=0.005)
