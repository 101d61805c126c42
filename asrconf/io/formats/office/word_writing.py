"""Writing a new Word document, in which flagged words are highlighted and have comments."""

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from asrconf import text
from asrconf.io.formats import clock, xml_tree
from asrconf.io.formats.office import word_revisions
from asrconf.io.formats.text import plain
from asrconf.io.patching import marks
from asrconf.io.patching.excerpts import Edit
from asrconf.transcript import Utterance


class _Run(NamedTuple):
    text: str
    is_bold: bool = False
    is_flagged: bool = False
    notes: tuple[str, ...] = ()


def write(utterances: Iterable[Utterance]) -> Iterator[bytes]:
    import docx  # slow to import
    from docx.enum.text import WD_COLOR_INDEX

    document, comments, size = docx.Document(), [], 0
    document.core_properties.author = document.core_properties.comments = ""
    # Adding at the end searches the whole body each time; adding before a paragraph does not.
    end = document.add_paragraph()
    for runs in _paragraphs(utterances):
        paragraph = end.insert_paragraph_before()
        for (is_bold, is_flagged, notes), alike in itertools.groupby(runs, lambda run: run[1:]):
            words = xml_tree.FORBIDDEN.sub("\ufffd", "".join(run.text for run in alike))
            added = paragraph.add_run(words)
            if is_bold:
                added.bold = True
            if is_flagged:
                added.font.highlight_color = WD_COLOR_INDEX.YELLOW
            comments += [Edit(size, size + len(words), None, notes)] if notes else []
            size += len(words)
        size += 1
    document.save(packed := io.BytesIO())
    yield word_revisions.revised(packed.getvalue(), comments, Path("the new document"))


def _paragraphs(utterances: Iterable[Utterance]) -> Iterator[list[_Run]]:
    speaker, has_layout = None, False
    for each in utterances:
        before, after = (re.sub("[\r\ufeff]", "", part) for part in plain.surroundings(each))
        has_layout |= bool(before)
        if not has_layout and each.speaker and each.speaker != speaker:
            before = _heading(each)
        speaker = each.speaker
        *above, prefix = before.split("\n")
        yield from ([_Run(line, is_bold=True)] for line in above)
        yield [*([_Run(prefix, is_bold=True)] if prefix else []), *_speech(each)]
        yield from ([_Run(line, is_bold=True)] for line in after.splitlines())


def _heading(utterance: Utterance) -> str:
    name = " ".join((utterance.speaker or "").split())
    name = f"Speaker {name}" if name.isdecimal() else name
    if utterance.start is None:
        return f"{name}: "
    return f"{name}   {clock.spell(utterance.start)}\n"


def _speech(utterance: Utterance) -> Iterator[_Run]:
    spellings, notes = plain.untagged(utterance), marks.notes(utterance)
    spaces = text.separators(spellings)
    for index, word in enumerate(utterance.words or ()):
        yield _Run(spaces[index])
        yield _Run(spellings[index], False, word.flagged, notes.get(index, ()))
