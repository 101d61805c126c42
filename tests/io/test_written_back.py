"""Giving people their own file back, by the commands and from stored results."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import openpyxl
import pytest
from review.samples import CUES, exports_after, scored

from asrconf.io import formats
from asrconf.transcript import Gap, Word, words_of

SAVED = b"\xef\xbb\xbf1\r\n0:00:01.00 --> 0:00:02.00\r\nWe <i>so</i>\r\nbeans"
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def reworded(utterances, old, new):
    return [replace(each, words=words_of(each.text.replace(old, new))) for each in utterances]


@pytest.fixture
def stored(tmp_path):
    """A native file that corrects the subtitles beside it."""
    (tmp_path / "talk.srt").write_bytes(SAVED)
    formats.write(tmp_path / "a.jsonl", reworded(formats.read(tmp_path / "talk.srt"), "so", "sow"))
    return tmp_path / "a.jsonl"


def test_a_native_file_finds_its_source_after_both_have_moved(run, stored, tmp_path):
    assert str(tmp_path) not in stored.read_text()
    (tmp_path / "moved").mkdir()
    for path in stored, tmp_path / "talk.srt":
        path.rename(tmp_path / "moved" / path.name)
    run("convert", "moved/a.jsonl", "b.srt")
    assert (tmp_path / "b.srt").read_bytes() == SAVED.replace(b"so", b"sow")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(Path.unlink, "is not in the output's folder"), (lambda p: p.write_text("x"), "has changed")],
)
def test_without_its_source_a_new_file_is_written(stored, tmp_path, caplog, spoil, cause):
    spoil(tmp_path / "talk.srt")
    formats.write(tmp_path / "b.srt", formats.read(stored))
    assert f"is a new file, and not a corrected copy of talk.srt, since that {cause}" in caplog.text
    assert "00:00:01,000 --> 00:00:02,000\nWe <i>sow</i>\nbeans" in (tmp_path / "b.srt").read_text()


def test_the_source_is_never_overwritten(stored, tmp_path):
    with pytest.raises(formats.InputError, match="is the transcript that was corrected"):
        formats.write(tmp_path / "talk.srt", formats.read(stored))
    assert (tmp_path / "talk.srt").read_bytes() == SAVED


@pytest.mark.parametrize(("new", "encoding"), [("thé", "cp1252"), ("чай", "utf-8")])
def test_the_encoding_stays_if_the_correction_fits_it(tmp_path, caplog, new, encoding):
    line = "Un café ou du lait, s'il vous plaît.\r\n"
    (tmp_path / "a.txt").write_bytes(line.encode("cp1252"))
    old = formats.read(tmp_path / "a.txt", encoding="cp1252")
    formats.write(tmp_path / "b.txt", reworded(old, "lait", new))
    assert (tmp_path / "b.txt").read_bytes() == line.replace("lait", new).encode(encoding)
    assert ("so the copy is in UTF-8" in caplog.text) == (encoding == "utf-8")


@pytest.mark.parametrize(
    ("steps", "old", "new"),
    [
        ([["gold", "type", "cold"]], "gold", "cold"),
        ([["inches.", "toggleRow"]], "15 inches.", "15\ninches."),
    ],
)
def test_the_pages_export_changes_only_what_was_edited(run, tmp_path, steps, old, new):
    files = exports_after(scored(tmp_path / "a.srt", CUES.replace("\n", "\r\n")), *steps)
    assert str(tmp_path) not in files["jsonl"]
    (tmp_path / "done.jsonl").write_text(files["jsonl"], encoding="utf-8")
    run("convert", "done.jsonl", "b.srt")
    assert old in CUES
    assert (tmp_path / "b.srt").read_bytes().decode() == CUES.replace(old, new).replace(
        "\n", "\r\n"
    )


def test_fix_gives_a_table_back_even_with_no_correction(run, tmp_path):
    table = "Speaker;Notes;Text\nHost;x;We sow\n"
    lines = [replace(each, expected_errors=0.1) for each in scored(tmp_path / "a.csv", table)]
    formats.write(tmp_path / "a.jsonl", lines)
    run("fix", "a.jsonl", "-o", "b.csv")
    assert (tmp_path / "b.csv").read_text() == table
    run("convert", "a.csv", "c.csv", "--to", "csv-words")
    assert len((tmp_path / "c.csv").read_text().splitlines()) == 3


def test_what_was_not_taken_for_speech_is_counted_with_what_was_read(run, tmp_path):
    (tmp_path / "a.srt").write_text(f"\n\nWe begin\nhere\n\n{CUES}")
    assert run("convert", "a.srt", "b.vtt").err.endswith(
        "a.srt: SRT, 3 cues; 2 lines were not taken for speech, the first at line 3\n"
    )


@pytest.fixture
def interview(tmp_path):
    """A Word file with a header, a heading, styles, a table, a comment and hidden text."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("The garden", 1)
    line = document.add_paragraph()
    line.add_run("Host: ").bold = True
    line.add_run("We s").italic = True
    line.add_run("o the the beans")
    line.add_run(" check this").font.hidden = True
    document.add_comment(document.add_paragraph("Guest: Do you, Jon?").runs, "Ask again")
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Host:", "We do water them."
    document.save(tmp_path / "a.docx")
    return tmp_path / "a.docx"


def texts(path, without):
    """The body's paragraphs, after all insertions or all deletions are taken out."""
    body = docx.Document(path).element.body
    for change in [*body.iter(W + without)]:
        change.getparent().remove(change)
    return ["".join(t.text for t in p.iter(W + "t", W + "delText")) for p in body.iter(W + "p")]


def test_word_gets_tracked_changes_and_keeps_all_else(interview):
    old = formats.read(interview)
    assert [each.text for each in old] == [
        "We so the the beans",
        "Do you, Jon?",
        "We do water them.",
    ]
    new = reworded(reworded(old, "so the the", "sow the"), "do water", "do not water")
    formats.write(copy := interview.with_stem("b"), new)
    assert texts(copy, without="ins") == texts(interview, without="ins")
    assert [each.text for each in formats.read(copy)] == [each.text for each in new]
    body = docx.Document(copy).element.body
    assert ["".join(t.text for t in x.iter(W + "t")) for x in body.iter(W + "ins")] == [
        "sow",
        " not",
    ]
    assert next(body.iter(W + "ins")).find(f".//{W}i") is not None
    with zipfile.ZipFile(interview) as was, zipfile.ZipFile(copy) as now:
        assert [x for x in was.namelist() if was.read(x) != now.read(x)] == ["word/document.xml"]


def test_word_gets_a_comment_on_each_flag_and_gap(interview):
    first, second, third = formats.read(interview)
    doubt = Word("so", 61.2, 61.5, 0.12, True, alternatives=("sow", "sew"))
    first = replace(first, words=(first.words[0], doubt, *first.words[2:]), calibrated=True)
    third = replace(third, gaps=(Gap(75, 76, "not", 2),))
    formats.write(copy := interview.with_stem("b"), [first, second, third])
    assert [each.text for each in docx.Document(copy).comments] == [
        "Ask again",
        'At 0:01:01: This word may be wrong (12% likely to be right). It may be "sow", "sew".',
        'At 0:01:15: "not" seems to be missing before this word.',
    ]
    assert texts(copy, without="del") == texts(interview, without="del")


def test_a_redaction_or_a_new_name_leaves_no_trace_in_word(interview):
    hidden = reworded(formats.read(interview), "Jon", "[name]")
    renamed = [replace(each, speaker=each.speaker.replace("Guest", "P1")) for each in hidden]
    formats.write(copy := interview.with_stem("b"), renamed)
    assert "P1: Do you, [name]?" in texts(copy, without="ins")
    assert not {"Jon", "Guest"} & {*docx.Document(copy).element.body.itertext()}


def test_a_workbook_keeps_its_styles_formulas_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in ("Speaker", "Text", "Length"), ("Host", "We so beans", "=LEN(B2)"):
        book.active.append(row)
    book.active["B2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Notes").append(["Ask again"])
    book.save(tmp_path / "a.xlsx")
    formats.write(tmp_path / "b.xlsx", reworded(formats.read(tmp_path / "a.xlsx"), "We so", "=We"))
    copy = openpyxl.load_workbook(tmp_path / "b.xlsx")
    _, text, length = copy.active[2]
    assert (text.value, text.data_type, text.font.bold) == ("=We beans", "s", True)
    assert (length.value, copy["Notes"]["A1"].value) == ("=LEN(B2)", "Ask again")


def test_a_subtitles_tags_and_gaps_reach_other_formats_as_they_can(tmp_path):
    (tmp_path / "a.srt").write_bytes(SAVED)
    (line,) = formats.read(tmp_path / "a.srt")
    for suffix in "txt", "docx", "srt":
        formats.write(tmp_path / f"b.{suffix}", [replace(line, gaps=(Gap(1, 2, "not", 1),))])
    assert (tmp_path / "b.txt").read_text() == "We so beans\n"
    assert docx.Document(tmp_path / "b.docx").paragraphs[0].text == "We so beans"
    assert (tmp_path / "b.srt").read_bytes() == SAVED.replace(b"We", b"We <u>(...)</u>")


def test_a_stored_origin_of_any_shape_is_no_trouble(stored, tmp_path):
    record = json.loads(stored.read_text())
    for key in record["extras"]["origin"]:
        for value in None, -1, 99, "x", "\0", []:
            origin = record["extras"]["origin"] | {key: value}
            stored.write_text(json.dumps(record | {"extras": {"origin": origin}}))
            formats.write(tmp_path / "b.srt", formats.read(stored))
            assert "sow" in (tmp_path / "b.srt").read_text()


def test_a_new_voice_cannot_close_its_own_tag(tmp_path):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nWe sow\n")
    (line,) = formats.read(tmp_path / "a.vtt")
    formats.write(tmp_path / "b.vtt", [replace(line, speaker="R&D <Chair>")])
    assert (tmp_path / "b.vtt").read_text().endswith("\n<v R&amp;D &lt;Chair&gt;>We sow\n")
