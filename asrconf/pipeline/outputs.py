"""Writing results: transcript files, the review page and Kaldi folders."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io import formats, streams
from asrconf.io.corpora import kaldi
from asrconf.io.files import STANDARD, check_outputs, write_whole
from asrconf.review import page
from asrconf.transcript import Utterance

PAGE_SUFFIXES = (".html", ".htm")
FORMATS = (*formats.WRITERS, "html", "kaldi")
# These exist to hold or to show flags. In all other formats, a flag is a mark in the user's text.
ALWAYS_FLAGGED = ("native", "html", "whisper", "csv", "tsv", "csv-words", "tsv-words", "audacity")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Mapped:
    """Like `map`, but a writer can go through it more than once."""

    function: Callable[[Utterance], Utterance]
    utterances: Iterable[Utterance]

    def __iter__(self) -> Iterator[Utterance]:
        return map(self.function, self.utterances)


def check(
    outputs: Sequence[Path], inputs: Iterable[str | Path | None], to: str | None = None
) -> None:
    """Refuse what cannot be written, before any work is done."""
    folders = [path for path, format in formats_of(outputs, to) if format == "kaldi"]
    if STANDARD in folders:
        raise InputError("--to kaldi writes a folder; give its name in place of -")
    for folder in folders:
        kaldi.check_replaceable(folder)
    inside = [file for folder in folders for file in folder.glob("*")]
    check_outputs([*outputs, *inside], inputs, folders)


def write_all(
    outputs: Sequence[Path],
    utterances: Iterable[Utterance],
    allow_commands: bool = False,
    to: str | None = None,
    mark: bool = True,
) -> None:
    """Write each output, whatever happens to the others. `utterances` is read once for each.

    Without `mark`, subtitles and documents show no flags and no gaps.
    """
    errors = []
    # Standard output comes last, since a closed pipe ends the program.
    for path, format in sorted(formats_of(outputs, to), key=lambda pair: pair[0] == STANDARD):
        format = format if mark else formats.own_table(format, utterances)
        shown = utterances if mark or format in ALWAYS_FLAGGED else _Mapped(_unmarked, utterances)
        try:
            write(path, shown, allow_commands, format)
        except InputError as error:
            errors.append(error)
    for earlier in errors[:-1]:
        log.error("%s", earlier)
    if errors:
        raise errors[-1]


def _unmarked(utterance: Utterance) -> Utterance:
    words = utterance.words and tuple(replace(word, flagged=False) for word in utterance.words)
    return replace(utterance, words=words, gaps=())


def write(
    path: Path,
    utterances: Iterable[Utterance],
    allow_commands: bool = False,
    format: str | None = None,
) -> None:
    format = format or _by_name(path)
    if format != "html":  # which holds the sound itself
        utterances = _Mapped(streams.without_audio, utterances)
    if format == "kaldi":
        kaldi.write_folder(path, utterances)
    elif format == "html":
        write_whole(path, page.write(list(utterances), allow_commands))
    else:
        formats.write(path, utterances, format)


def formats_of(outputs: Sequence[Path], to: str | None) -> list[tuple[Path, str]]:
    """Each output's format. `to` is that of -, of an only output, or of those that it suits."""
    if len(outputs) == 1 or STANDARD in outputs:
        chosen = [STANDARD if STANDARD in outputs else outputs[0]]
    else:
        chosen = [path for path in outputs if to in formats.WRITERS and formats.fit(path, str(to))]
    if to and not chosen:
        raise InputError(f"--to {to}: no output is named as such a file is; give one with -o")
    return [(path, to if to and path in chosen else _by_name(path)) for path in outputs]


def _by_name(path: Path) -> str:
    if path == STANDARD:
        return "native"
    if not path.suffix:
        return "kaldi"
    if path.suffix.lower() in PAGE_SUFFIXES:
        return "html"
    try:
        return formats.writer_for(path)
    except InputError as error:
        raise InputError(f"{error} or .html, or in none for a Kaldi folder") from None
