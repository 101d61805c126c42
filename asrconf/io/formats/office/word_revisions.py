"""Writing edits into a Word document as tracked changes, and their notes as comments."""

import itertools
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from asrconf.io.formats import archive
from asrconf.io.formats.office.word import Body
from asrconf.io.formats.xml_places import TEXT, Node, escape
from asrconf.io.patching import comparing
from asrconf.io.patching.excerpts import Edit, UnpatchableError, apply
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

AUTHOR = "asrconf"
_COMMENTS, _TYPES = "word/comments.xml", "[Content_Types].xml"
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"


def patch(file: TextFile, layout: Layout, utterances: Sequence[Utterance]) -> bytes:
    edits = comparing.edits(layout, utterances, comments=True)
    return revised(file.path.read_bytes(), edits, file.path)


def revised(content: bytes, edits: Sequence[Edit], path: Path) -> bytes:
    """A document with these edits of its text. Only the runs that they touch are written anew."""
    if not edits:
        return content
    with archive.opened(path, content) as packed:
        body = Body(packed, path)
        if not body.xml.startswith("<w:", body.root.start):
            raise UnpatchableError("its XML is not as Word writes it")
        revision = _Revision(body, archive.text(packed, _COMMENTS))
        parts = {body.name: revision.xml(edits)}
        if revision.comments:
            parts |= _with_comments(packed, body.name, "".join(revision.comments))
        return archive.rewritten(packed, parts)


@dataclass(frozen=True)
class _Part:
    """An edit's share of one element, with the ids of the comments that start and end there."""

    edit: Edit
    opens: Sequence[int]
    closes: Sequence[int]


class _Revision:
    def __init__(self, body: Body, comments: str) -> None:
        self.body, self.comments = body, list[str]()
        taken = re.findall(r'\bw:id="(\d{1,9})"', body.xml + comments)
        self.ids = itertools.count(max(map(int, taken), default=0) + 1)
        self.runs = {
            child.start: (run, parent)
            for parent in body.root.nodes()
            for run in parent.children()
            if run.tag == "r"
            for child in run.children()
        }

    def xml(self, edits: Sequence[Edit]) -> str:
        parts: dict[int, list[_Part]] = {}
        for edit in edits:
            shares, ids = [*self.body.shown.split(edit)], [*map(self._comment, edit.notes)]
            for share in shares:
                part = _Part(share[1], ids * (share is shares[0]), ids * (share is shares[-1]))
                parts.setdefault(share[0], []).append(part)
        return apply(self.body.xml, [self._element(index, own) for index, own in parts.items()])

    def _comment(self, note: str) -> int:
        number = next(self.ids)
        self.comments.append(
            f'<w:comment {_MAIN} w:id="{number}" w:author="{AUTHOR}">'
            f"<w:p><w:r>{_content(note)}</w:r></w:p></w:comment>"
        )
        return number

    def _element(self, index: int, parts: Sequence[_Part]) -> Edit:
        """The runs that take the place of one element of a run."""
        piece, xml = self.body.shown.pieces[index], self.body.xml
        if piece.start not in self.runs:
            raise UnpatchableError("its XML is not as Word writes it")
        run, parent = self.runs[piece.start]
        children = [child for child in run.children() if child.tag != TEXT]
        style = "".join(xml[child.start : child.end] for child in children if child.tag == "rPr")
        # A record of an earlier change of style has an id, which must not be copied.
        plain_style = re.sub(r"(?s)<w:rPrChange\b.*</w:rPrChange>", "", style)
        opening = xml[run.start : run.inner] + plain_style
        runs = "".join(self._runs(piece.text, parts, opening, parent))
        if len(children) == 1 + bool(style) and style == plain_style:
            return Edit(run.start, run.end, runs)
        return Edit(piece.start, piece.end, f"</w:r>{runs}{opening}")

    def _runs(self, old: str, parts: Sequence[_Part], opening: str, parent: Node) -> Iterator[str]:
        def run(words: str, tag: str = "t") -> str:
            return f"{opening}{_content(words, tag)}</w:r>" if words else ""

        done = 0
        for part in parts:
            edit = part.edit
            yield run(old[done : edit.start])
            yield from (f'<w:commentRangeStart w:id="{number}"/>' for number in part.opens)
            was, done = old[edit.start : edit.end], edit.end
            if edit.text is None or edit.hides:
                yield run(was if edit.text is None else edit.text)
            else:
                yield self._tracked("del", run(was, "delText"))
                yield self._inserted(run(edit.text), parent)
            for number in part.closes:
                yield f'<w:commentRangeEnd w:id="{number}"/>'
                yield f'<w:r><w:commentReference w:id="{number}"/></w:r>'
        yield run(old[done:])

    def _tracked(self, tag: str, run: str) -> str:
        return run and f'<w:{tag} w:id="{next(self.ids)}" w:author="{AUTHOR}">{run}</w:{tag}>'

    def _inserted(self, run: str, parent: Node) -> str:
        """A tracked insertion. One inside of somebody else's parts theirs in two."""
        if not run or parent.tag not in ("ins", "moveTo"):
            return self._tracked("ins", run)
        theirs = self.body.xml[parent.start : parent.inner]
        again = re.sub(r'\bw:id="\d+"', f'w:id="{next(self.ids)}"', theirs)
        return f"</w:{parent.tag}>{self._tracked('ins', run)}{again}"


def _content(words: str, tag: str = "t") -> str:
    """What a run holds for some text."""
    elements = {"\n": "<w:br/>", "\t": "<w:tab/>"}
    return "".join(
        elements.get(part) or f'<w:{tag} xml:space="preserve">{escape(part)}</w:{tag}>'
        for part in re.findall(r"[\n\t]|[^\n\t]+", words)
    )


def _with_comments(packed: zipfile.ZipFile, body: str, comments: str) -> dict[str, str]:
    """The parts that change when a document gets more comments."""
    if earlier := archive.text(packed, _COMMENTS):
        return {_COMMENTS: _appended(earlier, comments)}
    links = f"word/_rels/{PurePosixPath(body).name}.rels"
    no_links = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"/>'
    link = (
        f'<Relationship Id="{AUTHOR}Comments" Target="comments.xml" '
        f'Type="{_SCHEMAS}/officeDocument/2006/relationships/comments"/>'
    )
    kind = f'<Override PartName="/{_COMMENTS}" ContentType="{_COMMENTS_TYPE}"/>'
    return {
        _COMMENTS: f"<w:comments {_MAIN}>{comments}</w:comments>",
        links: _appended(archive.text(packed, links) or no_links, link),
        _TYPES: _appended(archive.text(packed, _TYPES), kind),
    }


def _appended(xml: str, content: str) -> str:
    """A document with more content at the end of its root."""
    head, _, tag = xml.rstrip().rpartition("<")
    if empty := re.fullmatch(r"(?s)([\w:]+)(.*)/>", tag):
        return f"{head}<{empty[1]}{empty[2]}>{content}</{empty[1]}>"
    return f"{head}{content}<{tag}"
