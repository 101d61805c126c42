"""What is not read is refused by its name, and what would unpack too far is refused unread."""

import io
import zipfile

import openpyxl
import pytest

from asrconf.errors import InputError
from asrconf.io.formats import xml_tree


def packed(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "an old or a locked Word or Excel file"),
        (b"850STL25.01", "an EBU STL subtitle file"),
        (packed({"content.xml": ""}), "an OpenDocument file"),
        (packed({"originalAudio": ""}), "a MacWhisper project"),
        (packed({"talk.srt": ""}), "a zip archive"),
        ('<?xml version="1.0"?>\n<Trans scribe="x"></Trans>', "a Transcriber file"),
        ('<?xml version="1.0"?>\n<beans a="b"/>', "XML of no known .* root is <beans>"),
        ("{0}{25}We sow\n{30}{60}beans\n", "a MicroDVD subtitle file"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_known_format_is_refused_by_its_name(read, content, name):
    with pytest.raises(InputError, match=f"talk.txt: is {name}"):
        read(content)


@pytest.mark.parametrize("part", ["word/document.xml", "xl/workbook.xml"])
def test_an_archive_that_unpacks_past_the_limit_is_not_unpacked(read, monkeypatch, part):
    content = packed({part: b" " * (xml_tree.MAX_BYTES + 1)})
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match="unpacks past the limit of 64 MB"):
        read(content)


def test_a_sheet_whose_cells_share_one_long_text_is_refused(read, monkeypatch):
    book = openpyxl.Workbook()
    for _ in range(100):
        book.active.append(["beans " * 5000])
    book.save(content := io.BytesIO())
    monkeypatch.setattr(xml_tree, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks past the limit of 1 MB"):
        read(content.getvalue())


def test_a_table_with_no_column_of_text_is_not_taken_for_turns(read):
    with pytest.raises(InputError, match="give a table a header"):
        read("timestamp,speaker,tags\n0:03,AB,garden\n0:06,CD,beans\n", "a.csv")


def test_a_sheets_row_may_end_in_empty_cells(read):
    book = openpyxl.Workbook()
    for row in ("Speaker", "Text"), ("Host", None), ("Guest", "Yes."):
        book.active.append(row)
    book.save(content := io.BytesIO())
    assert [each.text for each in read(content.getvalue())] == ["", "Yes."]
