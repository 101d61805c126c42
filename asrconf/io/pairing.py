"""Finding, in a file about many recordings, the words of each utterance."""

import bisect
import itertools
import logging
import math
from collections import defaultdict
from collections.abc import Sequence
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


def replace_words(
    corpus: Sequence[Utterance], lines: Sequence[Utterance], path: Path
) -> list[Utterance]:
    """A corpus with the words of another file, matched by id or else by recording and time."""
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
