"""Parsing XML that anyone may have written."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from asrconf.errors import InputError

# A tree takes ten times the memory of its text. A day of speech is about 10 MB.
MAX_BYTES = 64 << 20
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML


def root_of(head: list[str]) -> str | None:
    """The name of the root, if a file's first lines open an XML or HTML document."""
    start = " ".join(head)
    root = re.search(r"<(?:[\w.-]+:)?([\w.-]+)", re.sub(r"<!--.*?(?:-->|$)", "", start))
    return root[1] if root and start.startswith("<") else None


def has_root(head: list[str], name: str) -> bool:
    return root_of(head) == name


def check(content: str, path: Path) -> None:
    """Refuse a document that is not safe to parse."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MB for XML")
    # Entities can name other files, or grow without bound. Only a DOCTYPE can declare one.
    if "<!DOCTYPE" in content:
        raise InputError(f"{path}: has a DOCTYPE, which can name outside entities; remove it")


def parse(content: str, path: Path) -> Element:
    """A document's tree, with no namespace on any tag or attribute."""
    check(content, path)
    try:
        root = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path}: not valid XML ({error})") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.keys():
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root
