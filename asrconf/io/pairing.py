"""Finding, in a file about many recordings, the words of each utterance."""

import bisect
import itertools
import logging
import math
import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io.formats.timing import timed
from asrconf.transcript import Utterance, Word, recording_name, shift

log = logging.getLogger(__name__)


def by_name(utterances: Sequence[Utterance]) -> dict[str, list[Utterance]]:
    """Index utterances by recording and by id, in lower case as NIST's names ignore case."""
    named = defaultdict(list)
    for each in utterances:
        for name in dict.fromkeys([recording_name(each).lower(), each.id.lower()]):
            named[name].append(each)
    return named


def by_recording(
    folder: Path, names: Mapping[Path, str], lines: Sequence[Utterance], path: Path
) -> dict[Path, list[Utterance]]:
    """The lines of each recording in a folder: those that give its path, or else its stem."""
    owners: dict[str, Path] = {}
    for audio, name in names.items():
        owners[os.path.abspath(folder / audio)] = audio
        if len(audio.parts) > 1:
            owners[name] = audio
    found: dict[Path, list[Utterance]] = defaultdict(list)
    others: list[Utterance] = []
    for line in lines:
        keys = (os.path.abspath(line.audio or ""), line.recording, line.id)
        owner = next((owners[key] for key in keys if key in owners), None)
        (found[owner] if owner else others).append(line)
    named = by_name(others)
    by_stem = [audio for audio in names if audio.stem.lower() in named]
    for audio in by_stem:
        found[audio] += named[audio.stem.lower()]
    stems = Counter(stem for _, stem in {(audio.parent, audio.stem) for audio in by_stem})
    if shared := sorted(stem for stem, total in stems.items() if total > 1):
        log.warning(
            "%s: recordings in several folders get the words of %s; to tell them apart, give each "
            "its path in %s as its id",
            *(path, some(shared), folder),
        )
    return dict(found)


def replace_words(
    corpus: Sequence[Utterance], lines: Sequence[Utterance], path: Path
) -> list[Utterance]:
    """A corpus with the words of another file, matched by clip, id, or recording and time."""
    lines = _with_ids_of(corpus, lines)
    named = by_name(lines)
    by_time = into_segments([each for each in corpus if each.id.lower() not in named], lines)
    replaced, lacking = [], []
    for each in corpus:
        words = by_time.get(each.id, [])
        for line in named.get(each.id.lower(), ()):
            # A CTM that names utterances counts from the start of each.
            offset = 0.0 if line.audio else each.start or 0.0
            words += [shift(word, offset) for word in line.words or ()]
        lacking += [] if words else [each.id]
        calibrated = lines[0].calibrated if lines else None
        replaced.append(replace(each, words=tuple(words), calibrated=calibrated, changes=()))
    if len(lacking) == len(corpus):
        raise InputError(f"{path}: has no words for any of {some(lacking)}")
    if lacking:
        log.warning("%s: no words for %s", path, some(lacking))
    return replaced


def _with_ids_of(corpus: Sequence[Utterance], lines: Sequence[Utterance]) -> list[Utterance]:
    """Give a line the id of the utterance that has the same clip.

    A manifest with no ids has its clips numbered, and two manifests may number them differently.
    """
    ids = {clip: corpus[index].id for clip, index in _unique_clips(corpus).items()}
    renamed = list(lines)
    for clip, index in _unique_clips(lines).items():
        if clip in ids:
            renamed[index] = replace(lines[index], id=ids[clip])
    return renamed


def _unique_clips(utterances: Sequence[Utterance]) -> dict[tuple[str, float, float], int]:
    """Each audio file, start and end that only one utterance has, with that one's index."""
    indexes = defaultdict(list)
    for index, each in enumerate(utterances):
        if each.audio:
            span = round(each.start or 0.0, 2), round(each.end or 0.0, 2)
            indexes[os.path.abspath(each.audio), *span].append(index)
    return {clip: found[0] for clip, found in indexes.items() if len(found) == 1}


def into_segments(
    segments: Sequence[Utterance], lines: Sequence[Utterance]
) -> dict[str, list[Word]]:
    """Give each timed word to the first segment that ends after its middle, as sclite does."""
    sources: dict[str, list[Utterance]] = defaultdict(list)
    for segment in sorted(segments, key=lambda each: each.start or 0.0):
        sources[recording_name(segment).lower()].append(segment)
    shared: dict[str, list[Word]] = {}
    for line in lines:
        near = sources.get(recording_name(line).lower(), [])
        near = [each for each in near if _channel(each) == _channel(line)] or near
        if near and line.start is not None:
            ends = [*itertools.accumulate((each.end or math.inf for each in near[:-1]), max)]
            for each in near:
                shared.setdefault(each.id, [])
            for word, start, end in timed(line):
                shared[near[bisect.bisect_right(ends, (start + end) / 2)].id].append(word)
    return shared


def _channel(utterance: Utterance) -> str:
    return (utterance.channel or "1").lower().replace("a", "1").replace("b", "2")
