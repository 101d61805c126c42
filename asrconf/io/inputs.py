"""From what a user names to the transcripts and the audio that it holds."""

import itertools
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io import folders, formats, pairing
from asrconf.io.audio import probe
from asrconf.io.corpora import kaldi, librispeech
from asrconf.io.folders import TRANSCRIPT_SUFFIXES
from asrconf.io.formats.text import plain
from asrconf.io.passages import Passage, by_language
from asrconf.io.reading import DETECT, Reading, ReadOptions, count
from asrconf.io.recordings import AUDIO_SUFFIXES, find_recording, relative_path
from asrconf.transcript import Utterance, is_command, number_ids, recording_name

Source = Path | Sequence[Utterance]
Transcript = Path | str | Sequence[Utterance]  # a string is the words themselves

log = logging.getLogger(__name__)


@dataclass
class Inputs:
    passages: list[Passage] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # all that must not be overwritten
    errors: list[InputError] = field(default_factory=list)  # bad items of a corpus
    is_corpus: bool = True
    summary: str = ""  # what was read, in one line


def read_input(
    source: Source,
    transcript: Transcript | None = None,
    allow_commands: bool = False,
    options: ReadOptions = DETECT,
) -> Inputs:
    """Read a recording, a folder or a listing, or take utterances that name their audio."""
    if not isinstance(source, Path):
        return _in_memory(source, transcript)
    reading, overview = Reading(options), ""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if source.is_file() and not _is_listing(source, transcript, options):
        # Before any model is loaded or downloaded.
        probe(reading.choose_audio([Utterance("", audio=str(source))], source)[0].audio or "")
        inputs = Inputs([_recording(source, transcript, reading)], is_corpus=False)
        overview = "" if transcript else f"{source.name}: a recording with no transcript"
    elif transcript is not None and not isinstance(transcript, Path):
        raise InputError(f"{source}: holds several recordings, so its transcript must be a file")
    elif source.is_dir() and not (source / "wav.scp").exists():
        inputs = _folder(source, transcript, reading)
        total = count(len({each.whole.audio for each in inputs.passages}), "recording")
        bare = sum(each.parts is None and each.whole.words is None for each in inputs.passages)
        overview = f"{source}: {total}" + (f", {bare:,} with no transcript" if bare else "")
    else:
        inputs = _listing(source, transcript, allow_commands, reading)
    if not inputs.passages and not inputs.errors:
        raise InputError(f"{source}: holds no recordings")
    chosen = (_choose_audio(each, reading, source) for each in inputs.passages)
    inputs.passages = [part for each in chosen for part in by_language(each)]
    inputs.files += [
        source,
        *reading.files,
        *([transcript] if isinstance(transcript, Path) else []),
    ]
    inputs.files += {Path(each.whole.audio) for each in inputs.passages if each.whole.audio}
    inputs.summary = "; ".join(filter(None, [overview, reading.summary()]))
    return inputs


def _in_memory(utterances: Sequence[Utterance], transcript: Transcript | None) -> Inputs:
    if transcript is not None:
        raise InputError("utterances hold their own words, so give no transcript beside them")
    if silent := [each.id for each in utterances if not each.audio]:
        raise InputError(f"{some(silent)}: names no audio; give the recording first")
    return Inputs([*map(Passage, utterances)])


def read_corpus(source: Path) -> list[Utterance]:
    """A Kaldi folder or a transcript file."""
    return Reading().corpus(source)


def read_keyed(path: Path) -> list[Utterance]:
    """A file about several utterances. In plain text each line opens with an id, as in Kaldi."""
    return Reading().transcript(path, is_keyed=True)


def _is_listing(path: Path, transcript: Transcript | None, options: ReadOptions) -> bool:
    if path.suffix.lower() in AUDIO_SUFFIXES:
        return False
    if path.suffix.lower() in TRANSCRIPT_SUFFIXES and (options.format or not transcript):
        return True
    try:
        return not formats.is_plain(path, options.encoding)
    except InputError:  # not text, so perhaps audio
        return False


def _choose_audio(passage: Passage, reading: Reading, place: Path) -> Passage:
    if not reading.options.track and not reading.options.channel:
        return passage
    whole, *parts = reading.choose_audio([passage.whole, *(passage.parts or ())], place)
    return Passage(whole, passage.parts and tuple(parts))


def _listing(
    source: Path, transcript: Path | None, allow_commands: bool, reading: Reading
) -> Inputs:
    if source.is_dir() and not allow_commands:
        kaldi.refuse_commands(source, reading.options.encoding)
    utterances = reading.corpus(source, is_transcript=not transcript)
    commands = [each.id for each in utterances if is_command(each.audio)]
    if commands and len(commands) == len(utterances) and not allow_commands:
        raise InputError(f"{source}: {commands[0]} is a command; --allow-commands runs it")
    if transcript:
        if transcript.is_dir():
            lines = _lines_in_folder(transcript, utterances, reading)
        else:
            lines = reading.transcript(transcript, is_keyed=True)
        utterances = pairing.replace_words(utterances, lines, transcript)
    if utterances and source.is_file() and not any(each.audio for each in utterances):
        return Inputs(_beside(source, utterances))
    return Inputs([Passage(utterance) for utterance in utterances])


def _lines_in_folder(
    folder: Path, corpus: Sequence[Utterance], reading: Reading
) -> list[Utterance]:
    """The lines of the files that are named after a corpus's utterances or recordings."""
    names = (name for each in corpus for name in (each.id, recording_name(each)))
    audio = {Path(f"{name}.wav"): name for name in names}
    return [
        replace(line, id="", recording=audio[path])
        for path, files in folders.transcripts_of([*audio], folders.files_in(folder)).items()
        for line in reading.transcript(folder / files[0])
    ]


def _beside(source: Path, utterances: Sequence[Utterance]) -> list[Passage]:
    """Pair a file that names no audio with the recordings that lie beside it."""
    groups: dict[str, list[Utterance]] = {}
    for each in utterances:
        groups.setdefault(recording_name(each), []).append(each)
    audio = {name: find_recording(source.parent / name) for name in groups}
    if not any(map(os.path.isfile, audio.values())):
        raise InputError(f"{source}: names no audio; give the recording first, and then this file")
    return [_passage(Path(audio[name]), name, parts) for name, parts in groups.items()]


def _recording(audio: Path, transcript: Transcript | None, reading: Reading) -> Passage:
    if transcript is None:
        return Passage(Utterance(audio.stem, audio=str(audio)))
    if isinstance(transcript, str):
        parts = number_ids(plain.parse(transcript), audio.stem)
    elif isinstance(transcript, Path):
        parts = _read_parts(audio, audio.stem, transcript, reading)
    else:
        parts = list(transcript)
    if not any(part.words for part in parts):
        place = transcript if isinstance(transcript, Path) else f"the transcript of {audio}"
        raise InputError(f"{place}: holds no words; leave it out to have the audio transcribed")
    return _passage(audio, audio.stem, parts)


def _read_parts(audio: Path, name: str, transcript: Path, reading: Reading) -> list[Utterance]:
    parts = reading.transcript(transcript)
    # Where only the file's own name names them, the recording's is better.
    unnamed = transcript.suffix.lower() not in (".ctm", ".stm", ".jsonl")
    if unnamed and all(part.recording == transcript.stem for part in parts):
        return number_ids(parts, name)
    if own := pairing.by_name(parts).get(audio.stem.lower()):
        return own
    if len(names := {recording_name(p) for p in parts if p.audio or p.recording}) > 1:
        raise InputError(f"{transcript}: is about {some(sorted(names))}, and not {audio.stem}")
    return parts


def _passage(audio: Path, name: str, parts: Sequence[Utterance]) -> Passage:
    language = next((part.language for part in parts if part.language), None)
    whole = Utterance(name, audio=str(audio), language=language)
    return Passage(whole, tuple(parts)) if parts else Passage(replace(whole, words=()))


def _folder(folder: Path, transcripts: Path | None, reading: Reading) -> Inputs:
    """Recordings, with their transcripts beside them, in a second folder or in one file."""
    paths = folders.files_in(folder)
    names = folders.recordings(paths)
    if transcripts and not transcripts.is_dir():
        return Inputs(_from_one_file(folder, names, transcripts, reading))
    root, paths = (transcripts, folders.files_in(transcripts)) if transcripts else (folder, paths)
    listings = [] if transcripts else folders.listings(paths)
    listed = _listed([root / path for path in listings], reading)
    candidates = folders.transcripts_of([*names], paths)
    inputs = Inputs(files=[root / path for path in itertools.chain(*candidates.values())])
    used = set(listings)
    for path, name in names.items():
        audio = folder / path
        if own := listed.pop(os.path.abspath(audio), None):
            inputs.passages += _named(own, name)
        elif path in candidates:
            used.add(transcript := candidates[path][0])
            try:
                parts = _read_parts(audio, name, root / transcript, reading)
                inputs.passages.append(_passage(audio, name, parts))
            except InputError as error:
                inputs.files.append(audio)
                inputs.errors.append(error)
        else:
            inputs.passages.append(Passage(Utterance(name, audio=str(audio))))
    # A listed recording that is elsewhere is scored too, and a missing one is reported.
    for audio_name, own in listed.items():
        inputs.passages += _named(own, relative_path(audio_name, folder))
    if names and (unused := [str(p) for p in paths if p not in used and folders.may_hold_words(p)]):
        log.warning("%s: not used as any recording's transcript: %s", root, some(unused))
    if not used and (above := folders.listings_above(folder)):
        log.warning("%s: not used; give it or its folder in place of %s", above[0], folder)
    return inputs


def _named(utterances: Sequence[Utterance], name: str) -> list[Passage]:
    """A listed recording's utterances, under its name if they have no ids of their own."""
    has_ids = all(each.id for each in utterances)
    return [*map(Passage, utterances if has_ids else number_ids(utterances, name))]


def _listed(listings: Sequence[Path], reading: Reading) -> dict[str, list[Utterance]]:
    """The transcribed utterances of a folder's listings, by audio. Ids that clash are dropped."""
    found: list[Utterance] = []
    taken: set[str | None] = set()  # by an earlier listing
    for path in listings:
        if path.name.lower().endswith(".trans.txt"):
            own = librispeech.read_chapter(path, reading.options.encoding)
            reading.note(path, "LibriSpeech listing", "utterance", own)
        else:
            own = reading.corpus(path)
        if not any(each.audio for each in own):
            log.warning("%s: not used, since it has no column such as file_name", path)
        own = [u for u in own if u.audio and u.words is not None and u.audio not in taken]
        found += own
        taken.update(each.audio for each in own)
    ids, listed = Counter(each.id for each in found), dict[str, list[Utterance]]()
    for each in found:
        unique = each if ids[each.id] == 1 else replace(each, id="")
        listed.setdefault(os.path.abspath(each.audio or ""), []).append(unique)
    return listed


def _from_one_file(
    folder: Path, names: dict[Path, str], transcripts: Path, reading: Reading
) -> list[Passage]:
    lines = reading.transcript(transcripts, is_keyed=True)
    found = pairing.by_recording(folder, names, lines, transcripts)
    lacking = [name for path, name in names.items() if path not in found]
    if names and len(lacking) == len(names):
        raise InputError(f"{transcripts}: has no words for any of {some(lacking)}")
    if lacking:
        log.warning("%s: no words for %s", transcripts, some(lacking))
    return [_passage(folder / path, name, found.get(path, ())) for path, name in names.items()]
