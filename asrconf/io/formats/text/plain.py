"""Plain text: each line that is not blank is an utterance."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from asrconf.errors import InputError
from asrconf.io.formats.fields import Fields, is_corrected
from asrconf.io.formats.text import structure
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids, words_of


def matches(file: TextFile) -> bool:
    return not structure.is_document(file.head) and not structure.records(file.head, file.suffix)


def refusal(file: TextFile) -> InputError:
    """Why a file that no reader takes is not plain text either."""
    if re.match(r'(```|//|#).*\n[\s\[]*\{\s*"', "\n".join(file.head)):
        return InputError(f"{file.path}: has JSON after a line that is not JSON; remove that line")
    if structure.is_document(file.head):
        return InputError(f"{file.path}: is a document with markup; save it as plain text or SRT")
    example = structure.records(file.head, file.suffix)[0]
    return InputError(
        f"{file.path}: is structured text of no known format, as in {example!r:.50}; "
        "give a table a header such as start,end,text, or read all of it with --format text"
    )


def read(file: TextFile) -> list[Utterance]:
    return number_ids(parse(file.text()), file.path.stem)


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


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    for each in utterances:
        before, after = surroundings(each)
        # A line that corrections emptied goes, unless it opens a turn or answers a source line.
        is_needed = each.words or before.strip() or each.source is not None
        end = "\n" if is_needed or not is_corrected(each) else ""
        yield f"{before}{' '.join(each.text.splitlines())}{end}{after}"
