"""CSV and TSV with a header: a row an utterance or, as we write them, a row a word."""

import itertools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from asrconf.errors import InputError
from asrconf.io.formats import cells, clock
from asrconf.io.formats.fields import (
    Fields,
    engine_scores,
    find_audio,
    language_code,
    name_by_audio,
)
from asrconf.io.formats.timing import around, in_seconds
from asrconf.io.patching.excerpts import Excerpt, Piece
from asrconf.io.patching.layout import Entry, Layout, Syntax, Time, placed_lines
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, Word, number_ids, words_of

# Our name for each column, and its other names.
COLUMNS = {
    "text": "sentence transcript transcription wrd raw_text normalized_text hypothesis utterance "
    "content dialogue caption subtitle speech words",
    "audio": "path audio_filepath audio_path audio_file wav_filename file_name filename file wav",
    "id": "utt_id utterance_id",
    "start": "start_time starttime offset begin begin_time onset tmin start_timecode timecode_in "
    "timestamp time_stamp timecode time in_time",
    "end": "end_time endtime stop stop_time tmax end_timecode timecode_out out_time",
    "speaker": "speaker_id client_id spk_id speaker_name speaker_label",
    "language": "locale lang",
    "confidence": "probability conf",
    **dict.fromkeys(
        "duration channel word flagged alternatives calibrated engine_confidence".split(), ""
    ),
}
NAMES = {name: ours for ours, others in COLUMNS.items() for name in (ours, *others.split())}
TIMES = ("start", "end", "duration")
TITLE_ROWS = 10

_UNIT = re.compile(r"_(?:in_)?(?:(?P<ms>ms|msec|millis|milliseconds)|s|secs?|seconds)$")
_CLOCKS = re.compile(
    rf"[\[(]?({clock.CLOCK}|\d+\.?\d*s)(?: ?(?:{clock.ARROW}|[-–]) ?({clock.CLOCK}))?[\])]?"
)


@dataclass(frozen=True)
class Header:
    delimiter: str
    cells: list[str]
    names: list[str | None]  # ours, or None for a column of the file's own
    in_milliseconds: list[bool]
    is_implied: bool = False  # if so, the file has no such line


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # for messages
    start: int  # in the file's text
    line: str
    indent: int  # the cells before those that the header names
    cells: list[str]


def matches(file: TextFile) -> bool:
    return _header(file) is not None


def _header(file: TextFile, is_table: bool = False) -> Header | None:
    is_table |= file.suffix in (".csv", ".tsv")
    for line, delimiter in itertools.product(file.head[:TITLE_ROWS], "\t;,|"):
        row = cells.split(line, delimiter)
        keys = ["_".join(re.findall(r"\w+", cell.lower())) for cell in row]
        names = [NAMES.get(key) or _time_column(key) for key in keys]
        known = set(names) - {None}
        # A sentence may list such words too, but with spaces and other words between them.
        is_prose = (
            f"{delimiter} " in line and delimiter in ",;" and not (all(names) and line[-1] != ".")
        )
        if len(known) > 1 and known & {"text", "word", "audio"} and (is_table or not is_prose):
            units = [bool((unit := _UNIT.search(key)) and unit["ms"]) for key in keys]
            return Header(delimiter, row, _one_of_each(names, keys), units)
    return _implied_header(file.head) if is_table else None


def _implied_header(head: list[str]) -> Header | None:
    """The header of a table that has none, if each row is two clock times, a text and a name."""
    for delimiter in "\t;,":
        rows = [row for line in head if (row := _filled(cells.split(line, delimiter)))]
        if {*map(len, rows)} not in ({3}, {4}):
            continue
        if all(re.fullmatch(clock.CLOCK, cell) for row in rows for cell in row[:2]):
            sizes = [sum(len(row[i]) for row in rows) for i in range(2, len(rows[0]))]
            rest = ["text", "speaker"] if sizes[0] >= sizes[-1] else ["speaker", "text"]
            titles = ["start", "end", *rest[: len(sizes)]]
            return Header(delimiter, titles, [*titles], [False] * len(titles), is_implied=True)
    return None


def _time_column(key: str) -> str | None:
    name = NAMES.get(_UNIT.sub("", key))
    return name if name in TIMES else None


def _one_of_each(names: list[str | None], keys: list[str]) -> list[str | None]:
    """Of columns with one meaning the first counts, unless its name could mean something else."""
    is_vague = "utterance content speech words timestamp time_stamp time file".split()
    order = sorted(range(len(names)), key=lambda index: keys[index] in is_vague)
    chosen = {names[index]: index for index in reversed(order)}
    if "start" not in chosen:  # a clip's length says nothing about where it lies
        chosen.pop("duration", None)
    if "flagged" not in chosen:  # other programs count channels from 0 as often as from 1
        chosen.pop("channel", None)
    if "text" in chosen:  # a sentence's confidence is not that of its words
        chosen.pop("confidence", None)
    return [name if chosen.get(name) == index else None for index, name in enumerate(names)]


def read(file: TextFile) -> Iterable[Utterance]:
    if not (header := _header(file, is_table=True)):
        raise InputError(
            f"{file.path}: has no header that names its columns, such as path and sentence"
        )
    top, lines = _rows(file, header)
    timed = [column for column, name in enumerate(header.names) if name in TIMES]
    own_clock = clock.Clock.of(
        cell for row in lines for i in timed for cell in row.cells[i : i + 1]
    )
    path, rows = file.path, [_values(row, header, own_clock) for row in lines]
    is_by_word = "word" in header.names and "text" not in header.names
    if is_by_word:
        groups = itertools.groupby(rows, lambda row: (row.text("id"), row.text("speaker")))
        utterances = [_of_words(list(group), path) for _, group in groups]
    else:
        title = header.cells[header.names.index("text")] if "text" in header.names else "text"
        utterances = [_listed(row, title, path) for row in rows]
    as_given = utterances
    if "flagged" not in header.names and not any(row.has("has_unit") for row in rows):
        utterances = in_seconds(utterances, path)
    unit = 1.0 if utterances is as_given else 0.001
    is_named = any(each.id or each.audio for each in utterances)
    utterances = name_by_audio(utterances) if is_named else number_ids(utterances, path.stem)
    if is_by_word:
        return utterances
    entries = [
        _entry(u, row, header, own_clock, unit) for u, row in zip(utterances, lines, strict=True)
    ]

    def text() -> str:
        return "".join(f"{line}\n" for _, line in file.lines(any_size=True))

    # The columns that we do not know are kept as the file's own fields.
    return Layout(text, entries, [(top, sys.maxsize)], Syntax(names_carry_on=False))


def _rows(file: TextFile, header: Header) -> tuple[int, list[Row]]:
    """Where the header starts, and the rows below it."""
    names, width = header.names, max(index for index, cell in enumerate(header.cells, 1) if cell)
    needed = max(names.index(name) for name in ("text", "word", "audio") if name in names)
    lines, delimiter = placed_lines(file, any_size=True), header.delimiter
    titles = _filled(header.cells)
    above = (x for x in lines if _filled(cells.split(x[-1].strip(), delimiter)) == titles)
    _, top, line = next(iter(()) if header.is_implied else above, (0, 0, ""))
    # A first column with no name, as pandas writes its index, is lost from the head.
    indent = len(line) - len(line.lstrip("\t")) if delimiter == "\t" else 0
    found, lacking = [], 0
    for number, start, whole in cells.rows(lines, delimiter, width + indent):
        place, line = f"{file.path}:{number}", whole.split("\t", indent)[-1]
        row = cells.split(line, delimiter)
        if row == header.cells or not any(cell.strip("-:") for cell in row):
            continue
        row = row[:width] + _filled(row[width:])
        if len(row) > width and names[width - 1] == "text":
            if "start" in names and re.fullmatch(r"[\d:.]+", row[width - 1]):
                raise InputError(f"{place}: a comma splits its times; put them in quotes")
            spans = cells.places(line, delimiter)
            row[width - 1 :] = [line[spans[width - 1][0] : spans[len(row) - 1][1]]]
        if lacking and len(row) == lacking + 1 < width:
            raise InputError(f"{place}: goes on from the row above; remove the line break")
        if not needed < len(row) <= width:
            raise InputError(f"{place}: has {len(row)} cells, and the header {width}")
        lacking = width - len(row)
        found.append(Row(place, start, whole, indent, row))
    return top, found


def _entry(
    utterance: Utterance, row: Row, header: Header, own_clock: clock.Clock, unit: float
) -> Entry:
    """Where a row's text, speaker and times lie."""
    spans = cells.places(row.line, header.delimiter)[row.indent :]
    speech, names, times, ids = Excerpt(), [], list[Time](), []
    for column, (name, value) in enumerate(zip(header.names, row.cells, strict=False)):
        spelling = row.line[slice(*spans[column])]
        start, end = (row.start + edge for edge in spans[column])
        spell = partial(cells.respelled, spelling, header.delimiter)
        if name == "text" and len(value) > len(spelling):  # with delimiters that were not quoted
            speech = Excerpt.of(value, start)
        elif name == "text":
            speech = Excerpt([Piece(cells.restore(value), start, end, spell)])
        elif name == "speaker":
            names = [Excerpt([Piece(value, start, end, partial(_as_speaker, spell, value))])]
        elif name == "id":
            ids = [(start, end)]
        elif name in TIMES and value:
            at = start + spelling.find(value)
            own_unit = 0.001 if header.in_milliseconds[column] else unit
            times += _times(utterance, name, value, at, own_clock, own_unit)
    block = row.start, row.start + len(row.line)
    return Entry(utterance, speech, [block], times, names, ids=ids, stays_if_empty=True)


def _as_speaker(spell: Callable[[str], str], old: str, name: str) -> str:
    return spell(name + ":" * old.endswith(":"))


def _times(
    utterance: Utterance, name: str, cell: str, at: int, own_clock: clock.Clock, unit: float
) -> Iterator[Time]:
    """The times in a cell of the column `name`, which starts at the place `at`."""
    since = utterance.start if name == "duration" else None
    if (seconds := utterance.start if name == "start" else utterance.end) is None:
        return
    if clocks := _CLOCKS.fullmatch(cell):
        first = own_clock.time(clocks[1], at + clocks.start(1), name != "start")
        yield replace(first, seconds=seconds, since=since)
        yield from [own_clock.time(clocks[2], at + clocks.start(2), True)] if clocks[2] else []
    else:
        spell = partial(clock.counted, unit, cell)
        yield Time((at, at + len(cell)), seconds, spell, name != "start", since)


def _filled(row: list[str]) -> list[str]:
    return row[: max((index for index, cell in enumerate(row, 1) if cell), default=0)]


def _values(row: Row, header: Header, own_clock: clock.Clock) -> Fields:
    """A row by our names, with its times in seconds.

    `fields` has the file's own columns. `row` has all titles, with the cells that are ours as they
    were spelled.
    """
    values: dict[str, Any] = {"fields": {}, "row": {}}
    place = row.place
    columns = zip(row.cells, header.cells, header.names, header.in_milliseconds, strict=False)
    for cell, title, name, in_milliseconds in columns:
        values["row"][title] = cells.restore(cell) if name and name != "text" else None
        if name in TIMES and (times := _CLOCKS.fullmatch(cell)):
            values |= {name: own_clock.seconds(times[1]), "has_unit": True}
            values |= {"end": own_clock.seconds(times[2])} if times[2] else {}
        elif name in TIMES and in_milliseconds and cell:
            milliseconds = Fields({name: cell}, place).number(name)
            values |= {name: milliseconds and milliseconds / 1000, "has_unit": True}
        elif name and not (name == "start" and re.match(r"\d{4}-\d\d-\d\d", cell)):
            values[name] = cells.restore(cell)
        elif title:
            values["fields"][title] = cells.restore(cell)
    fields = Fields(values, place)
    if fields.number("end") is None and (seconds := fields.number("duration")) is not None:
        values["end"] = round((fields.number("start") or 0.0) + seconds, 6)
    return fields


def _listed(row: Fields, text_title: str, path: Path) -> Utterance:
    """A row's utterance, with what it takes to list it again under the same titles."""
    found = _utterance(row, path)
    return replace(
        found, extras={**found.extras, "text_field": text_title, "row": row.values["row"]}
    )


def _utterance(row: Fields, path: Path) -> Utterance:
    line, theirs = row.text("text"), row.values["fields"]
    return Utterance(
        row.text("id") or "",
        None if line is None else words_of(line),
        _audio(name, path) if (name := row.text("audio")) else None,
        *row.times(),
        speaker=(row.text("speaker") or "").rstrip(": ") or None,
        language=language_code(row.text("language")),
        channel=row.text("channel") or None,
        extras={"fields": theirs} if theirs else {},
    )


def _audio(name: str, path: Path) -> str:
    """Resolve a row's audio path."""
    # Common Voice keeps its files in `clips`, and once named them without a suffix.
    clips = path.parent / "clips"
    if clips.is_dir() and not os.path.isfile(path.parent / name):
        name = f"clips/{name}" if "/" not in name else name
        return str(path.parent / (name if Path(name).suffix else f"{name}.mp3"))
    return find_audio(name, path)


def _of_words(rows: list[Fields], path: Path) -> Utterance:
    words = tuple(
        Word(
            spelling,
            *row.times(),
            row.probability("confidence"),
            bool(_truth(row, "flagged")),
            engine_scores(row),
            tuple(filter(None, (row.text("alternatives") or "").split(" | "))),
        )
        for row in rows
        if (spelling := row.text("word"))
    )
    first = replace(_utterance(rows[0], path), calibrated=_truth(rows[0], "calibrated"))
    return around(replace(first, words=words, start=None, end=None))


def _truth(row: Fields, key: str) -> bool | None:
    return cell.lower() in ("true", "yes", "1") if (cell := row.text(key)) else None
