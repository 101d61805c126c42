"""Word documents. Their text is read as any other; on writing, doubtful words are highlighted."""

import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from asrconf import text
from asrconf.errors import InputError, first_line
from asrconf.io.formats import clock, xml_tree
from asrconf.io.formats.text import plain, turns
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

# Deleted and moved text, a second copy of each text box, and the positions of tab stops.
_SKIPPED = ("del", "moveFrom", "Fallback", "pPr")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
LONGEST_BOLD_HEADING = 10  # words


def matches(file: TextFile) -> bool:
    return file.starts_with(b"PK\x03\x04")


def read(file: TextFile) -> list[Utterance]:
    # python-docx would unpack every part with no limit, and omits tracked insertions.
    if (root := _part(file.path, "document")) is None:
        raise InputError(f"{file.path}: is no Word document; save it as .docx, CSV or text")
    styles = _heading_styles(_part(file.path, "styles"))
    try:
        headings = (_text(each) for each in root.iter("p") if _is_heading(each, styles))
        lines = {line.strip() for each in headings for line in each.splitlines()}
        return turns.parse(_text(root), file.path, lines)
    except RecursionError:
        raise InputError(f"{file.path}: its XML is nested too deeply") from None


def _heading_styles(styles: Element | None) -> set[str]:
    """The ids of the styles for headings. Word translates ids, but not the styles' names."""
    return {
        style.get("styleId", "")
        for style in ([] if styles is None else styles.iter("style"))
        for name in style.findall("name")
        if re.fullmatch(r"(?i)heading \d|title|subtitle", name.get("val", ""))
    }


def _is_heading(paragraph: Element, styles: set[str]) -> bool:
    """Whether a paragraph has a heading's style, or is a few bold words that make no sentence."""
    if any(each.get("val") in styles for each in paragraph.findall("pPr/pStyle")):
        return True
    bolds = [run.find("rPr/b") for run in paragraph.iter("r") if _text(run).strip()]
    is_bold = all(each is not None and each.get("val") not in ("0", "false") for each in bolds)
    words = text.split(_text(paragraph))
    return is_bold and 0 < len(words) <= LONGEST_BOLD_HEADING and words[-1][-1].isalnum()


def _part(path: Path, name: str) -> Element | None:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [n for n in archive.namelist() if re.fullmatch(rf"word/{name}\d*\.xml", n)]
            if not parts:
                return None
            if archive.getinfo(parts[0]).compress_type > zipfile.ZIP_DEFLATED:
                raise InputError(f"{path}: is packed in a way that Word does not use")
            with archive.open(parts[0]) as part:
                content = part.read(xml_tree.MAX_BYTES + 1)
        if len(content) > xml_tree.MAX_BYTES:
            raise InputError(f"{path}: unpacks past the limit of {xml_tree.MAX_BYTES >> 20} MB")
        return xml_tree.parse(content.decode("utf-8-sig"), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: not readable as a Word document ({first_line(error)})") from None


def _text(element: Element) -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag in _SKIPPED or element.tag in _CHARACTERS:
        return _CHARACTERS.get(element.tag, "")
    parts = [*map(_text, element)]
    if element.tag == "tr":
        return "\t".join(filter(None, map(str.strip, parts))) + "\n"
    return "".join(parts) + ("\n" if element.tag == "p" else "")


def write(utterances: Iterable[Utterance]) -> Iterator[bytes]:
    import docx  # slow to import
    from docx.enum.text import WD_COLOR_INDEX

    document, speaker, has_layout = docx.Document(), None, False
    document.core_properties.author = document.core_properties.comments = ""
    # Adding at the end searches the whole body each time; adding before a paragraph does not.
    end = document.add_paragraph()
    for each in utterances:
        before, after = (xml_tree.FORBIDDEN.sub("", part) for part in plain.surroundings(each))
        has_layout |= bool(before)
        if not has_layout and each.speaker and each.speaker != speaker:
            before = _heading(each)
        speaker = each.speaker
        *above, prefix = before.split("\n")
        for line in above:
            end.insert_paragraph_before().add_run(line).bold = True
        paragraph = end.insert_paragraph_before()
        if prefix:
            paragraph.add_run(prefix).bold = True
        for is_flagged, pieces in itertools.groupby(_pieces(each), lambda piece: piece[1]):
            run = paragraph.add_run(
                xml_tree.FORBIDDEN.sub("\ufffd", "".join(piece for piece, _ in pieces))
            )
            if is_flagged:
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        for line in after.splitlines():
            end.insert_paragraph_before().add_run(line).bold = True
    document.save(packed := io.BytesIO())
    yield packed.getvalue()


def _heading(utterance: Utterance) -> str:
    name = xml_tree.FORBIDDEN.sub("", " ".join((utterance.speaker or "").split()))
    name = f"Speaker {name}" if name.isdecimal() else name
    if utterance.start is None:
        return f"{name}: "
    return f"{name}   {clock.spell(utterance.start)}\n"


def _pieces(utterance: Utterance) -> Iterator[tuple[str, bool]]:
    """The spaces and words of a line, each with whether it is flagged."""
    words = utterance.words or ()
    for space, each in zip(text.separators([w.text for w in words]), words, strict=True):
        yield space, False
        yield each.text, each.flagged
