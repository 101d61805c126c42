"""Saying why a file is not read, by the name of its format where that is known."""

import re

from asrconf.errors import InputError
from asrconf.io.formats import archive, xml_tree
from asrconf.io.formats.text import structure
from asrconf.io.textfile import TextFile

_AS_DOCX, _AS_SRT = "save it as .docx or plain text", "save it as SRT or WebVTT"
_SIGNATURES = {
    b"%PDF-": f"a PDF; {_AS_DOCX}",
    b"\xd0\xcf\x11\xe0": "an old or a locked Word or Excel file; save it as .docx or .xlsx",
    b"PAR1": "a Parquet file; save it as CSV or JSON Lines",
    b"SQLite format 3": "a database, as a project file is; export its transcript",
    b"ooBinaryFile": "a binary Praat file; save it as a text file",
    **{
        page + b"STL": f"an EBU STL subtitle file; {_AS_SRT}"
        for page in (b"437", b"850", b"860", b"863", b"865")
    },
}
# Archives, by a part that each holds.
_PARTS = {
    "content.xml": "an OpenDocument file; save it as .docx or .xlsx",
    "ppt/presentation.xml": f"a PowerPoint file; {_AS_DOCX}",
    "Index/Document.iwa": "a Pages or Numbers file; export it as .docx or .xlsx",
    "originalAudio": "a MacWhisper project; export its transcript",
}
_ROOTS = {
    "Trans": "a Transcriber file",
    "basic-transcription": "an EXMARaLDA file",
    "folker-transcription": "a FOLKER file",
    "TEI": "a TEI document",
    "fcpxml": "a Final Cut Pro project",
    "xmeml": "a Premiere or Final Cut project",
    "SAMI": "a SAMI subtitle file",
    "DCSubtitle": "a cinema subtitle file",
    "SubtitleReel": "a cinema subtitle file",
    "USFSubtitles": "a USF subtitle file",
}
_OPENINGS = {
    r"\{\d+\}\{\d*\}": f"a MicroDVD subtitle file; {_AS_SRT}",
    r"File Format=MacCaption": f"a MacCaption file; {_AS_SRT}",
    r"(?:SPEAKER|SPKR-INFO) \S+ \d+ .*<NA>": "an RTTM file, which has speakers and no words",
    r"\\documentclass": f"a LaTeX document; {_AS_DOCX}",
}


def check_is_text(file: TextFile) -> None:
    """Refuse a file whose first bytes show that it is not text."""
    known = [name for signature, name in _SIGNATURES.items() if file.starts_with(signature)]
    if parts := archive.names(file):
        known = [name for part, name in _PARTS.items() if part in parts]
        known.append("a zip archive; unpack it, and give the transcript")
    if known:
        raise InputError(f"{file.path}: is {known[0]}")


def why(file: TextFile) -> InputError:
    """Why a text file that no reader takes is not plain text either."""
    return InputError(f"{file.path}: {_reason(file.head, file.suffix)}")


def _reason(head: list[str], suffix: str) -> str:
    if re.match(r'(```|//|#).*\n[\s\[]*\{\s*"', "\n".join(head)):
        return "has JSON after a line that is not JSON; remove that line"
    if known := [name for pattern, name in _OPENINGS.items() if re.match(pattern, head[0])]:
        return f"is {known[0]}"
    if (root := xml_tree.root_of(head)) and root.lower() == "html":
        return "is a web page that names no speakers or times; save its transcript as plain text"
    if root and structure.is_document(head):
        name = _ROOTS.get(root, f"XML of no known transcript format, whose root is <{root:.40}>")
        return f"is {name}; export it as SRT or plain text"
    if structure.is_document(head):
        return "is a document with markup; save it as plain text or SRT"
    return (
        f"is structured text of no known format, as in {structure.records(head, suffix)[0]!r:.50}; "
        "give a table a header such as start,end,text, or read all of it with --format text"
    )
