"""Kaldi data folders: `wav.scp`, and any of `text`, `segments` and `utt2spk`."""

import logging
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io import files
from asrconf.io.formats.fields import find_audio, own_fields
from asrconf.io.formats.manifests import clips
from asrconf.io.formats.nist.syntax import name as one_field
from asrconf.io.textfile import TextFile
from asrconf.transcript import (
    REJECT_REASON,
    Utterance,
    Word,
    channel_index,
    is_command,
    recording_name,
    words_of,
)

# Only our own folders have the last, which makes them safe to replace.
WRITTEN = ("wav.scp", "text", "segments", "utt2spk", "spk2utt", "utt2confidence", "utt2reason")

log = logging.getLogger(__name__)


def read(root: Path, split: str) -> list[Utterance]:
    """A corpus with one Kaldi folder a split, as speechocean762 has."""
    root = root / "speechocean762" if (root / "speechocean762").is_dir() else root
    return read_folder(root / split)


def read_folder(folder: Path, encoding: str | None = None) -> list[Utterance]:
    listing = folder / "wav.scp"
    recordings = read_table(listing, encoding)
    texts, speakers, segments = (
        read_table(folder / name, encoding) if (folder / name).exists() else {}
        for name in ("text", "utt2spk", "segments")
    )
    names = list(segments or recordings)
    if untranscribed := [name for name in names if texts and name not in texts]:
        log.warning("%s: no line for %s", folder / "text", some(untranscribed))
    # Text with no audio stays in, to be reported by its id like any other bad item.
    names += sorted(texts.keys() - set(names))
    utterances = []
    for name in names:
        recording, start, end, channel = name, None, None, None
        if name in segments:
            recording, start, end, channel = _segment(folder / "segments", *segments[name])
        audio = find_audio(recordings[recording][1], listing) if recording in recordings else None
        words = words_of(texts[name][1]) if name in texts else None
        speaker = speakers[name][1] if name in speakers else None
        found = Utterance(name, words, audio, start, end, speaker=speaker)
        utterances.append(replace(found, recording=recording, channel=channel))
    return utterances


def refuse_commands(folder: Path, encoding: str | None = None) -> None:
    """Refuse a wav.scp of commands in one line, where otherwise every utterance would fail."""
    listing = folder / "wav.scp"
    for name, (number, source) in read_table(listing, encoding).items():
        if is_command(source):
            raise InputError(f"{listing}:{number}: {name} is a command; --allow-commands runs it")


def read_table(path: Path, encoding: str | None = None) -> dict[str, tuple[int, str]]:
    """Each line's first field, to its line number and the rest of the line."""
    table: dict[str, tuple[int, str]] = {}
    for number, line in TextFile(path, encoding).lines(any_size=True):
        if fields := line.split(maxsplit=1):
            if fields[0] in table:
                raise InputError(f"{path}:{number}: the id {fields[0]!r} appears twice")
            table[fields[0]] = number, "".join(fields[1:]).strip()
    return table


def _segment(path: Path, number: int, line: str) -> tuple[str, float, float | None, str | None]:
    """A segment's recording, start, end and channel. Kaldi counts channels from 0."""
    try:
        recording, first, last, *more = line.split()
        start, end = float(first), float(last)
        if not math.isfinite(start + end):
            raise ValueError
    except ValueError:
        raise InputError(f"{path}:{number}: expected an id, a recording, start and end") from None
    if more and more[0] != "-1" and channel_index(more[0]) < 0:
        raise InputError(f"{path}:{number}: expected a channel such as 0, not {more[0]!r:.20}")
    channel = more[0] if more and more[0] != "-1" else None
    if channel and channel.isdecimal():
        channel = str(int(channel[:9]) + 1)
    return recording, start, None if end == -1 else end, channel


def check_replaceable(folder: Path) -> None:
    held = set(os.listdir(folder)) if folder.is_dir() else set()
    if folder.is_file() or (held and held | {"segments", "utt2reason"} != set(WRITTEN)):
        raise InputError(f"{folder}: holds other data; give a new name for the Kaldi folder")


def write_folder(folder: Path, utterances: Iterable[Utterance]) -> None:
    try:
        # Scores are not written, and a corpus's would fill the memory.
        lean = [
            replace(u, words=(Word(" ".join(u.text.split())),)) for u in clips.checked(utterances)
        ]
        tables = _tables(lean)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    files.write_folder(
        folder,
        {name: [f"{k} {v}\n" for k, v in sorted(table.items())] for name, table in tables.items()},
    )


def _tables(utterances: Sequence[Utterance]) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = {name: {} for name in WRITTEN}
    is_cut = any(each.start or each.end is not None or _channel(each) for each in utterances)
    recordings: dict[str, str] = {}
    speakers = defaultdict(list)
    for (name, speaker), each in zip(_ids(utterances), utterances, strict=True):
        audio = each.audio or ""
        if "\n" in audio or "\r" in audio:
            raise InputError(f"the audio of {each.id} has a line break in its name")
        source = audio if is_command(audio) else os.path.abspath(audio)
        if not is_cut:
            tables["wav.scp"][name] = source
        else:
            if source not in recordings:
                wanted = one_field(recording_name(each))
                taken = wanted in tables["wav.scp"]
                recordings[source] = f"{wanted}-{len(recordings)}" if taken else wanted
                tables["wav.scp"][recordings[source]] = source
            start, end = round(each.start or 0.0, 3), round(clips.end_of(each), 3)
            if end <= start:
                raise InputError(f"{each.id} ends at {end:g} s, which is not after its start")
            tables["segments"][name] = f"{recordings[source]} {start:.3f} {end:.3f}{_channel(each)}"
        tables["text"][name], tables["utt2spk"][name] = each.text, speaker
        speakers[speaker].append(name)
        if each.confidence is not None:
            tables["utt2confidence"][name] = str(each.confidence)
        if reason := own_fields(each).get(REJECT_REASON):
            tables["utt2reason"][name] = " ".join(str(reason).split())
    tables["spk2utt"] = {speaker: " ".join(sorted(names)) for speaker, names in speakers.items()}
    if not is_cut:
        del tables["segments"]
    if not tables["utt2reason"]:
        del tables["utt2reason"]
    return tables


def _channel(utterance: Utterance) -> str:
    """A segment's fifth field, where it lies on one of several channels."""
    if (index := channel_index(utterance.channel)) < 0:
        return ""
    if is_command(utterance.audio) or not os.path.isfile(utterance.audio or ""):
        return "" if utterance.end is None else f" {index}"
    return f" {index}" if max(index, 1) < clips.describe(clips.file_of(utterance)).channels else ""


def _ids(utterances: Sequence[Utterance]) -> list[tuple[str, str]]:
    """Each utterance's id and speaker. Kaldi wants the ids to sort as their speakers do."""
    given = [
        (one_field(each.id), one_field(each.speaker or "") or one_field(each.id))
        for each in utterances
    ]
    if doubled := [name for name, total in Counter(name for name, _ in given).items() if total > 1]:
        raise InputError(f"two ids become {doubled[0]}, since Kaldi's hold no spaces")
    # A hyphen sorts before digits and letters, so speaker 1's ids come before speaker 10's.
    prefixed = [(f"{speaker}-{name}", speaker) for name, speaker in given]
    for ids in (given, prefixed):
        speakers = [speaker for _, speaker in sorted(ids)]
        if speakers == sorted(speakers) and len(dict(ids)) == len(ids):
            if ids is prefixed:
                log.warning("ids now start with their speakers, as Kaldi needs: %s", ids[0][0])
            return ids
    raise InputError("the ids cannot be made to sort as their speakers do; rename the speakers")
