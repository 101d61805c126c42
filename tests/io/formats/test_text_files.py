"""Text with names and times, prose that only looks like it, and structure that nobody knows."""

import io
import zipfile

import docx
import pytest

from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.formats import xml_tree
from asrconf.transcript import Utterance, Word

ONE, TWO = "Shall we start?", "Yes, go on."
LAYOUTS = [
    "[00:03] Host: {}\n\n[01:07] Guest: {}",
    "[00:00:03.20] - Host\n{}\n\n[00:01:07.10] - Guest\n{}",
    "Host: [00:00:03] {}\nGuest: [00:01:07] {}",
    "Host: 00:03 {}\nGuest: 01:07 {}",
    "Host (00:03): {}\nGuest (01:07): {}",
    "Host    00:00:03    {}\nGuest    00:01:07    {}",
    "Host\t0:03\t{}\nGuest\t1:07\t{}",
    "00:00:03\tHost\t{}\n00:01:07\tGuest\t{}",
    "Host\xa0\xa00:03\n{}\nGuest\xa01:07\n{}",
    "Host 0:03\n{}\nGuest 1:07\n{}",
    "Garden\nVIEW RECORDING - 2 mins\n\n---\n\n0:03 - Host\n  {}\n\n1:07 - Guest\n  {}",
    "Host ([00:03](https://example.org/" + "x" * 200 + ")):\n{}\nGuest ([01:07](#a)):\n{}",
    "Garden\n2m 5s\n<!-- image -->\n**Host** 0:03\n{}\n<!-- image -->\n**Guest** 1:07\n{}",
    "## [00:03] Opening\n[00:03] **Host:** {}\n## Beans\n[01:07] **Guest:** {}",
    "00:00 Beans\n01:00 Peas\n## Transcript\n[00:03] Host: {}\n[01:07] Guest: {}",
    "# Notes\n" + "* Beans were agreed on.\n" * 150 + "### 00:00:03\nHost: {}\n### 00:01:07\n"
    "Guest: {}\nDie Transkription endete nach 00:01:10\nSie kann Fehler enthalten.",
    "Host | 00:03\n{}\n\nGuest | 01:07\n{}",
    "**Host** [00:03]: {}\n\n**Guest** [01:07]: {}",
    "[Host] 00:00:03\n{}\n\n[Guest] 00:01:07\n{}",
    "00:00:03 Host\n{}\n00:01:07 Guest\n{}",
    "@0:03 - Host\n{}\n@1:07 - Guest\n{}",
    "Host\n00:03\n{}\nGuest\n01:07\n{}",
    "H\nHost\n0:03\n{}\nG\nGuest\n1:07\n{}",
    "Host\nstarted transcription\nHost\n0 minutes 3 seconds0:03\nHost 0 minutes 3 seconds\n{}\n"
    "Guest 1 minute 7 seconds\n{}",
    "### 00:00:03\n\n**Host:** {}\n\n### 00:01:07\n\n**Guest:** {}\n\n"
    "### **Transcription ended after 00:01:10**",
    "Host:\n00:00:03\n{}\nGuest:\n00:01:07\n{}",
    "00:00:03\n\nHost: {}\n\n00:01:07\n\nGuest: {}",
    "00:00:03,000 --> 00:00:05,000 [Host]\n{}\n\n00:01:07,000 --> 00:01:09,000 [Guest]\n{}",
    "[3.00s -> 5.00s] Host: {}\n[67.00s -> 69.00s] Guest: {}",
    "[3.0 - 5.0] Host: {}\n[67.0 - 69.0] Guest: {}",
    "Garden-Meeting Recording\nJune 3, 2024, 4:00PM\n1h 1m 6s\nHost started transcription\n"
    "Host   0:03\n{}\nGuest   1:07\n{}\nHost stopped transcription",
    "Garden\nMon, 6/3 10:00AM • 45:12\nSUMMARY KEYWORDS\nbeans, peas\nSPEAKERS\nHost, Guest\n\n"
    "Host  00:03\n{}\n\nGuest  01:07\n{}",
    "Meeting\nDate: 3 June\nDuration: 45 minutes\n\n[00:03] Host: {}\n[01:07] Guest: {}",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_names_become_speakers_and_times_starts(read, tmp_path, layout):
    found = read(content := layout.format(ONE, TWO) + "\n")
    assert [(u.speaker, int(u.start), u.text) for u in found] == [
        ("Host", 3, ONE),
        ("Guest", 67, TWO),
    ]
    formats.write(tmp_path / "again.txt", found)
    assert (tmp_path / "again.txt").read_text() == content


@pytest.mark.parametrize(
    "layout",
    [
        "0:03 {}\n1:07 {}",
        "https://example.org/v\n# A title\n00:00:00.000 No text\n00:00:03.000 {}\n00:01:07.000 {}",
        "0:033 Sekunden{}\nKapitel 2: Erbsen\n1:071 Minute, 7 Sekunden{}",
        "0:03\n3 segundos\n{}\n1:07\n1 minuto y 7 segundos\n{}",
        "Transcript: [3.0 --> 5.0] {}\nTranscript: [67.0 --> 69.0] {}\nPerforming alignment...",
        "whisper_model_load: loading\n" * 60 + "[00:03.000 --> 00:05.000]  {}\n"
        "[01:07.000 --> 01:09.000]  {}\nggml_free: done\nme@host ~ %",
        "\x1b[32m[0:03]\x1b[0m \x1b[38;5;71m{}\x1b[0m\n[1:07] {}",
        "(0:03) {} \n(1:07) {}",
        "Chapter 1: Beans\n0:033 seconds{}\nChapter 2: Peas\n1:071 minute, 7 seconds{}",
        "0:03\n3 seconds\n{}\n1:07\n1 minute, 7 seconds\n{}",
        "00:00:03.000 --> 00:00:05.000 {}\n00:01:07.000 --> 00:01:09.000 {}",
        "Detected language: English\n[00:03.000 --> 00:05.000]  {}\n[01:07.000 --> 01:09.000]  {}",
        "whisper_init: loading\nmain: processing 'a.wav'\n[00:00:03.000 --> 00:00:05.000]  {}\n"
        "[00:01:07.000 --> 00:01:09.000]  {}\nwhisper_print_timings:     load time =  9.1 ms",
    ],
)
def test_times_are_read_and_not_scored(read, layout):
    assert [(u.start, u.text) for u in read(layout.format(ONE, TWO))] == [(3, ONE), (67, TWO)]


@pytest.mark.parametrize(
    ("content", "speakers"),
    [
        ("Speaker 1\n{}\n\nSpeaker 2\n{}", ["Speaker 1", "Speaker 2"]),
        ("SPEAKER: S1\n{}\nSPEAKER: S2\n{}", ["S1", "S2"]),
        ("Q: {}\nA: {}", ["Q", "A"]),
        ("Dr. van Host:\n{}\n\nGuest, Second:\n{}", ["Dr. van Host", "Guest, Second"]),
        ("[SPEAKER_00]: {}\n[SPEAKER_01]: {}", ["SPEAKER_00", "SPEAKER_01"]),
        ("主持人：{}\n嘉宾：{}", ["主持人", "嘉宾"]),
        (
            "Garden (2024-06-03)\nAttendees\nHost, Guest\nTranscript\nHost: {}\nGuest: {}\n"
            "Meeting ended after 00:01:10 👋",
            ["Host", "Guest"],
        ),
    ],
)
def test_names_with_no_times(read, content, speakers):
    found = read(content.format(ONE, TWO))
    assert [(u.speaker, u.text) for u in found] == [*zip(speakers, [ONE, TWO], strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        "We meet at 10:30\nor else at 11:45\nif it rains.",
        "10:30 suits me.\nDoes it suit you?\nIt does.",
        "The reading is from\nthe gospel, at\nJohn 3:16\nwhich you know.",
        "My point is: we wait.\nHe said: no.\nSo we went.",
        "1:8 And it was so.\n1:9 And it rained.\n1:10 And it grew.\n1:11 And it was good.",
        "He said: Wait.\nShe said: Why?\nHe said: It rains.",
        "It rained.\n" * 20 + "Paris: Rivers rise.\nRome: Roads close.",
        "The plan\n9:00 we meet\n10:30 we dig\n12:00 we eat",
        "It was late.\nNote: the door was shut.\nHe waited.\nWarning: it creaks.\nHe left.",
        "Okay\nso we dig\nYeah\nand we sow\nOkay\nand we wait\nYeah\nthat is all",
        "It took\nAbout 3 minutes\nor longer",
        "3.5 million came.\n4.5 million left.",
        "1.5 to 2.5 metres\n3.5 to 4.5 feet",
        "1 2 3 4\n5 6 7 8",
        "Take a 4 2 lead\nHold a 3 1 lead",
        "It was the virus (COVID-19)\nIt was the vitamin (B12)",
        "time, text, and sound\nare what we need, she said, today",
        "<unk> hello there\n<unk> good day",
        "She said a | b\nand then c | d",
        "It cost 1,000,000 dollars\n2,500,000 was too much\n1,200,000 was not",
        "Events\n[Events]\nare listed below",
    ],
)
def test_prose_keeps_every_word(read, content):
    assert [each.text for each in read(content)] == content.split("\n")


def test_names_that_take_turns_on_lines_of_their_own(read):
    found = read(f"Host\n{ONE}\nGuest\n{TWO}\n" * 2)
    assert [(u.speaker, u.text) for u in found] == [("Host", ONE), ("Guest", TWO)] * 2


def test_any_name_counts_where_most_lines_have_one(read):
    names = ["[Lab] Host 🌱", "+1 555-0100", "guest's phone", "Head of Beans, Peas & Other Seeds"]
    names.append(names[0])
    found = read("".join(f"{name}: {ONE}\n" for name in names))
    assert [(u.speaker, u.text) for u in found] == [(name, ONE) for name in names]


def test_times_of_the_day_are_not_starts(read, caplog):
    found = read(f"[Host] 14:02:11\n{ONE}\n[Guest] 14:02:15\n{TWO}")
    assert [(u.speaker, u.start, u.text) for u in found][1] == ("Guest", None, TWO)
    assert "starts at 14:02:11" in caplog.text


def test_chapters_among_copied_captions(read):
    captions = [f"0:0{second}\nwe sow" for second in range(8)]
    found = read("\n".join([*captions[:4], "Sowing Peas", *captions[4:]]))
    assert [each.text for each in found] == ["we sow"] * 8


def test_captions_pasted_as_one_line(read):
    found = read("0:00 we sow 0:04 at 10:30 today 0:09 and reap")
    assert [(u.start, u.text) for u in found] == [
        (0, "we sow"),
        (4, "at 10:30 today"),
        (9, "and reap"),
    ]


def test_an_s_after_one_second_belongs_to_the_speech(read):
    assert [u.text for u in read("0:011 secondsow it\n0:055 secondssow it")] == ["sow it"] * 2


def test_speech_before_the_first_time_is_kept(read):
    found = read("We begin here.\n[00:00:30]\nAnd go on.\n[00:01:00]\nAnd end.")
    assert [(u.start, u.text) for u in found] == [
        (None, "We begin here."),
        (30, "And go on."),
        (60, "And end."),
    ]


@pytest.mark.parametrize(
    "content",
    [
        '<talk><line start="1" dur="2">Hello</line></talk>',
        "<html>\n<body>\n<p>Hello</p>\n</body></html>",
        "<SAMI>\n<BODY>\n<SYNC Start=0><P>Hello</P>",
        "segments:\n  - start: 0.0\n    end: 2.0\n    text: Hi\n  - start: 2.0\n    text: Ho",
        '[talk]\ntitle = "Garden"\ntext = "Hello"',
        "{0}{25}Hello\n{30}{60}Good day",
        "SPEAKER talk 1 0.50 1.20 <NA> <NA> a <NA>\nSPEAKER talk 1 2.50 1.20 <NA> <NA> b <NA>",
        "0 2500000 sil\n2500000 4100000 hello",
        "3.0,5.4,Hello there\n7.1,9.8,Good day",
        "clip-1,Hello there\nclip-2,Good day",
        "von;bis;Inhalt\n3;5;Hallo\n7;9;Guten Tag",
        "{'label': 'Hello', 'parts': []}",
        '[{"id": "a", "label": "Hello"}]',
        '{"results": [{"words": "Hello"}]}',
    ],
)
def test_unknown_structure_is_refused(read, content):
    with pytest.raises(InputError, match="no known|web page|SAMI|MicroDVD|RTTM"):
        read(content)
    assert read(content, format="text")[0].text.split() == content.split("\n")[0].split()


def test_format_and_encoding_settle_a_doubt(read):
    content = "Grüß Gott (eins)\n".encode("cp850")
    (found,) = read(content, format="trn", encoding="cp850")
    assert (found.id, found.text) == ("eins", "Grüß Gott")
    with pytest.raises(InputError, match="talk.txt:1: not text in utf-8; --encoding"):
        read(content, encoding="utf-8")


def test_an_accent_after_much_ascii(read):
    line = "Le café était déjà fermé à côté."
    assert read(("Plain words.\n" * 6000 + line).encode("cp1252"))[-1].text == line


def packed(body):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", body)
    return content.getvalue()


def test_word_tracked_changes_and_tables(read):
    def cell(line):
        return f"<tc><p><r><t>{line}</t></r></p></tc>"

    changed = "<r><t>We </t></r><del><r><delText>so</delText></r></del><ins><r><t>sow</t></r></ins>"
    row = f"<tr>{cell('00:00:03')}{cell('Speaker 1')}<tc><p>{changed}</p></tc></tr>"
    (found,) = read(packed(f"<document><body><tbl>{row}</tbl></body></document>"), "a.docx")
    assert (found.start, found.speaker, found.text) == (3, "Speaker 1", "We sow")


def test_word_output_highlights_flags_and_names_speakers(tmp_path):
    line = (Word("It"), Word("is"), Word("gold", flagged=True), Word("<b>\x07"))
    formats.write(tmp_path / "a.docx", [Utterance("a", line, start=63.5, speaker="Host")])
    runs = [run for each in docx.Document(tmp_path / "a.docx").paragraphs for run in each.runs]
    assert [run.text for run in runs if run.font.highlight_color] == ["gold"]
    (back,) = formats.read(tmp_path / "a.docx")
    assert (back.speaker, back.start, back.text) == ("Host", 63, "It is gold <b>\ufffd")


@pytest.mark.parametrize("root", ["tt", "ANNOTATION_DOCUMENT", "document"])
def test_xml_that_names_an_outside_entity_is_refused(read, tmp_path, root):
    (tmp_path / "other").write_text("private")
    entity = f'<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">'
    content = f'<?xml version="1.0"?><!DOCTYPE {root} [{entity}]><{root}>&e;</{root}>'
    with pytest.raises(InputError, match="DOCTYPE"):
        read(packed(content) if root == "document" else content)


def test_a_document_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(xml_tree, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks past the limit"):
        read(packed("<p/>" * 1000), "a.docx")
