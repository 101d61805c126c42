"""Text with names or times: meeting and interview transcripts, and what engines print.

Names become speakers and times become starts. Each line of speech is an utterance.
"""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.io.formats import clock, labels
from asrconf.io.formats.text import asides, names, plain, stamps, structure
from asrconf.io.formats.text.marked import Line
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance, number_ids, words_of

# Times that start later than this are those of the day, as in Zoom's saved captions.
LATEST_START: Seconds = 5 * 3600

log = logging.getLogger(__name__)


def matches(file: TextFile) -> bool:
    if structure.is_document(file.head):
        return False
    lines = _marked(file.head)
    if 3 * sum(bool(line.stamp) for line in lines) >= len(lines) > 0:
        return True
    return any(line.opens_turn for line in lines) and not structure.records(file.head, cells=False)


def has_names(head: Sequence[str]) -> bool:
    """Whether speakers are named on lines of their own."""
    return any(line.name and not line.speech for line in _marked(head))


def read(file: TextFile) -> list[Utterance]:
    return parse(file.text(), file.path)


def parse(content: str, path: Path, headings: Collection[str] = ()) -> list[Utterance]:
    """The utterances of a text. `headings` are the lines that its document styles as such."""
    lines = _marked(content.splitlines())
    filled = [line for line in lines if line.text.strip()]
    if any(line.opens_turn for line in filled):
        _leave_out(asides.title(filled), "up to the first turn, is taken for a title", path)
        _leave_out(asides.footer(filled), "up to the end, is taken for a footer", path)
        _leave_out(asides.chapters(filled), "like any other chapter, is taken for a title", path)
    _leave_out(asides.styled_headings(filled, headings), "like any heading, is kept", path)
    found = plain.from_lines(_utterances(lines))
    if (first := min((u.start for u in found if u.start is not None), default=0)) > LATEST_START:
        log.warning("%s: starts at %s, so its times are not used", path, clock.spell(first))
        found = [replace(each, start=None, end=None) for each in found]
    return number_ids(found, path.stem)


def _leave_out(lines: Sequence[Line], reason: str, path: Path) -> None:
    if lines:
        log.warning("%s: %r, %s and not scored", path, lines[0].text.strip()[:40], reason)
    for line in lines:
        line.stamp = None
        line.set_aside()


def _utterances(lines: Sequence[Line]) -> list[tuple[str, Utterance]]:
    """Each line's utterance, after the text that stands before its speech."""
    found: list[tuple[str, Utterance]] = []
    speaker = stamp = None
    is_in_cue = False
    for line in lines:
        speaker, stamp = line.name or speaker, line.stamp or stamp
        words = words_of(line.speech)
        # Times from and to are those of all the lines under them.
        if is_in_cue and words and not line.skip:
            prefix, cue = found.pop()
            found.append((prefix, replace(cue, words=(*(cue.words or ()), *words))))
            continue
        start, end = (stamp.start, stamp.end) if stamp else (None, None)
        utterance = Utterance("", words, start=start, end=end, speaker=speaker)
        found.append((line.prefix, utterance))
        is_in_cue = bool(words) and end is not None
        stamp = None if words else stamp
    return found


def _marked(texts: Iterable[str]) -> list[Line]:
    """The lines, with their times and names found and what nobody said set aside."""
    every = [Line(part) for text in texts for part in stamps.unfold(text)]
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
            line.set_aside()
    return every


def _mark_labels(lines: Sequence[Line]) -> None:
    unnamed = [line for line in lines if line.speech and not line.name]
    is_timed = any(line.stamp for line in lines)
    found = labels.find([line.text[line.skip :] for line in unnamed], is_timed)
    for line, label in zip(unnamed, found, strict=True):
        if label:
            line.name, line.skip = label.name, line.skip + label.length
