"""Transcripts in HTML, as Podcasting 2.0 feeds and noScribe write them."""

import re
from html.parser import HTMLParser

from asrconf.io.formats import xml_tree
from asrconf.io.formats.converted import ConvertedFile
from asrconf.io.formats.text import turns
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile

_BLOCKS = frozenset("p div br li tr dt dd h1 h2 h3 h4 h5 h6 cite time blockquote".split())
_UNSEEN = frozenset("script style title nav template".split())


def matches(file: TextFile) -> bool:
    """Whether a file is HTML whose text has speakers or times."""
    is_html = (xml_tree.root_of(file.head) or "").lower() in ("html", "body", "cite", "div", "p")
    return is_html and turns.matches(_converted(file))


def read(file: TextFile) -> Layout:
    return turns.read(_converted(file))


def _converted(file: TextFile) -> ConvertedFile:
    page = _Page()
    page.feed(file.text())
    page.close()
    lines = (line.strip() for line in "".join(page.parts).split("\n"))
    return ConvertedFile(file, "\n".join(filter(None, lines)))


class _Page(HTMLParser):
    """Collects the text that a browser shows, with a line for each block."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.inside: str | None = None  # the tag of an element that is not shown

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.inside = self.inside or (tag if tag in _UNSEEN else None)
        self.parts.append("\n" if tag in _BLOCKS else "\t" if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self.inside = None if tag == self.inside else self.inside
        self.parts.append("\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self.inside else re.sub(r"[ \n\t]+", " ", data))
