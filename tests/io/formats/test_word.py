"""What a Word file holds besides speech."""

import docx
import pytest

from asrconf.io import formats


@pytest.mark.parametrize("names", [("", ""), ("Host: ", "Guest: ")])
@pytest.mark.parametrize("end", ["End of recording", "[END OF INTERVIEW 0:41]", "Recording ends."])
def test_headings_and_a_closing_notice_are_kept_and_not_scored(tmp_path, names, end):
    said = ["Shall we start?", "Yes, the beans", "Is that the end of the call?", "It is."]
    lines = [name + line for name, line in zip(names * 2, said, strict=True)]
    document = docx.Document()
    document.styles["Heading 2"].style_id = "berschrift2"  # as German Word has it
    document.add_heading("The garden", 0)
    document.add_paragraph().add_run(lines[0]).bold = True
    document.add_paragraph(lines[1])
    document.add_heading("Part 2: What came next?", 2)
    document.add_paragraph(lines[2])
    document.add_paragraph().add_run("Closing remarks").bold = True
    document.add_paragraph(lines[3])
    document.add_paragraph(end)
    document.save(tmp_path / "a.docx")
    utterances = formats.read(tmp_path / "a.docx")
    assert [each.text for each in utterances] == said
    formats.write(tmp_path / "b.docx", utterances)
    written = [each.text for each in docx.Document(tmp_path / "b.docx").paragraphs if each.text]
    assert written == [each.text for each in document.paragraphs]
