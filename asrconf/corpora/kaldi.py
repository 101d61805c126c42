"""Kaldi data folders: `wav.scp`, and any of `text`, `segments` and `utt2spk`."""

import logging
import math
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.files import read_lines
from asrconf.formats.fields import find_audio
from asrconf.transcript import Utterance, words_of

log = logging.getLogger(__name__)


def read(root: Path, split: str) -> list[Utterance]:
    """A corpus with one Kaldi folder a split, as speechocean762 has."""
    root = root / "speechocean762" if (root / "speechocean762").is_dir() else root
    return read_folder(root / split)


def read_folder(folder: Path) -> list[Utterance]:
    listing = folder / "wav.scp"
    recordings = read_table(listing)
    texts, speakers, segments = (
        read_table(folder / name) if (folder / name).exists() else {}
        for name in ("text", "utt2spk", "segments")
    )
    names = list(segments or recordings)
    if untranscribed := [name for name in names if texts and name not in texts]:
        log.warning("%s: no line for %s", folder / "text", some(untranscribed))
    # Text with no audio stays in, to be reported by its id like any other bad item.
    names += sorted(texts.keys() - set(names))
    utterances = []
    for name in names:
        recording, start, end = name, None, None
        if name in segments:
            recording, start, end = _segment(folder / "segments", *segments[name])
        audio = find_audio(recordings[recording][1], listing) if recording in recordings else None
        words = words_of(texts[name][1]) if name in texts else None
        speaker = speakers[name][1] if name in speakers else None
        utterances.append(Utterance(name, words, audio, start, end, speaker=speaker))
    return utterances


def refuse_commands(folder: Path) -> None:
    """Say it once and by line, where otherwise every utterance would fail."""
    listing = folder / "wav.scp"
    for name, (number, source) in read_table(listing).items():
        if source.endswith("|"):
            raise InputError(f"{listing}:{number}: {name} is a command; --allow-commands runs it")


def read_table(path: Path) -> dict[str, tuple[int, str]]:
    """Each line's first field, to its line number and the rest of the line."""
    table: dict[str, tuple[int, str]] = {}
    for number, line in read_lines(path):
        if fields := line.split(maxsplit=1):
            if fields[0] in table:
                raise InputError(f"{path}:{number}: the id {fields[0]!r} appears twice")
            table[fields[0]] = number, "".join(fields[1:]).strip()
    return table


def _segment(path: Path, number: int, line: str) -> tuple[str, float, float | None]:
    try:
        recording, first, last = line.split()[:3]
        start, end = float(first), float(last)
        if not math.isfinite(start + end):
            raise ValueError
    except ValueError:
        raise InputError(f"{path}:{number}: expected an id, a recording, start and end") from None
    return recording, start, None if end == -1 else end
