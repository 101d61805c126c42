"""The zip archives that Word and Excel save."""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from asrconf.errors import InputError, first_line
from asrconf.io.formats import xml_tree
from asrconf.io.textfile import TextFile

MAX_BYTES = 512 << 20  # of all its parts, pictures included


def names(file: TextFile) -> list[str]:
    """The names of a file's parts, or none if it is no archive."""
    if not file.starts_with(b"PK\x03\x04"):
        return []
    with opened(file.path) as archive:
        return archive.namelist()


@contextlib.contextmanager
def opened(path: Path, content: bytes | None = None) -> Iterator[zipfile.ZipFile]:
    """An archive that is within the limits. No part is unpacked past its stated size."""
    try:
        with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
            parts = archive.infolist()
            if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
                raise InputError(f"{path}: is packed in a way that Word and Excel do not use")
            xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
            for size, limit in (
                (xml, xml_tree.MAX_BYTES),
                (sum(p.file_size for p in parts), MAX_BYTES),
            ):
                if size > limit:
                    raise InputError(f"{path}: unpacks past the limit of {limit >> 20} MB")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path}: is a damaged archive ({first_line(error)})") from None


def text(archive: zipfile.ZipFile, name: str) -> str:
    """A part's XML, or nothing if there is no such part."""
    return archive.read(name).decode("utf-8-sig") if name in archive.namelist() else ""


def rewritten(archive: zipfile.ZipFile, parts: Mapping[str, str]) -> bytes:
    """The archive with these parts replaced or added, and the others as they are."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys([*archive.namelist(), *parts]):
            content = parts[name].encode() if name in parts else archive.read(name)
            copy.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
