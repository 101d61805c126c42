"""Writing results: transcript files, the review page and Kaldi folders."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io import clip_folders, formats, streams
from asrconf.io.corpora import kaldi
from asrconf.io.files import STANDARD, check_outputs, write_whole
from asrconf.pipeline import verdicts
from asrconf.review import page
from asrconf.runner.spool import Spool
from asrconf.timing.clips import at_speech
from asrconf.transcript import Utterance

PAGE_SUFFIXES = (".html", ".htm")
FORMATS = (*formats.WRITERS, "html", "kaldi")
# These exist to hold or to show flags. In all other formats, a flag is a mark in the user's text.
ALWAYS_FLAGGED = ("native", "html", "whisper", "csv", "tsv", "csv-words", "tsv-words", "audacity")
# These are read by programs that take a line's audio from its times.
MANIFESTS = ("nemo", "lhotse", "huggingface", "kaldi")
LISTINGS = ("csv-listing", "tsv-listing")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mapped:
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
    inputs = list(inputs)
    for path, format in formats_of(outputs, to):
        if folder_of_clips := _folder_of_clips(path, format):
            clip_folders.check(folder_of_clips, inputs)
    inside = [file for folder in folders for file in folder.glob("*")]
    check_outputs([*outputs, *inside], inputs, folders)


def write_all(
    outputs: Sequence[Path],
    utterances: Iterable[Utterance],
    allow_commands: bool = False,
    to: str | None = None,
    mark: bool = True,
    is_kept: Iterable[bool] | None = None,
) -> None:
    """Write each output, whatever happens to the others. `utterances` is read once for each.

    Without `mark`, subtitles and documents show no flags and no gaps. `is_kept` picks some of the
    utterances; the others are still needed, to tell where those lie and how late they are.
    """
    errors = []
    # Standard output comes last, since a closed pipe ends the program.
    for path, format in sorted(formats_of(outputs, to), key=lambda pair: pair[0] == STANDARD):
        format = format if mark else formats.own_table(format, utterances)
        shown = _chosen(utterances, format, is_kept)
        shown = shown if mark or format in ALWAYS_FLAGGED else Mapped(_unmarked, shown)
        try:
            write(path, shown, allow_commands, format)
        except InputError as error:
            errors.append(error)
    for earlier in errors[:-1]:
        log.error("%s", earlier)
    if errors:
        raise errors[-1]


def _chosen(
    utterances: Iterable[Utterance], format: str, is_kept: Iterable[bool] | None
) -> Iterable[Utterance]:
    """The utterances to write, with the times or the columns that their format calls for."""
    if is_kept is None and format not in (*MANIFESTS, *LISTINGS):
        return utterances
    lines: Iterable[Utterance | None] = utterances
    if format in (*MANIFESTS, *LISTINGS):
        lines = at_speech(utterances) if format in MANIFESTS else verdicts.with_columns(utterances)
    return Spool(filter(None, lines if is_kept is None else itertools.compress(lines, is_kept)))


def _folder_of_clips(path: Path, format: str) -> Path | None:
    """Where an audio folder for `datasets` keeps the clips that have no file inside it yet."""
    is_audio_folder = format == "huggingface" and path.name == "metadata.jsonl"
    return path.with_name("metadata.audio") if is_audio_folder else None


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
        utterances = Mapped(streams.without_audio, utterances)
    if folder := _folder_of_clips(path, format):
        utterances = Spool(clip_folders.with_own_files(utterances, folder, path.parent))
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
