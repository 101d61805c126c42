"""Excel workbooks, through openpyxl. The first sheet that has a table's header is read as one."""

import datetime
import io
import logging
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from asrconf.errors import InputError, first_line, some
from asrconf.io.formats import archive, cells, clock, table, table_writers, xml_places, xml_tree
from asrconf.io.formats.converted import ConvertedFile
from asrconf.io.patching import comparing
from asrconf.io.patching.excerpts import Edit, UnpatchableError, apply
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

MOST_COLUMNS = 100
_WORKBOOK, _STRINGS = "xl/workbook.xml", "xl/sharedStrings.xml"
_BREAK = "\u2028"  # stands for a line break in a cell, so that each row is one line

log = logging.getLogger(__name__)


def matches(file: TextFile) -> bool:
    return _WORKBOOK in archive.names(file)


def read(file: TextFile) -> Iterable[Utterance]:
    sheets = _sheets(file)
    title = _chosen(sheets, file.path)
    if others := [repr(name) for name, sheet in sheets.items() if name != title and sheet.head]:
        log.warning("%s: the sheet %r is read, and not %s", file.path, title, some(others))
    return table.read(sheets[title])


def _chosen(sheets: dict[str, ConvertedFile], path: Path) -> str:
    if not (titles := [title for title, sheet in sheets.items() if table.matches(sheet)]):
        raise InputError(f"{path}: has no header that names its columns, such as speaker and text")
    return titles[0]


def _sheets(file: TextFile) -> dict[str, ConvertedFile]:
    """Each sheet by its title, as tab-separated text."""
    import openpyxl

    with archive.opened(file.path) as packed:
        for name in (each for each in packed.namelist() if each.endswith((".xml", ".rels"))):
            xml_tree.check(packed.read(name).decode(errors="replace"), file.path)
    try:
        with file.path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return {s.title: ConvertedFile(file, _as_text(s), ".tsv") for s in book.worksheets}
    except Exception as error:  # openpyxl lets any error of a damaged part through
        raise InputError(f"{file.path}: is a damaged workbook ({first_line(error)})") from None


def _as_text(sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state them wrongly
    lines, size, width = [], 0, 0
    for number, row in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True)):
        lines.append("\t".join(map(_spelled, row)).rstrip("\t") if any(row) else "")
        # A row's last cells may be empty, as the text of a turn that nobody has typed yet is.
        width = max(width, tabs := lines[-1].count("\t"))
        lines[-1] += "\t" * (width - tabs) if lines[-1] else ""
        # Any number of cells may share one long text, and a row may state any number.
        if (size := size + len(lines[-1])) > xml_tree.MAX_BYTES or number > 1 << 20:
            raise ValueError(f"a sheet unpacks past the limit of {xml_tree.MAX_BYTES >> 20} MB")
    return "\n".join(lines)


def _spelled(value: Any) -> str:
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        return clock.exact(value.total_seconds())
    plain = "" if value is None else re.sub(r"\r\n?|\n", _BREAK, str(value)).replace("\t", " ")
    return cells.quoted(plain) if '"' in plain else plain


def patch(file: TextFile, layout: Layout, utterances: Sequence[Utterance]) -> bytes:
    """The workbook with new text in the cells that changed. openpyxl would drop its pictures."""
    if not (edits := comparing.edits(layout, utterances)):
        return file.path.read_bytes()
    changes = _changed_cells(layout.text(), apply(layout.text(), edits))
    title = _chosen(_sheets(file), file.path)
    with archive.opened(file.path) as packed:
        name = _part_of(title, packed, file.path)
        sheet = archive.text(packed, name)
        parts = {name: apply(sheet, [*_cell_edits(sheet, changes, file.path)])}
        return archive.rewritten(packed, parts | _used_strings(packed, parts, file.path))


def _changed_cells(old: str, new: str) -> dict[str, str]:
    """The new text of each cell that has one, by the cell's name."""
    from openpyxl.utils import get_column_letter

    if old.count("\n") != new.count("\n"):
        raise UnpatchableError("rows were added or left out")
    changes = {}
    for row, lines in enumerate(zip(old.split("\n"), new.split("\n"), strict=True), 1):
        pairs = zip(*(cells.split(line, "\t") for line in lines), strict=False)
        for column, (was, now) in enumerate(pairs if lines[0] != lines[1] else (), 1):
            if was != now:
                changes[f"{get_column_letter(column)}{row}"] = cells.restore(now)
    return changes


def _part_of(title: str, packed: zipfile.ZipFile, path: Path) -> str:
    book, links = (
        xml_tree.parse(archive.text(packed, name), path)
        for name in (_WORKBOOK, "xl/_rels/workbook.xml.rels")
    )
    key = next(sheet.get("id") for sheet in book.iter("sheet") if sheet.get("name") == title)
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _cell_edits(sheet: str, changes: dict[str, str], path: Path) -> Iterator[Edit]:
    found = {cell.get("r"): cell for cell in xml_places.parse(sheet, path).nodes("c")}
    for name, value in changes.items():
        if (cell := found.get(name)) is None:
            raise UnpatchableError(f"it has no cell {name}")
        x = sheet[cell.start + 1 : cell.inner].partition("c ")[0]  # the namespace's prefix
        opening = f'<{x}c r="{name}" s="{xml_places.escape(cell.get("s", "0"))}"'
        content = xml_places.escape(value.replace(_BREAK, "\n"))
        if cell.get("t", "n") == "n" and (number := _number(value)) is not None:
            yield Edit(cell.start, cell.end, f"{opening}><{x}v>{number}</{x}v></{x}c>")
        else:
            text = f'<{x}is><{x}t xml:space="preserve">{content}</{x}t></{x}is>'
            yield Edit(cell.start, cell.end, f'{opening} t="inlineStr">{text}</{x}c>')


def _number(value: str) -> float | None:
    """A cell's text as a number, if it is one. Excel counts times in days."""
    if re.fullmatch(r"\d\d:\d\d:\d\d\.\d{3}", value):
        return clock.seconds(value) / 86400
    return float(value) if re.fullmatch(r"\d+(?:\.\d+)?", value) else None


def _used_strings(packed: zipfile.ZipFile, new: dict[str, str], path: Path) -> dict[str, str]:
    """The shared texts, with those emptied that no cell shows any more. They may be redacted."""
    if not (strings := archive.text(packed, _STRINGS)):
        return {}
    names = (name for name in packed.namelist() if re.fullmatch(r"xl/.*sheets/[^/]+", name))
    sheets = (xml_tree.parse(new.get(name) or archive.text(packed, name), path) for name in names)
    used = {c.findtext("v", "").strip() for s in sheets for c in s.iter("c") if c.get("t") == "s"}
    edits = [
        Edit(item.start, item.end, strings[item.start : item.inner].rstrip("/>") + "/>")
        for index, item in enumerate(xml_places.parse(strings, path).nodes("si"))
        if str(index) not in used
    ]
    return {_STRINGS: apply(strings, edits)}


def write(utterances: Iterable[Utterance]) -> Iterator[bytes]:
    """A new workbook, with a row for each utterance."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Transcript")

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        found = WriteOnlyCell(sheet, xml_tree.FORBIDDEN.sub("\ufffd", str(value)))
        found.data_type = "s"  # and so no formula
        return found

    for row in table_writers.listing(utterances):
        sheet.append([*map(cell, row)])
    book.save(packed := io.BytesIO())
    yield packed.getvalue()
