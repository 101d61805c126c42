"""How an utterance names the file that it came from, and how that file is found again."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from asrconf.io.patching.excerpts import UnpatchableError
from asrconf.transcript import Utterance

KEY = "origin"  # in `Utterance.extras`
_KINDS: dict[str, Any] = {
    "file": str,
    "sha256": str,
    "format": str,
    "encoding": str | None,
    "count": int,
}


@dataclass(frozen=True)
class Origin:
    """A file as it was when it was read. `count` is the number of its utterances."""

    file: str
    sha256: str
    format: str
    encoding: str | None
    count: int


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamped(
    utterances: Sequence[Utterance], path: Path, format: str, encoding: str | None
) -> list[Utterance]:
    """A file's utterances, each with that file and its own index in `extras`."""
    origin = Origin(os.path.abspath(path), _digest(path), format, encoding, len(utterances))
    return [
        replace(each, extras={**each.extras, KEY: vars(origin) | {"index": index}})
        for index, each in enumerate(utterances)
    ]


def _record(extras: Mapping[str, Any]) -> dict[str, Any]:
    """An utterance's origin as it is stored, or nothing if it has none that is whole."""
    record = extras.get(KEY)
    if not isinstance(record, dict) or not isinstance(record.get("index"), int):
        return {}
    return record if all(isinstance(record.get(k, ...), kind) for k, kind in _KINDS.items()) else {}


def index_of(utterance: Utterance) -> int | None:
    return _record(utterance.extras).get("index")


def shared_by(utterances: Iterable[Utterance]) -> Origin | None:
    """The file that the utterances came from, unless they came from several or from none."""
    found: dict[str, Any] = {}
    for record in filter(None, (_record(each.extras) for each in utterances)):
        if (found := found or record)["sha256"] != record["sha256"]:
            return None
    return Origin(*(found[key] for key in _KINDS)) if found else None


def for_storing(extras: Mapping[str, Any], folder: Path | None) -> Mapping[str, Any]:
    """Extras that name their file from a folder, or with none by its name alone."""
    if not (record := _record(extras)):
        return extras
    name = PurePath(record["file"]).name
    if folder is not None and os.path.isabs(record["file"]) and os.path.isfile(record["file"]):
        with contextlib.suppress(ValueError):  # Windows has no path from one drive to another
            name = Path(os.path.relpath(record["file"], folder)).as_posix()
    return {**extras, KEY: record | {"file": name}}


def as_stored_in(extras: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Extras from a file in this folder, with the whole path of their own file."""
    if not (record := _record(extras)):
        return extras
    return {**extras, KEY: record | {"file": os.path.abspath(folder / record["file"])}}


def find(origin: Origin, folders: Iterable[Path]) -> Path:
    """The file, unchanged, where it was or under its name in one of the folders."""
    try:
        "".encode(origin.encoding or "utf-8")
    except (LookupError, ValueError):
        raise UnpatchableError("its encoding is not known here") from None
    paths = [Path(origin.file), *(folder / PurePath(origin.file).name for folder in folders)]
    found = [path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)]
    for path in found:
        if _digest(path) == origin.sha256:
            return path
    raise UnpatchableError("that has changed" if found else "that is not in the output's folder")
