"""Writing results: transcript files, the review page and Kaldi folders."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.corpora import kaldi
from asrconf.io.files import check_outputs, write_whole
from asrconf.review import page
from asrconf.transcript import Utterance

PAGE_SUFFIXES = (".html", ".htm")
FORMATS = (*formats.WRITERS, "html", "kaldi")

log = logging.getLogger(__name__)


def check(
    outputs: Sequence[Path], inputs: Iterable[str | Path | None], to: str | None = None
) -> None:
    """Refuse what cannot be written, before any work is done."""
    folders = [path for path, format in formats_of(outputs, to) if format == "kaldi"]
    for folder in folders:
        kaldi.check_replaceable(folder)
    inside = [file for folder in folders for file in folder.glob("*")]
    check_outputs([*outputs, *inside], inputs, folders)


def write_all(
    outputs: Sequence[Path],
    utterances: Iterable[Utterance],
    allow_commands: bool = False,
    to: str | None = None,
) -> None:
    """Write each output, whatever happens to the others. `utterances` is read once for each."""
    errors = []
    for path, format in formats_of(outputs, to):
        try:
            write(path, utterances, allow_commands, format)
        except InputError as error:
            errors.append(error)
    for earlier in errors[:-1]:
        log.error("%s", earlier)
    if errors:
        raise errors[-1]


def write(
    path: Path,
    utterances: Iterable[Utterance],
    allow_commands: bool = False,
    format: str | None = None,
) -> None:
    format = format or _by_name(path)
    if format == "kaldi":
        kaldi.write_folder(path, utterances)
    elif format == "html":
        write_whole(path, page.write(list(utterances), allow_commands))
    else:
        formats.write(path, utterances, format)


def formats_of(outputs: Sequence[Path], to: str | None) -> list[tuple[Path, str]]:
    """Each output's format. `to` is that of an only output, or of those with a suffix of its."""
    chosen = [
        path
        for path in outputs
        if to and (len(outputs) == 1 or (to in formats.WRITERS and formats.fit(path, to)))
    ]
    if to and not chosen:
        raise InputError(f"--to {to}: no output is named as such a file is; give one with -o")
    return [(path, to if to and path in chosen else _by_name(path)) for path in outputs]


def _by_name(path: Path) -> str:
    if not path.suffix:
        return "kaldi"
    if path.suffix.lower() in PAGE_SUFFIXES:
        return "html"
    try:
        return formats.writer_for(path)
    except InputError as error:
        raise InputError(f"{error} or .html, or in none for a Kaldi folder") from None
