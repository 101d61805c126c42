"""Plain text: each line that is not blank is an utterance."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from asrconf import text
from asrconf.io.formats.fields import Fields, is_corrected
from asrconf.io.formats.subtitles.refitting import TAG
from asrconf.io.formats.text import structure
from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Entry, Layout, named
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, words_of


def matches(file: TextFile) -> bool:
    return not structure.is_document(file.head) and not structure.records(file.head, file.suffix)


def read(file: TextFile) -> Layout:
    content = file.text()
    lines = [(start, line) for start, line in split(content) if text.split(line)]
    entries = [
        Entry(utterance, Excerpt.of(line, start), [(start, start + len(line))])
        for utterance, (start, line) in zip(parse(content), lines, strict=True)
    ]
    return Layout(file.text, named(entries, file.path.stem))


def split(content: str) -> Iterator[tuple[int, str]]:
    """Each line, after the place at which it starts."""
    start = 0
    for line in content.splitlines(keepends=True):
        yield start, line.splitlines()[0]
        start += len(line)


def parse(content: str) -> list[Utterance]:
    return from_lines([("", Utterance("", words_of(line))) for line in content.splitlines()])


def from_lines(lines: Sequence[tuple[str, Utterance]]) -> list[Utterance]:
    """The utterances that have words, each with the text around it kept for writing.

    A line is what stands on it before any speech, and its utterance.
    """
    utterances, waiting = [], []
    for prefix, utterance in lines:
        waiting.append(prefix)
        if utterance.words:
            before, waiting = "\n".join(waiting), []
            layout = {"line": {"before": before}} if before else {}
            utterances.append(replace(utterance, extras=layout) if layout else utterance)
    if utterances and (after := "\n".join(waiting).rstrip()):
        layout = {"line": {**utterances[-1].extras.get("line", {}), "after": f"{after}\n"}}
        utterances[-1] = replace(utterances[-1], extras=layout)
    return utterances


def surroundings(utterance: Utterance) -> tuple[str, str]:
    """What its file had before and after an utterance's line, such as a name and a time."""
    extras = Fields(utterance.extras, utterance.id)
    line = extras.object("line")
    return line.text("before") or extras.object("cue").text("label") or "", line.text("after") or ""


def untagged(utterance: Utterance) -> list[str]:
    """An utterance's words, less the tags such as `<i>` that they had in a subtitle."""
    words = [word.text for word in utterance.words or ()]
    return [re.sub(TAG, "", word) for word in words] if "cue" in utterance.extras else words


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    for each in utterances:
        before, after = surroundings(each)
        # A line that corrections emptied goes, unless it opens a turn or answers a source line.
        is_needed = each.words or before.strip() or each.source is not None
        end = "\n" if is_needed or not is_corrected(each) else ""
        line = " ".join(text.join(untagged(each))[0].splitlines())
        yield f"{before}{line}{end}{after}"
