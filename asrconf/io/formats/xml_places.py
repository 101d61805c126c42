"""An XML tree whose elements know where in the text they lie, so that it can be patched."""

import html
import re
from pathlib import Path
from xml.etree.ElementTree import Element
from xml.parsers import expat

from asrconf.errors import InputError
from asrconf.io.formats import xml_tree
from asrconf.io.patching.excerpts import Piece, Place

TEXT = "#text"  # the tag of a node that is a piece of text
DEEPEST = 200
_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_SPELLED = re.compile(r"&#?\w+;|\r\n")  # each stands for one character
_ATTRIBUTE = re.compile(r"""\s+(?:[\w.-]+:)?([\w.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)


class Node(Element):
    """An element, with no prefix on its tag or attributes. Its content starts at `inner`."""

    __slots__ = ("end", "inner", "start")
    start: int
    inner: int
    end: int

    @property
    def piece(self) -> Piece:
        return Piece(self.text or "", self.start, self.end)

    def children(self) -> list["Node"]:
        return [child for child in self if isinstance(child, Node)]

    def nodes(self, tag: str | None = None) -> list["Node"]:
        """Itself and all that it holds at any depth, or those of them that have a tag."""
        return [node for node in self.iter(tag) if isinstance(node, Node)]

    def attribute(self, content: str, name: str) -> tuple[Place, Place]:
        """Where an attribute lies with the space before it, and where its value lies."""
        found = _ATTRIBUTE.finditer(content, self.start, self.inner)
        return [(each.span(), each.span(3)) for each in found if each[1] == name][-1]


def escape(value: str) -> str:
    return html.escape(xml_tree.FORBIDDEN.sub("\ufffd", value), quote=False)


def markup(content: str) -> list[Place]:
    """Where the tags and comments of a well-formed document lie."""
    return [found.span() for found in re.finditer(rf"(?s:<!--.*?-->)|{_TAG.pattern}", content)]


def parse(content: str, path: Path) -> Node:
    xml_tree.check(content, path)
    builder = _Builder(content, path)
    try:
        builder.parser.Parse(builder.data, True)
    except expat.ExpatError as error:
        raise InputError(f"{path}: not valid XML ({error})") from None
    return builder.open[0].children()[0]


class _Builder:
    def __init__(self, content: str, path: Path) -> None:
        self.content, self.path, self.open = content, path, [Node("")]
        self.data = content.lstrip().encode(errors="replace")
        self.byte, self.character = 0, len(content) - len(content.lstrip())
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def _here(self) -> int:
        """The parser's place in characters. It counts in bytes."""
        byte = self.parser.CurrentByteIndex
        self.character += len(self.data[self.byte : byte].decode())
        self.byte = byte
        return self.character

    def _tag_end(self, start: int) -> int:
        return found.end() if (found := _TAG.match(self.content, start)) else start

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > DEEPEST:
            raise InputError(f"{self.path}: its XML is nested too deeply")
        own = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        node = Node(name.rpartition(":")[2], own)
        node.start = self._here()
        node.inner = self._tag_end(node.start)
        self.open[-1].append(node)
        self.open.append(node)

    def _end(self, name: str) -> None:
        node = self.open.pop()
        is_empty = self.content[node.inner - 2] == "/"
        node.end = node.inner if is_empty else self._tag_end(self._here())

    def _text(self, data: str) -> None:
        node = Node(TEXT)
        node.text, node.start = data, self._here()
        node.inner, node.end = node.start, node.start + len(data)
        if len(data) == 1 and (spelled := _SPELLED.match(self.content, node.start)):
            node.end = spelled.end()
        self.open[-1].append(node)
