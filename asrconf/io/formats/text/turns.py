"""Text with names or times: meeting and interview transcripts, and what engines print.

Names become speakers and times become starts. Each line of speech is an utterance.
"""

import logging
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from asrconf.io.formats import clock, labels
from asrconf.io.formats.text import asides, interruptions, names, plain, stamps, structure
from asrconf.io.formats.text.marked import Line
from asrconf.io.patching.excerpts import Excerpt, Piece
from asrconf.io.patching.layout import Entry, Layout, Time, named, with_utterances
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance, words_of

# Times that start later than this are those of the day, as in Zoom's saved captions.
LATEST_START: Seconds = 5 * 3600
_HEADER = r"[^\d:]+[,;\t][^\d:\s][^\d:,;\t]*+"
_ESCAPED = r"\\([-*_.!#\[\]()])"  # as Google Docs writes punctuation in Markdown
MOST_SPEAKERS = 100  # that are looked for in titles

log = logging.getLogger(__name__)


def matches(file: TextFile) -> bool:
    if structure.is_document(file.head):
        return False
    lines = _marked("\n".join(file.head))
    # A table whose header lacks a column of text.
    if file.suffix in (".csv", ".tsv") and lines and re.fullmatch(_HEADER, lines[0].text):
        return False
    if 3 * sum(bool(line.stamp) for line in lines) >= len(lines) > 0:
        return True
    is_marked = any(line.opens_turn or asides.is_notice(line) for line in lines)
    return is_marked and not structure.records(file.head, cells=False)


def has_names(head: Sequence[str]) -> bool:
    """Whether speakers are named on lines of their own."""
    return any(line.name and not line.speech for line in _marked("\n".join(head)))


def read(file: TextFile) -> Layout:
    return parse(file.text(), file.path)


def parse(content: str, path: Path, headings: Collection[str] = ()) -> Layout:
    """The layout of a text. `headings` are the lines that its document styles as such."""
    lines = _marked(content)
    filled = [line for line in lines if line.text.strip()]
    if any(line.opens_turn for line in filled):
        for find in asides.title, asides.footer, asides.chapters:
            _leave_out(find(filled))
    _leave_out(asides.styled_headings(filled, headings))
    lines = [*interruptions.split(lines)]
    read_lines = _entries(lines)
    entries = [entry for _, entry in read_lines if entry.utterance.words]
    found = plain.from_lines([(prefix, entry.utterance) for prefix, entry in read_lines])
    if (first := min((u.start for u in found if u.start is not None), default=0)) > LATEST_START:
        log.warning("%s: starts at %s, so its times are not used", path, clock.spell(first))
        found = [replace(each, start=None, end=None) for each in found]
    return Layout(
        lambda: content,
        named(with_utterances(entries, found), path.stem),
        [(line.start, line.start + line.skip) for line in lines if not line.is_left_out],
        roster=[*_roster(filled, {each.speaker for each in found if each.speaker})],
    )


def _leave_out(lines: Sequence[Line]) -> None:
    for line in lines:
        line.stamp, line.is_left_out = None, True
        line.set_aside()


def _entries(lines: Sequence[Line]) -> list[tuple[str, Entry]]:
    """Each line's entry, after the text that stands before its speech."""
    own_clock = clock.Clock.of(time for x in lines if x.stamp for _, time in x.stamp.clocks)
    found: list[tuple[str, Entry]] = []
    speaker, heads = None, list[Line]()  # the lines whose names and times wait for speech
    for group in _cues(lines):
        line = group[0]
        is_head = line.opens_turn or (heads and stamps.in_words(line.text)[1] is not None)
        speaker, heads = line.name or speaker, [*heads[-3:], line] if is_head else heads
        if line.speech:
            found.append((line.prefix, _entry(group, heads, speaker, own_clock)))
            heads = []
        else:
            found.append((line.prefix, Entry(Utterance(""), Excerpt())))
    return found


def _cues(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines one by one, but for those that stand together under times from and to."""
    groups: list[list[Line]] = []
    stamp, is_in_cue = None, False
    for line in lines:
        if is_in_cue and line.speech and not line.skip:
            groups[-1].append(line)
            continue
        groups.append([line])
        stamp = line.stamp or stamp
        is_in_cue = bool(line.speech and stamp and stamp.end is not None)
        stamp = None if line.speech else stamp
    return groups


def _entry(
    lines: Sequence[Line], heads: Sequence[Line], speaker: str | None, own_clock: clock.Clock
) -> Entry:
    """The entry of some lines of speech. `heads` are the lines that give their name and time."""
    start = end = None
    times: list[Time] = []
    for head in heads:
        if stamp := head.stamp:
            clocks = enumerate(stamp.clocks)
            own = [own_clock.time(time, head.start + at, i > 0) for i, (at, time) in clocks]
            start, end = [*(time.seconds for time in own), None][:2] if own else (stamp.start, None)
            times += own
    # Teams and YouTube say each time again in words, for screen readers.
    for head in heads if start is not None else ():
        for at, like in stamps.spelled_in(head.text[: head.skip]):
            place = head.start + at, head.start + at + len(like)
            times.append(Time(place, start or 0.0, partial(stamps.respell_in_words, like)))
    pieces = [
        Piece(f"{x.text[x.skip :]}\n", x.start + x.skip, x.start + len(x.text) + 1) for x in lines
    ]
    speech = Excerpt(pieces).strip().sub(_ESCAPED, lambda found: found[1])
    openers = [head for head in heads if head.name in (None, speaker)]
    block = (openers or lines)[0].start, lines[-1].start + len(lines[-1].text)
    return Entry(
        Utterance("", words_of(speech.text), start=start, end=end, speaker=speaker),
        speech,
        [] if lines[-1].is_part else [block],
        times,
        [name for head in openers if head.name for name in _mentions(head, head.name)[:1]],
        stays_if_empty=bool(heads),
    )


def _roster(lines: Sequence[Line], speakers: Collection[str]) -> Iterator[tuple[str, Excerpt]]:
    """Where lines that nobody said, such as a list of participants, name a speaker."""
    # A letter or a number may stand in a title for anything.
    long = sorted((name for name in speakers if len(name) > 2), key=len)[::-1]
    for line in lines:
        if not line.speech:
            wanted = [line.name] if line.name else [] if line.stamp else long[:MOST_SPEAKERS]
            yield from ((name, place) for name in wanted for place in _mentions(line, name))


def _mentions(line: Line, name: str) -> list[Excerpt]:
    prefix = line.text[: line.skip].replace("\xa0", " ").replace("\u202f", " ")
    if name not in prefix:
        return []
    found = re.finditer(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", prefix)
    return [Excerpt.of(each[0], line.start + each.start()) for each in found]


def _marked(content: str) -> list[Line]:
    """The lines, with their times and names found and what nobody said set aside."""
    every = [
        Line(part, start + column)
        for start, whole in plain.split(content)
        for column, part in stamps.unfold(whole)
    ]
    lines = [line for line in every if line.text.strip()]
    said = [line for line in lines if not asides.is_notice(line)]
    for line, stamp in zip(said, stamps.find_all([line.text for line in said]), strict=True):
        if stamp:
            line.stamp, line.name, line.skip = stamp, stamp.name, stamp.length
    for line in asides.repeats(said):
        line.set_aside()
    if not any(line.stamp for line in said):
        names.mark_numbered(said)
    _mark_labels(said)
    if not any(line.opens_turn for line in said):
        names.mark_above_turns(said)
    for line in {*lines} - {*said}:
        line.set_aside()
    if any(line.opens_turn for line in said):
        names.mark_beside_times(lines)
        names.mark_numbered(said)
        for line in asides.markup(lines):
            line.is_left_out = not line.skip and line.text.lstrip().startswith("#")
            line.set_aside()
    return every


def _mark_labels(lines: Sequence[Line]) -> None:
    unnamed = [line for line in lines if line.speech and not line.name]
    is_timed = any(line.stamp for line in lines)
    found = labels.find([line.text[line.skip :] for line in unnamed], is_timed)
    for line, label in zip(unnamed, found, strict=True):
        if label:
            line.name, line.skip = label.name, line.skip + label.length
