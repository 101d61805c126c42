"""Transcript files. A reader is picked by the file's content, a writer by its name."""

import itertools
import logging
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from asrconf.errors import InputError
from asrconf.io.files import NoTemporarySpaceError, write_whole
from asrconf.io.formats import coverage, json_objects, native, refusals, table, table_writers
from asrconf.io.formats.annotation import audacity, chat, elan, label_studio, textgrid
from asrconf.io.formats.engines import (
    assemblyai,
    aws,
    azure,
    deepgram,
    elevenlabs,
    google,
    hf_pipeline,
    ibm,
    rev,
    speechmatics,
    trint,
    vosk,
    whisper_cpp,
    whisper_json,
)
from asrconf.io.formats.fields import Fields, is_corrected
from asrconf.io.formats.manifests import huggingface, lhotse, ljspeech, nemo
from asrconf.io.formats.nist import ctm, stm, trn
from asrconf.io.formats.office import excel, word, word_revisions, word_writing
from asrconf.io.formats.subtitles import lrc, sbv, scc, srt_vtt, substation, ttml, youtube
from asrconf.io.formats.text import plain, rich_text, turns, web_page
from asrconf.io.patching import marks, origins, textual
from asrconf.io.patching.excerpts import UnpatchableError
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance


class FileReader(Protocol):
    def matches(self, file: TextFile) -> bool: ...
    def read(self, file: TextFile) -> Iterable[Utterance]: ...


class JsonReader(Protocol):
    def matches(self, first: Fields) -> bool: ...
    def read(self, objects: Iterator[Fields], file: TextFile) -> Iterable[Utterance]: ...


Module = TypeVar("Module")


@dataclass(frozen=True)
class Reader(Generic[Module]):
    module: Module
    title: str
    unit: str = "utterance"
    # Where a reader gives no layout: a pattern whose group finds each label that may be speech.
    labels: str | None = None
    is_listing: bool = False  # if so it keeps every field, and may be of any size


@dataclass(frozen=True)
class Writer:
    write: Callable[..., Iterator[str] | Iterator[bytes]]  # takes the utterances
    endings: tuple[str, ...]
    takes_folder: bool = False  # too, since it names other files relative to the output
    patches: tuple[str, ...] = ()  # the readers whose files it gives back, with only the changes
    patch: Callable[[TextFile, Layout, Sequence[Utterance]], bytes] = textual.patch
    underlines: bool = False


@dataclass(frozen=True)
class Loaded:
    format: str  # a key of `READERS`
    utterances: list[Utterance]
    left_out: coverage.LeftOut | None


# The first reader that finds evidence of its format takes the file. The keys are for --format.
FILE_READERS: dict[str, Reader[FileReader]] = {
    "docx": Reader(word, "Word document", "line"),
    "xlsx": Reader(excel, "Excel workbook"),
    "rtf": Reader(rich_text, "RTF document", "line"),
    "json3": Reader(youtube.JSON3, "YouTube json3", "cue"),
    "textgrid": Reader(textgrid, "Praat TextGrid", labels=textgrid.LABEL),
    "elan": Reader(elan, "ELAN", labels=elan.LABEL),
    "srv3": Reader(youtube.SRV, "YouTube XML", "cue"),
    "html": Reader(web_page, "web page", "line"),
    "scc": Reader(scc, "SCC", "cue"),
    "chat": Reader(chat, "CHAT"),
    "ttml": Reader(ttml, "TTML", "cue"),
    "ass": Reader(substation, "SubStation Alpha", "cue"),
    "vtt": Reader(srt_vtt.WEBVTT, "WebVTT", "cue"),
    "srt": Reader(srt_vtt.SRT, "SRT", "cue"),
    "sbv": Reader(sbv, "SBV", "cue"),
    "lrc": Reader(lrc, "LRC", "cue"),
    "table": Reader(table, "table"),
    "ljspeech": Reader(ljspeech, "LJSpeech listing"),
    "audacity": Reader(audacity, "Audacity labels"),
    "ctm": Reader(ctm, "CTM"),
    "stm": Reader(stm, "STM", "segment"),
    "trn": Reader(trn, "trn"),
    "turns": Reader(turns, "text with names or times", "line"),
    "text": Reader(plain, "plain text", "line"),
}
JSON_READERS: dict[str, Reader[JsonReader]] = {
    "whisper.cpp": Reader(whisper_cpp, "whisper.cpp JSON", "segment"),
    "nemo": Reader(nemo, "NeMo manifest", is_listing=True),
    "lhotse": Reader(lhotse, "Lhotse manifest", is_listing=True),
    "label-studio": Reader(label_studio, "Label Studio export"),
    "huggingface": Reader(huggingface, "Hugging Face metadata", is_listing=True),
    "azure": Reader(azure, "Azure JSON"),
    "elevenlabs": Reader(elevenlabs, "ElevenLabs JSON"),
    "assemblyai": Reader(assemblyai, "AssemblyAI JSON"),
    "deepgram": Reader(deepgram, "Deepgram JSON"),
    "amazon": Reader(aws, "Amazon Transcribe JSON"),
    "speechmatics": Reader(speechmatics, "Speechmatics JSON"),
    "ibm": Reader(ibm, "IBM Watson JSON"),
    "google": Reader(google, "Google JSON"),
    "rev": Reader(rev, "Rev JSON"),
    "trint": Reader(trint, "Trint JSON"),
    "transformers": Reader(hf_pipeline, "transformers pipeline JSON"),
    "vosk": Reader(vosk, "Vosk JSON"),
    "native": Reader(native, "native file", is_listing=True),
    "whisper": Reader(whisper_json, "Whisper JSON", "segment"),
}
READERS: dict[str, Reader[FileReader] | Reader[JsonReader]] = {**FILE_READERS, **JSON_READERS}
# The longest ending that a name has picks its writer, and of equals the first. Keys are for --to.
WRITERS = {
    "native": Writer(native.write, (".jsonl",), takes_folder=True),
    "whisper": Writer(whisper_json.write, (".json",)),
    "nemo": Writer(nemo.write, (".manifest.json", ".manifest.jsonl", ".json", ".jsonl")),
    "lhotse": Writer(lhotse.write, (".jsonl",)),
    "huggingface": Writer(huggingface.write, (".jsonl",), takes_folder=True),
    "text": Writer(plain.write, (".txt", ".md"), patches=("text", "turns")),
    "audacity": Writer(audacity.write, (".labels.txt", ".txt")),
    "docx": Writer(word_writing.write, (".docx",), patches=("docx",), patch=word_revisions.patch),
    "xlsx": Writer(excel.write, (".xlsx",), patches=("xlsx",), patch=excel.patch),
    "csv": Writer(partial(table_writers.write_words, ","), (".csv",)),
    "tsv": Writer(partial(table_writers.write_words, "\t"), (".tsv",)),
    "csv-words": Writer(partial(table_writers.write_words, ","), (".csv",)),
    "tsv-words": Writer(partial(table_writers.write_words, "\t"), (".tsv",)),
    "csv-listing": Writer(partial(table_writers.write_listing, ","), (".csv",)),
    "tsv-listing": Writer(partial(table_writers.write_listing, "\t"), (".tsv",)),
    "csv-table": Writer(partial(table_writers.write_listing, ","), (".csv",), patches=("table",)),
    "tsv-table": Writer(partial(table_writers.write_listing, "\t"), (".tsv",), patches=("table",)),
    "srt": Writer(srt_vtt.SRT.write, (".srt",), patches=("srt",), underlines=True),
    "vtt": Writer(srt_vtt.WEBVTT.write, (".vtt",), patches=("vtt",), underlines=True),
    "ass": Writer(substation.write, (".ass", ".ssa"), patches=("ass",), underlines=True),
    "ttml": Writer(ttml.write, (".ttml", ".dfxp", ".itt"), patches=("ttml",), underlines=True),
    "sbv": Writer(sbv.write, (".sbv",), patches=("sbv",)),
    "lrc": Writer(lrc.write, (".lrc",), patches=("lrc",)),
    "json3": Writer(youtube.JSON3.write, (".json3",), patches=("json3",)),
    "srv3": Writer(youtube.SRV.write, (".srv3",), patches=("srv3",)),
    "textgrid": Writer(textgrid.write, (".textgrid",)),
    "ctm": Writer(ctm.write, (".ctm",)),
    "stm": Writer(stm.write, (".stm",)),
    "trn": Writer(trn.write, (".trn",)),
}
_TEXT_READERS = [x for x in FILE_READERS if x not in ("docx", "xlsx", "json3")]
_PATCHED = {name for writer in WRITERS.values() for name in writer.patches}

log = logging.getLogger(__name__)


def read(path: Path, format: str | None = None, encoding: str | None = None) -> list[Utterance]:
    """A file's utterances. `format` is a key of `READERS`."""
    return load(TextFile(path, encoding), format)[1]


def load(file: TextFile, format: str | None = None) -> tuple[str, list[Utterance]]:
    """The name of a file's format, and its utterances. It warns of text that is not among them."""
    found = examine(file, format)
    if found.left_out:
        log.warning("%s: %s", file.path, found.left_out)
    return found.format, found.utterances


def examine(file: TextFile, format: str | None = None) -> Loaded:
    """Read a file, and account for all of its text. Every reader is called from here."""
    format = format or _file_format(file)
    if format in FILE_READERS:
        found = _read_file(file, format)
    elif format or json_objects.matches(file.head):
        found = _read_json(file, format)
    else:
        raise refusals.why(file)
    refuse_duplicates(found.utterances, file.path)
    return found


def is_plain(path: Path, encoding: str | None = None) -> bool:
    """Whether a file is of no format but plain text, or of none at all."""
    file = TextFile(path, encoding)
    return _file_format(file) in ("text", None) and not json_objects.matches(file.head)


def _file_format(file: TextFile) -> str | None:
    def first_of(names: Iterable[str]) -> str | None:
        return next((name for name in names if FILE_READERS[name].module.matches(file)), None)

    if found := first_of(["docx", "xlsx"]):
        return found
    refusals.check_is_text(file)
    # JSON may quote any other format. Of the file readers, only YouTube's takes it.
    return first_of(["json3"] if json_objects.matches(file.head) else _TEXT_READERS)


def _read_file(file: TextFile, format: str) -> Loaded:
    reader = FILE_READERS[format]
    utterances, left_out = list(found := reader.module.read(file)), None
    if isinstance(found, Layout):
        left_out = coverage.of_layout(found)
        if format in _PATCHED:
            encoding = None if format in ("docx", "xlsx") else file.encoding
            utterances = origins.stamped(utterances, file.path, format, encoding)
    elif reader.labels:
        left_out = coverage.of_labels(file.text(), reader.labels, utterances)
    return Loaded(format, utterances, left_out)


def _read_json(file: TextFile, format: str | None) -> Loaded:
    objects = whisper_cpp.parse(file) if whisper_cpp.opens(file) else json_objects.read(file)
    if (first := next(objects, None)) is None:
        return Loaded(format or "native", [], None)
    format = format or ("native" if native.is_ours(first) else None)
    matching = (name for name, reader in JSON_READERS.items() if reader.module.matches(first))
    if not (format := format or next(matching, None)):
        keys = ", ".join(map(repr, list(first.values)[:4])) or "nothing"
        raise InputError(f"{file.path}: JSON of no known transcript format; it holds {keys:.80}")
    reader, objects = JSON_READERS[format], itertools.chain([first], objects)
    if reader.is_listing:
        return Loaded(format, list(reader.module.read(objects, file)), None)
    documents = list(objects)
    utterances = list(reader.module.read(iter(documents), file))
    return Loaded(format, utterances, coverage.of_json([x.values for x in documents], utterances))


def refuse_duplicates(utterances: Iterable[Utterance], path: Path) -> None:
    seen = set()
    for utterance in utterances:
        if utterance.id in seen:
            raise InputError(f"{path}: the id {utterance.id!r} appears twice")
        seen.add(utterance.id)


def writer_for(path: Path) -> str:
    """The key of the writer that a file's name picks."""
    format = max(WRITERS, key=lambda each: fit(path, each))
    if not fit(path, format):
        endings = ", ".join(dict.fromkeys(each.endings[0] for each in WRITERS.values()))
        raise InputError(f"{path}: unknown output format; end the name in {endings}")
    return format


def fit(path: Path, format: str) -> int:
    """The length of the longest of a writer's endings that a name has."""
    name = f".{path.name.lower()}".removesuffix(".gz")  # so that manifest.json is a manifest
    return max(map(len, filter(name.endswith, WRITERS[format].endings)), default=0)


def write(path: Path, utterances: Iterable[Utterance], format: str | None = None) -> None:
    """Write a file, gzipped if its name ends in .gz. `format` is a key of `WRITERS`.

    Utterances that were read from a file of the same format are written as a patched copy of it.
    """

    def fresh() -> Iterator[str | bytes]:
        try:
            yield from writer.write(utterances, *([path.parent] if writer.takes_folder else []))
        except NoTemporarySpaceError:
            raise
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    if (format := format or writer_for(path)) in ("csv", "tsv"):
        utterances = list(utterances) if isinstance(utterances, Iterator) else utterances
        format = format if _is_report(utterances) else own_table(format, utterances)
    if (writer := WRITERS[format]).underlines:
        utterances = map(marks.with_gaps_as_words, utterances)
    patched = _patched(path, utterances := list(utterances), format) if writer.patches else None
    chunks = fresh() if patched is None else [patched]
    write_whole(path, _gzip(chunks) if path.suffix.lower() == ".gz" else chunks)


def own_table(format: str, utterances: Iterable[Utterance]) -> str:
    """The writer that gives a CSV or TSV input back, if that is the input, and else `format`."""
    origin = origins.shared_by(utterances) if format in ("csv", "tsv") else None
    is_own = origin and origin.format == "table" and fit(Path(origin.file), format)
    return f"{format}-table" if is_own else format


def _is_report(utterances: Iterable[Utterance]) -> bool:
    """Whether these are scores that nobody acted on, for which a table has a row for each word."""
    is_scored = False
    for each in utterances:
        if is_corrected(each) or "review" in each.extras:
            return False
        is_scored |= each.calibrated is not None
    return is_scored


def _patched(path: Path, utterances: list[Utterance], format: str) -> bytes | None:
    """The file that the utterances came from, with their changes, if it is of this format."""
    origin = origins.shared_by(utterances)
    if origin is None or origin.format not in WRITERS[format].patches:
        return None
    audio = next((Path(each.audio).parent for each in utterances if each.audio), Path())
    try:
        source = origins.find(origin, [path.parent, audio, audio.parent, Path()])
        if os.path.exists(path) and source.samefile(path):
            raise InputError(f"{path}: is the transcript that was corrected; choose another name")
        layout = FILE_READERS[origin.format].module.read(file := TextFile(source, origin.encoding))
        if not isinstance(layout, Layout) or len(layout.entries) != origin.count:
            raise UnpatchableError("it was read otherwise by another version")
        return WRITERS[format].patch(file, layout, utterances)
    except UnpatchableError as error:
        message = "%s: is a new file, and not a corrected copy of %s, since %s"
        log.warning(message, path, Path(origin.file).name, error)
        return None


def _gzip(chunks: Iterable[str | bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=31)
    for chunk in chunks:
        yield packer.compress(chunk if isinstance(chunk, bytes) else chunk.encode(errors="replace"))
    yield packer.flush()
