"""Writing CSV and TSV: a row a word, or a listing with a row an utterance."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from asrconf.io.formats import cells
from asrconf.io.formats.fields import Fields, own_fields
from asrconf.io.formats.table import NAMES
from asrconf.io.recordings import names_for_sharing
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance, Word

WRITTEN = "id audio speaker start end word confidence flagged alternatives".split()


def write_listing(delimiter: str, utterances: Iterable[Utterance]) -> Iterator[str]:
    """A row an utterance, with a table input's own columns in their order."""
    return (_lines([row], delimiter) for row in listing(utterances))


def listing(utterances: Iterable[Utterance]) -> Iterator[list[Any]]:
    """A listing's header and rows."""
    utterances = list(utterances) if isinstance(utterances, Iterator) else utterances
    filled: dict[str, bool] = {}
    for title, cell in (item for each in utterances for item in _row(each).items()):
        filled[title] = filled.get(title, False) or cell is not None
    yield (titles := [title for title in filled if filled[title]])
    for row in map(_row, utterances):
        yield [*map(row.get, titles)]


def _row(utterance: Utterance) -> dict[str, Any]:
    extras, theirs = Fields(utterance.extras, utterance.id), own_fields(utterance)
    start, end = (time and round(time, 3) for time in (utterance.start, utterance.end))
    row = extras.object("row").values or {
        "id": utterance.id,
        "audio": utterance.audio,
        "start": start,
        "end": end,
        "speaker": utterance.speaker,
        "language": utterance.language,
    }
    line = {extras.text("text_field") or "text": utterance.text}
    return row | theirs | line | {"asrconf_confidence": utterance.confidence}


def write_words(delimiter: str, utterances: Iterable[Utterance]) -> Iterator[str]:
    """A row a word."""
    # The header needs a pass of its own.
    utterances = list(utterances) if isinstance(utterances, Iterator) else utterances
    names, more = names_for_sharing(utterances), dict[str, None]()
    for each in utterances:
        more |= dict.fromkeys(_optional(each))
        if any(ENGINE_CONFIDENCE in word.scores for word in each.words or ()):
            more["engine_confidence"] = None
    yield "\ufeff" + _lines([[*WRITTEN, *more]], delimiter)  # Excel needs the mark to see UTF-8
    for each in utterances:
        rows, optional = [], _optional(each)
        for word in each.words or [Word("")]:
            times = [time and round(time, 3) for time in (word.start, word.end)]
            row = [each.id, names.get(each.audio), each.speaker, *times, word.text, word.confidence]
            optional["engine_confidence"] = word.scores.get(ENGINE_CONFIDENCE)
            rows.append(
                [*row, word.flagged, " | ".join(word.alternatives), *map(optional.get, more)]
            )
        yield _lines(rows, delimiter)


def _optional(utterance: Utterance) -> dict[str, Any]:
    """The columns that only some transcripts have. None may be read back as one of ours."""
    ours = {"channel": utterance.channel, "calibrated": utterance.calibrated}
    theirs = {
        f"own_{key}" if NAMES.get(key.lower()) == "text" else key: value
        for key, value in own_fields(utterance).items()
        if key not in (*WRITTEN, *ours, "engine_confidence")
    }
    return {key: value for key, value in ours.items() if value is not None} | theirs


def _lines(rows: Sequence[Sequence[Any]], delimiter: str) -> str:
    def spell(cell: Any) -> Any:
        if isinstance(cell, bool | list | dict):
            return json.dumps(cell, ensure_ascii=False)
        is_text = isinstance(cell, str) and not re.fullmatch(r"-\d+(?:\.\d+)?", cell)
        return cells.disarm(cell) if is_text else cell

    lines = io.StringIO()
    csv.writer(lines, delimiter=delimiter).writerows(map(spell, row) for row in rows)
    return lines.getvalue()
