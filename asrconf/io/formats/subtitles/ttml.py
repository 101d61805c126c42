"""TTML and its forerunner DFXP."""

import html
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrconf.errors import InputError
from asrconf.io.formats import clock, xml_places, xml_tree
from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.subtitles import captions, cues
from asrconf.io.formats.subtitles.caption import Caption, places
from asrconf.io.formats.subtitles.ttml_times import Rates
from asrconf.io.formats.xml_places import TEXT, Node, escape
from asrconf.io.patching.excerpts import Edit, Excerpt, Piece, UnpatchableError
from asrconf.io.patching.layout import Entry, Layout, Syntax, Time
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance

NAMESPACE = "http://www.w3.org/ns/ttml"
_STYLING = f'xmlns:tts="{NAMESPACE}#styling"'
_UNDERLINE = 'tts:textDecoration="underline"'


def matches(file: TextFile) -> bool:
    return xml_tree.has_root(file.head, "tt")


def read(file: TextFile) -> Layout:
    root = xml_places.parse(content := file.text(), file.path)
    agents = {
        a.get("id"): shown(n).strip() for a in root.nodes("agent") for n in a.nodes("name")[:1]
    }
    document = _Document(content, Rates.of(Fields(root.attrib, str(file.path))))
    found = [
        replace(each, speaker=agents[each.speaker].text) if each.speaker in agents else each
        for each in document.captions(root, 0.0, None, None)
    ]
    opening = content[root.start : root.inner]
    prefix = named[1] if (named := re.match(r"<([\w.-]+:)", opening)) else ""
    attributes = _UNDERLINE if "xmlns:tts=" in opening else f"{_STYLING} {_UNDERLINE}"
    mark = f"<{prefix}span {attributes}>", f"</{prefix}span>"
    syntax = Syntax(
        escape,
        mark,
        joint="",
        line_break=f"<{prefix}br/>",
        has_cues=True,
        names_carry_on=False,
        is_xml=True,
    )
    ids = {name.text: key or "" for key, name in agents.items()}
    notes = [(n.start, n.end) for n in root.nodes() if n.tag == "head" or _is_unspoken(n)]
    return Layout(
        file.text,
        captions.entries(found, file.path, language_code(root.get("lang"))),
        notes + xml_places.markup(content),
        syntax,
        [(name.text, name) for name in agents.values() if name.text],
        agents=_Agents(content, root, ids) if agents and "xmlns:ttm=" in opening else None,
    )


class _Agents:
    def __init__(self, content: str, root: Node, ids: dict[str, str]) -> None:
        self.content, self.ids = content, ids
        self.paragraphs = {node.end: node for node in root.nodes("p")}
        self.end = root.nodes("agent")[-1].end

    def assign(self, entry: Entry, name: str, is_listed: bool) -> Edit:
        if not entry.blocks:
            raise UnpatchableError("a cue that shares its lines has another speaker")
        node = self.paragraphs[entry.blocks[0][1]]
        key = html.escape(self.ids[name]) if is_listed else _new_id(name)
        if node.get("agent") is not None:
            return Edit(*node.attribute(self.content, "agent")[1], key)
        end = node.inner - 1 - (node.inner == node.end)
        return Edit(end, end, f' ttm:agent="{key}"')

    def declare(self, name: str) -> Edit:
        return Edit(self.end, self.end, _agent(_new_id(name), name))


def _new_id(name: str) -> str:
    return f"s{zlib.crc32(name.encode(errors='replace')):08x}"


def _agent(key: str, name: str) -> str:
    spelled = f'<ttm:name type="full">{escape(name)}</ttm:name>'
    return f'<ttm:agent xml:id="{key}" type="person">{spelled}</ttm:agent>'


def shown(node: Node) -> Excerpt:
    """An element's text as a player shows it, with a line break for each `br` alone."""

    def pieces(parent: Node) -> Iterator[Piece]:
        for child in parent.children():
            if child.tag == "br":
                yield Piece("\n", child.start, child.end)
            elif child.tag == TEXT:
                yield child.piece._replace(text=re.sub("[\n\t]", " ", child.piece.text))
            elif not _is_unspoken(child):
                yield from pieces(child)

    return Excerpt(pieces(node)).sub(r" *\n *| {2,}", lambda found: found[0].strip(" ") or " ")


def _is_unspoken(node: Node) -> bool:
    return node.tag == "metadata" or node.get("ruby") in ("text", "textContainer", "delimiter")


class _Document:
    def __init__(self, content: str, rates: Rates) -> None:
        self.content, self.rates = content, rates

    def captions(
        self, parent: Node, begin: Seconds, end: Seconds | None, agent: str | None
    ) -> Iterator[Caption]:
        """The cue of each paragraph. An element's times count from its parent's."""
        if parent.get("timeContainer") == "seq":
            raise InputError(f"{self.rates.place}: has timeContainer=seq; save it as SRT or WebVTT")
        children = [child for child in parent.children() if child.tag in ("body", "div", "p")]
        if self._count_from_zero(children, begin, end):
            begin = 0.0
        for child in children:
            times = self._times(child, begin)
            # A paragraph with no times may leave them to its spans.
            if child.tag == "p" and not child.get("begin"):
                times += [time for span in child.nodes()[1:] for time in self._times(span, begin)]
            start = min((time.seconds for time in times if not time.is_end), default=begin)
            stop = max((time.seconds for time in times if time.is_end), default=end)
            if child.tag == "p":
                yield self._caption(child, start, stop, times, child.get("agent", agent))
            else:
                yield from self.captions(child, start, stop, child.get("agent", agent))

    def _caption(
        self, node: Node, start: Seconds, end: Seconds | None, times: list[Time], agent: str | None
    ) -> Caption:
        top = node.start
        while self.content[top - 1].isspace():
            top -= 1
        ids = [each.attribute(self.content, "id")[0] for each in node.nodes() if each.get("id")]
        found = places(blocks=[(top, node.end)], times=times, ids=ids)
        body = cues.as_body(shown(node).strip())
        return Caption(round(start, 3), end and round(end, 3), body, agent, found)

    def _times(self, node: Node, begin: Seconds) -> list[Time]:
        found: dict[str, Time] = {}
        for key in ("begin", "end", "dur"):
            if not (spelling := node.get(key, "").strip()):
                continue
            since = found["begin"].seconds if "begin" in found else begin
            seconds = self.rates.seconds(spelling) + (since if key == "dur" else begin)
            found[key] = Time(
                node.attribute(self.content, key)[1],
                round(seconds, 3),
                self.rates.speller(spelling, 0.0 if key == "dur" else begin),
                key != "begin",
                since if key == "dur" else None,
            )
        return [*found.values()]

    def _count_from_zero(self, children: list[Node], begin: Seconds, end: Seconds | None) -> bool:
        """Whether times fit in their parent's only as they stand, as in Apple's lyrics."""
        spellings = (child.get(key, "").strip() for child in children for key in ("begin", "end"))
        times = [self.rates.seconds(each) for each in spellings if each] if end else []
        return bool(
            times and end and begin <= min(times) and max(times) <= end < begin + max(times)
        )


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    """A paragraph for each cue, with the speakers as agents."""
    lines = list(utterances)
    speakers = dict.fromkeys(each.speaker for each in lines if each.speaker)
    agents: dict[str | None, str] = {name: f"s{i}" for i, name in enumerate(speakers, 1)}
    language = html.escape(escape((lines[0].language if lines else None) or ""))
    yield f'<tt xmlns="{NAMESPACE}" {_STYLING} xmlns:ttm="{NAMESPACE}#metadata" '
    yield f'xml:lang="{language}">\n<head><metadata>\n'
    for name, key in agents.items():
        yield _agent(key, name or "") + "\n"
    yield "</metadata></head>\n<body><div>\n"
    for each in lines:
        agent = f' ttm:agent="{agents[each.speaker]}"' if each.speaker else ""
        for (start, end), pieces in cues.untagged(each):
            mark = f"<span {_UNDERLINE}>", "</span>"
            body = "".join(escape(x).join(mark) if flag else escape(x) for x, flag in pieces)
            times = f'begin="{clock.exact(start)}" end="{clock.exact(end)}"'
            yield f"<p {times}{agent}>{body}</p>".replace("\n", "<br/>") + "\n"
    yield "</div></body>\n</tt>\n"
