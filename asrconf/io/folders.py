"""Finding the recordings in a folder, and the transcript that belongs to each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from asrconf.io.recordings import AUDIO_SUFFIXES

# Where a recording has several beside it, the first wins: it is the one that people edit.
TRANSCRIPT_SUFFIXES = (
    *(".txt", ".srt", ".vtt", ".json", ".ctm", ".stm", ".trn", ".tsv", ".csv", ".docx", ".lab"),
    *(".textgrid", ".eaf", ".cha", ".ass", ".ssa", ".ttml", ".dfxp", ".sbv", ".lrc"),
    *(".itt", ".json3", ".srv3", ".scc", ".rtf", ".xlsx"),
)
# What may stand between a recording's name and the suffix: a language, as in `talk.en-US.srt`,
# the suffix of the audio that was transcribed, or LibriTTS's kinds of text.
_TAG = re.compile(
    r"\.(?:[a-z]{2,3}(?:[-_][a-z0-9]{2,8}){0,2}|original|normalized|transcript|forced|"
    + "|".join(suffix[1:] for suffix in AUDIO_SUFFIXES)
    + ")$",
    re.IGNORECASE,
)
_LISTING = re.compile(r"metadata\.(?:csv|tsv|jsonl)|.*\.trans\.txt", re.IGNORECASE)
# Common Voice's listings, which lie beside its `clips`. The first repeats the next three.
_SPLITS = [f"{name}.tsv" for name in "validated train dev test other invalidated".split()]
_NO_TRANSCRIPT = re.compile(
    r"readme|licen[cs]e|copying|notice|.*\.info\.json|~\$|clip_durations", re.IGNORECASE
)


def files_in(folder: Path) -> list[Path]:
    """All files at any depth but the hidden ones, relative to the folder."""
    found = (path for path in folder.rglob("*") if not path.name.startswith("."))
    return sorted(path.relative_to(folder) for path in found if path.is_file())


def recordings(paths: Sequence[Path]) -> dict[Path, str]:
    """The recordings, each with its name: its path, with the suffix only where that must be."""
    found = [path for path in paths if path.suffix.lower() in AUDIO_SUFFIXES]
    stems = Counter(path.with_suffix("") for path in found)
    return {p: (p if stems[p.with_suffix("")] > 1 else p.with_suffix("")).as_posix() for p in found}


def is_listing(path: Path) -> bool:
    """Whether Hugging Face, LJSpeech or LibriSpeech would list recordings in this file."""
    return bool(_LISTING.fullmatch(path.name))


def listings(paths: Sequence[Path]) -> list[Path]:
    """The files that list recordings, Common Voice's among them."""
    corpora = {path.parent.parent for path in paths if path.parent.name == "clips"}
    splits = (path for path in paths if path.name in _SPLITS and path.parent in corpora)
    return [*filter(is_listing, paths), *sorted(splits, key=lambda path: _SPLITS.index(path.name))]


def listings_above(folder: Path) -> list[Path]:
    """The listings beside a folder such as Common Voice's `clips` or LJSpeech's `wavs`."""
    if (folder := folder.absolute()).name not in ("clips", "wavs"):
        return []
    return [path for name in (*_SPLITS, "metadata.csv") if (path := folder.parent / name).is_file()]


def may_hold_words(path: Path) -> bool:
    is_known = path.suffix.lower() in (*TRANSCRIPT_SUFFIXES, ".parquet", ".doc", ".odt")
    return (is_known or is_listing(path)) and not _NO_TRANSCRIPT.match(path.name)


def transcripts_of(audio: Sequence[Path], paths: Sequence[Path]) -> dict[Path, list[Path]]:
    """For each recording that has any, the files of its name, the best first."""
    owners = defaultdict(list)
    for path in audio:
        for name in {str(path), str(path.with_suffix(""))}:
            owners[name, True].append(path)
            owners[name.lower(), False].append(path)
    ranked = defaultdict(list)
    # A folder with no audio, as `txt` beside `wav`, may hold the transcripts of another.
    by_stem, with_audio = defaultdict(list), {path.parent for path in audio}
    for path in audio:
        by_stem[path.stem].append(path)
    for path in paths:
        if path.suffix.lower() in TRANSCRIPT_SUFFIXES and not is_listing(path):
            keys = enumerate(_names(path))
            closeness, key = next((each for each in keys if each[1] in owners), (0, ("", False)))
            for owner in owners.get(key, ()):
                # `talk.wav.txt` is as near to its recording as `talk.txt` is.
                rank = int(closeness > 1), TRANSCRIPT_SUFFIXES.index(path.suffix.lower()), closeness
                ranked[owner].append((rank, path))
            if key not in owners and path.parent not in with_audio and len(by_stem[path.stem]) == 1:
                rank = 2, TRANSCRIPT_SUFFIXES.index(path.suffix.lower()), 0
                ranked[by_stem[path.stem][0]].append((rank, path))
    return {owner: [path for _, path in sorted(found)] for owner, found in ranked.items()}


def _names(transcript: Path) -> Iterator[tuple[str, bool]]:
    """The names that its recording may have, the nearest first, each with whether case counts."""
    name = str(transcript.with_suffix(""))
    for _ in range(3):
        yield name, True
        yield name.lower(), False
        name = _TAG.sub("", name)
