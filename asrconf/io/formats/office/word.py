"""Word documents. Their text is read as any other."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.formats import archive, xml_places, xml_tree
from asrconf.io.formats.text import turns
from asrconf.io.formats.xml_places import Node
from asrconf.io.patching.excerpts import Excerpt, Piece
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile

# Deleted and moved text, a second copy of each text box, and the positions of tab stops.
_SKIPPED = ("del", "moveFrom", "Fallback", "pPr", "rPr")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_BODY = re.compile(r"word/document\d*\.xml")
LONGEST_BOLD_HEADING = 10  # words


def matches(file: TextFile) -> bool:
    return any(map(_BODY.fullmatch, archive.names(file)))


def read(file: TextFile) -> Layout:
    # python-docx omits tracked insertions, and does not say where a word lies.
    with archive.opened(file.path) as packed:
        body, styles = Body(packed, file.path), archive.text(packed, "word/styles.xml")
    ids = _heading_styles(styles, file.path) if styles else set()
    headings = (_text(each) for each in body.root.nodes("p") if _is_heading(each, ids))
    lines = {line.strip() for each in headings for line in each.splitlines()}
    return replace(turns.parse(body.shown.text, file.path, lines), hidden=body.hidden)


class Body:
    """A document's main part. Each piece of its `shown` text is an element of a run."""

    def __init__(self, packed: zipfile.ZipFile, path: Path) -> None:
        if not (names := [*filter(_BODY.fullmatch, packed.namelist())]):
            raise InputError(f"{path}: is no Word document")
        self.name, self.xml = names[0], archive.text(packed, names[0])
        self.root = xml_places.parse(self.xml, path)
        pieces, size = [], 0
        self.hidden: list[int] = []  # where in the shown text some hidden text stands
        for piece in _pieces(self.root):
            if piece is None:
                self.hidden.append(size)
            else:
                pieces.append(piece)
                size += len(piece.text)
        self.shown = Excerpt(pieces)


def _pieces(node: Node) -> Iterator[Piece | None]:
    """The text of an element, with None for each run of hidden text."""
    if node.tag == "t" or node.tag in _CHARACTERS:
        own = _CHARACTERS.get(node.tag) or "".join(node.itertext())
        yield from [Piece(own, node.start, node.end, str)] if own else []
    elif node.tag == "r" and _is_on(node, "vanish"):
        yield from [None] if any("".join(t.itertext()).strip() for t in node.iter("t")) else []
    elif node.tag == "tr":
        cells = [cell for child in node.children() if (cell := _trimmed([*_pieces(child)]))]
        for cell in cells:
            yield from cell if cell is cells[0] else [Piece("\t", node.start, node.start), *cell]
        yield Piece("\n", node.end, node.end)
    elif node.tag not in _SKIPPED:
        for child in node.children():
            yield from _pieces(child)
        yield from [Piece("\n", node.end, node.end)] if node.tag == "p" else []


def _trimmed(cell: list[Piece | None]) -> list[Piece | None]:
    filled = [index for index, piece in enumerate(cell) if piece is None or piece.text.strip()]
    return cell[filled[0] : filled[-1] + 1] if filled else []


def _text(node: Node) -> str:
    return "".join(piece.text for piece in _pieces(node) if piece)


def _is_on(run: Node, effect: str) -> bool:
    setting = next((e for own in run if own.tag == "rPr" for e in own if e.tag == effect), None)
    return setting is not None and setting.get("val") not in ("0", "false", "off")


def _heading_styles(styles: str, path: Path) -> set[str]:
    """The ids of the styles for headings. Word translates ids, but not the styles' names."""
    return {
        style.get("styleId", "")
        for style in xml_tree.parse(styles, path).iter("style")
        for name in style.findall("name")
        if re.fullmatch(r"(?i)heading \d|title|subtitle", name.get("val", ""))
    }


def _is_heading(paragraph: Node, styles: set[str]) -> bool:
    """Whether a paragraph has a heading's style, or is a few bold words that make no sentence."""
    if any(each.get("val") in styles for each in paragraph.findall("pPr/pStyle")):
        return True
    if not all(_is_on(run, "b") for run in paragraph.nodes("r") if _text(run).strip()):
        return False
    words = text.split(_text(paragraph))
    return 0 < len(words) <= LONGEST_BOLD_HEADING and words[-1][-1].isalnum()
