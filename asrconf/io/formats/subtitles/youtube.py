"""YouTube's own captions, as yt-dlp saves them: json3, and the XML of srv1, srv2 and srv3."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io.files import parse_json
from asrconf.io.formats import clock, xml_places, xml_tree
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.spelling import reconcile, units
from asrconf.io.formats.subtitles import captions, cues, ttml
from asrconf.io.formats.subtitles.caption import Caption, places
from asrconf.io.patching.excerpts import Excerpt, Place
from asrconf.io.patching.layout import Entry, Layout, Syntax, Time
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance, Word

MILLISECOND: Seconds = 0.001
SUREST = 255  # of a word's confidence, which is 0 where it is not given
_MEMBER = re.compile(r'"(\w+)"\s*:\s*(?:"((?:[^"\\]++|\\.)*+)"|([^\s,{}\[\]]+))')

# A word of automatic captions: its text, its milliseconds since the cue began, and its confidence.
Segment = tuple[str, float | None, float | None]


@dataclass(frozen=True)
class _Cue:
    caption: Caption
    segments: Sequence[Segment]


class Json3:
    def matches(self, file: TextFile) -> bool:
        return bool(re.search(r'"wireMagic"\s*:|"tStartMs"\s*:', " ".join(file.head)))

    def read(self, file: TextFile) -> Layout:
        document = Fields(parse_json(content := file.text(), file.path), str(file.path))
        # The parser gives no places, but it meets each key in the same order as this search.
        members: dict[str, list[Place]] = {"utf8": [], "tStartMs": [], "dDurationMs": []}
        for found in _MEMBER.finditer(content):
            members.get(found[1], []).append(found.span(found.lastindex or 0))
        events = document.objects("events", "event")
        every = [*events, *(segment for e in events for segment in e.objects("segs", "segment"))]
        spans: dict[tuple[int, str], Place] = {}
        for key, own in members.items():
            holders = [each for each in every if each.has(key)]
            if len(holders) != len(own):
                raise InputError(f"{file.path}: has {key!r} in a place where json3 has none")
            spans |= {(id(e.values), key): span for e, span in zip(holders, own, strict=True)}
        found_cues = [self._cue(event, content, spans) for event in events]
        syntax = Syntax(
            lambda new: json.dumps(new, ensure_ascii=False)[1:-1], line_break="\\n", has_cues=True
        )
        return Layout(file.text, _entries(found_cues, file.path), _structure(content), syntax)

    def _cue(self, event: Fields, content: str, spans: dict[tuple[int, str], Place]) -> _Cue:
        segments = [each for each in event.objects("segs", "segment") if each.get("utf8", str)]
        texts = (spans[id(each.values), "utf8"] for each in segments)
        body = Excerpt.join(Excerpt.of(content[start:end], start) for start, end in texts)
        body = body.sub(r"(?:\\u\w{4})+|\\.", lambda found: json.loads(f'"{found[0]}"'))
        keys = [key for key in ("tStartMs", "dDurationMs") if event.number(key) is not None]
        found = {key: spans[id(event.values), key] for key in keys}
        times = _times(event, content, found.get("tStartMs"), found.get("dDurationMs"), MILLISECOND)
        return _Cue(
            _caption(cues.as_body(body), times),
            [(s.need("utf8"), s.number("tOffsetMs"), s.number("acAsrConf")) for s in segments],
        )

    def write(self, utterances: Iterable[Utterance]) -> Iterator[str]:
        events = [
            {"tStartMs": start, "dDurationMs": length, "segs": [{"utf8": line}]}
            for start, length, line in _plain_cues(utterances)
        ]
        yield json.dumps({"wireMagic": "pb3", "events": events}, ensure_ascii=False, indent=1)


class Srv:
    def matches(self, file: TextFile) -> bool:
        is_first = xml_tree.has_root(file.head, "transcript") and "<text start=" in "".join(
            file.head
        )
        return is_first or xml_tree.has_root(file.head, "timedtext")

    def read(self, file: TextFile) -> Layout:
        root = xml_places.parse(content := file.text(), file.path)
        found = [
            self._cue(node, content, file.path)
            for node in root.nodes()
            if node.tag in ("p", "text")
        ]
        syntax = Syntax(xml_places.escape, joint="", has_cues=True, is_xml=True)
        return Layout(file.text, _entries(found, file.path), xml_places.markup(content), syntax)

    def _cue(self, node: xml_places.Node, content: str, path: Path) -> _Cue:
        keys, unit = (("start", "dur"), 1.0) if node.get("start") else (("t", "d"), MILLISECOND)
        start, length = (node.attribute(content, k)[1] if node.get(k) else None for k in keys)
        times = _times(Fields(node.attrib, str(path)), content, start, length, unit)
        # srv1 and srv2 escape their text twice.
        body = ttml.shown(node) if node.tag == "text" else cues.as_body(ttml.shown(node))
        words = [(ttml.shown(s).text, Fields(s.attrib, str(path))) for s in node.nodes("s")]
        caption = _caption(body, times, blocks=[(node.start, node.end)])
        return _Cue(caption, [(word, own.number("t"), own.number("ac")) for word, own in words])

    def write(self, utterances: Iterable[Utterance]) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="utf-8" ?><timedtext format="3">\n<body>\n'
        for start, length, line in _plain_cues(utterances):
            yield f'<p t="{start}" d="{length}">{xml_places.escape(line)}</p>\n'
        yield "</body>\n</timedtext>\n"


JSON3, SRV = Json3(), Srv()


def _structure(content: str) -> list[Place]:
    """All of some JSON but its texts."""
    texts = [x.span(2) for x in _MEMBER.finditer(content) if x[1] in ("utf8", "text") and x[2]]
    edges = [0, *itertools.chain(*texts), len(content)]
    escapes = [found.span() for found in re.finditer(r"\\u\w{4}|\\.", content)]
    return [*zip(edges[::2], edges[1::2], strict=True), *escapes]


def _times(
    cue: Fields, content: str, start: Place | None, length: Place | None, unit: Seconds
) -> list[Time]:
    times: list[Time] = []
    for place in filter(None, (start, start and length)):
        spelling, since = content[slice(*place)], times[0].seconds if times else None
        seconds = (Fields({"time": spelling}, cue.place).number("time") or 0.0) * unit
        spell = partial(clock.counted, unit, spelling)
        times.append(Time(place, round(seconds + (since or 0.0), 3), spell, bool(times), since))
    return times


def _caption(body: Excerpt, times: list[Time], blocks: Sequence[Place] = ()) -> Caption:
    start, end = times[0].seconds if times else 0.0, times[1].seconds if times[1:] else None
    return Caption(start, end, body.strip(), places=places(blocks=blocks, times=times))


def _entries(found: Sequence[_Cue], path: Path) -> list[Entry]:
    """The cues that have text. The others set up a window, or start a new line in it."""
    said = [cue for cue in found if cue.caption.body.text]
    timed = {cue.caption.start: cue for cue in said if len(cue.segments) > 1}
    entries = captions.entries([cue.caption for cue in said], path)
    for index, entry in enumerate(entries):
        if cue := timed.get(entry.utterance.start or 0.0):
            words = reconcile(entry.utterance.text, _words(cue))
            entries[index] = replace(entry, utterance=replace(entry.utterance, words=words))
    return entries


def _words(cue: _Cue) -> list[Word]:
    """The words of automatic captions, each of which lasts until the next."""
    starts = [round(cue.caption.start + (at or 0) * MILLISECOND, 3) for _, at, _ in cue.segments]
    if len({*starts}) < 2:  # the segments of a person's captions are runs of one style
        return []
    ends = [*starts[1:], max(cue.caption.end or 0.0, starts[-1])]
    return [
        word
        for (spelling, _, sure), start, end in zip(cue.segments, starts, ends, strict=True)
        for word in units(
            spelling, start, end, sure / SUREST if sure and 0 < sure <= SUREST else None
        )
    ]


def _plain_cues(utterances: Iterable[Utterance]) -> Iterator[tuple[int, int, str]]:
    """Each cue's start and length in milliseconds, and its text."""
    for (start, end), pieces in (cue for each in utterances for cue in cues.untagged(each)):
        yield round(start * 1000), round((end - start) * 1000), "".join(x for x, _ in pieces)
