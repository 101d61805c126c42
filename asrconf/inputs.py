"""From what a user names to the transcripts and the audio that it holds."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf import formats
from asrconf.audio import probe
from asrconf.corpora import CORPORA, kaldi
from asrconf.corpora.recordings import AUDIO_SUFFIXES
from asrconf.errors import InputError
from asrconf.transcript import Utterance, number_ids, words_of

# Where a recording has several beside it, the first wins: it is the one that people edit.
TRANSCRIPT_SUFFIXES = (".txt", ".json")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Passage:
    """Utterances that follow one another in one span of audio, at times we do not rely on."""

    whole: Utterance  # the name and the span
    parts: tuple[Utterance, ...] | None = None  # None if `whole` has the words, or nobody does


@dataclass
class Inputs:
    passages: list[Passage] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # all that must not be overwritten
    errors: list[InputError] = field(default_factory=list)  # bad items of a corpus
    is_corpus: bool = True


def gather(
    source: Path, transcript: Path | str | None = None, allow_commands: bool = False
) -> Inputs:
    """A transcript is a file, or as a string the words themselves."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if source.is_file() and not _is_listing(source):
        probe(source)  # before any model is loaded or downloaded
        files = [source, *([transcript] if isinstance(transcript, Path) else [])]
        return Inputs([_recording(source, source.stem, transcript)], files, is_corpus=False)
    if source.is_dir() and not (source / "wav.scp").exists():
        inputs = _folder(source, transcript)
    elif transcript is None:
        if source.is_dir() and not allow_commands:
            kaldi.refuse_commands(source)
        utterances = read_corpus(source)
        files = [*source.iterdir()] if source.is_dir() else [source]
        files += [Path(utterance.audio) for utterance in utterances if utterance.audio]
        inputs = Inputs([Passage(utterance) for utterance in utterances], files)
    else:
        raise InputError(f"{source}: carries its own text, so give no transcript with it")
    if not inputs.passages and not inputs.errors:
        raise InputError(f"{source}: holds no recordings")
    return inputs


def read_corpus(source: Path) -> list[Utterance]:
    """A Kaldi folder, a Common Voice listing or a transcript file."""
    if source.is_dir():
        return kaldi.read_folder(source)
    if source.suffix == ".tsv":
        utterances = CORPORA["commonvoice"](source.parent, source.stem)
        formats.refuse_duplicates(utterances, source)
        return utterances
    return formats.read(source)


def _is_listing(path: Path) -> bool:
    if path.suffix.lower() in AUDIO_SUFFIXES:
        return False
    try:
        return path.suffix in (".jsonl", ".tsv") or formats.reader_for(path) is formats.native
    except InputError:  # not text, so perhaps audio
        return False


def _recording(
    audio: Path, name: str, transcript: Path | str | None, may_be_empty: bool = False
) -> Passage:
    whole = Utterance(name, audio=str(audio))
    if transcript is None:
        return Passage(whole)
    if isinstance(transcript, str):
        parts = [
            Utterance("", words) for line in transcript.splitlines() if (words := words_of(line))
        ]
    else:
        parts = formats.read(transcript)
    if not any(part.words for part in parts):
        if may_be_empty:
            return Passage(replace(whole, words=()))
        place = transcript if isinstance(transcript, Path) else f"the transcript of {audio}"
        raise InputError(f"{place}: holds no words; leave it out to have the audio transcribed")
    if len({part.audio for part in parts}) > 1:
        raise InputError(f"{transcript}: is about several recordings; give it alone, as the input")
    if isinstance(transcript, str) or formats.reader_for(transcript) is not formats.native:
        parts = number_ids(parts, name)
    language = next((part.language for part in parts if part.language), None)
    return Passage(replace(whole, language=language), tuple(parts))


def _folder(folder: Path, transcripts: Path | str | None) -> Inputs:
    """Recordings, each with the transcript of its name beside it or in a second folder."""
    texts = folder if transcripts is None else Path(transcripts)
    if not texts.is_dir():
        raise InputError(f"{texts}: a folder of recordings needs a folder of transcripts")
    recordings = sorted(
        path.relative_to(folder)
        for path in folder.rglob("*")
        if path.suffix.lower() in AUDIO_SUFFIXES
        and not path.name.startswith(".")
        and path.is_file()
    )
    stems = Counter(path.with_suffix("") for path in recordings)
    inputs = Inputs()
    for path in recordings:
        stem = path.with_suffix("")
        names = [f"{base}{suffix}" for suffix in TRANSCRIPT_SUFFIXES for base in (stem, path)]
        found = [texts / name for name in names if (texts / name).is_file()]
        inputs.files += [folder / path, *found]
        if len(found) > 1:
            log.warning("%s: has several transcripts; using %s", folder / path, found[0].name)
        try:
            name = (path if stems[stem] > 1 else stem).as_posix()
            transcript = found[0] if found else None
            inputs.passages.append(_recording(folder / path, name, transcript, may_be_empty=True))
        except InputError as error:
            inputs.errors.append(error)
    return inputs
