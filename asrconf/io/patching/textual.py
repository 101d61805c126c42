"""Making edits in a text file, which keeps its encoding, its byte order mark and its line ends."""

import codecs
import gzip
import logging
import re
from collections.abc import Sequence

from asrconf.io.patching import comparing
from asrconf.io.patching.excerpts import Excerpt, Piece, UnpatchableError, apply
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

# What `TextFile` evens out: line ends, byte order marks, a terminal's colours and DOS's last byte.
_UNSEEN = r"\r\n?|(?<![^\r\n])\ufeff+|\x1b\[[\d;]*m|[\x1a\0]+(?![^\r\n])"

log = logging.getLogger(__name__)


def patch(file: TextFile, layout: Layout, utterances: Sequence[Utterance]) -> bytes:
    """The file's bytes, with what the utterances say in place of what it said."""
    edits, content = comparing.edits(layout, utterances), file.path.read_bytes()
    content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    if not edits:
        return content
    encoding = _keeping_mark(file.encoding, content)
    raw = content.decode(encoding)
    line_end = found[0] if (found := re.search(r"\r\n?|\n", raw)) else "\n"
    seen = Excerpt.of(raw).sub(_UNSEEN, lambda found: "\n" if found[0][0] == "\r" else "")
    if (text := layout.text()) == seen.text + "\n":
        seen = Excerpt([*seen.pieces, Piece("\n", len(raw), len(raw))])
    elif text != seen.text:
        raise UnpatchableError("it holds control characters")
    patched = apply(raw, seen.trace(edits, lambda new: new.replace("\n", line_end)))
    try:
        return patched.encode(encoding, "xmlcharrefreplace" if layout.syntax.is_xml else "strict")
    except UnicodeEncodeError as error:
        lacking = patched[error.start]
        log.warning("%s: %s has no %r, so the copy is in UTF-8", file.path.name, encoding, lacking)
        return patched.encode(errors="replace")


def _keeping_mark(encoding: str, content: bytes) -> str:
    """The encoding's name under which a byte order mark is a character like any other."""
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        is_big = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
        return f"{name}-{'be' if is_big else 'le'}"
    return name
