"""How a word differs from what the scorer decoded in its place.

Together these let a right but unusual name pass, since the scorer writes something unsure that
sounds the same. An ordinary word that sounds like the right one fails, since the scorer is sure.
"""

import math
import statistics
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from asrconf.measures.pooling import words_to_rows
from asrconf.models.base import Trace
from asrconf.text.lexicon import zipf_frequency
from asrconf.text.spelling import sound_key

LEAST_DOUBT = 1e-3


def conviction(trace: Trace) -> np.ndarray:
    """Minus the log of the scorer's doubt of its own word; negated where that word differs."""
    values = []
    for match, difference in zip(trace.matches, trace.differences, strict=True):
        places = difference.their_words if difference else match.decoded
        known = [c for i in places if (c := trace.encoded.decoded[i].confidence) is not None]
        sureness = -math.log(max(1 - min(known, default=0.0), LEAST_DOUBT))
        values.append(-sureness if difference else sureness)
    return words_to_rows(trace, values)


def same_letters(trace: Trace) -> np.ndarray:
    """1 where the scorer has the word, else the share of letters that the two stretches share."""
    return _similarity(trace, str)


def same_sound(trace: Trace) -> np.ndarray:
    """The same for rough sounds."""
    return _similarity(trace, sound_key)


def frequency_lead(trace: Trace) -> np.ndarray:
    """The Zipf frequency of a differing stretch less that of the scorer's; 0 where they agree."""

    def frequency(tokens: Sequence[str]) -> float:
        return statistics.fmean(zipf_frequency(token, trace.encoded.language) for token in tokens)

    leads = [
        frequency(each.ours) - frequency(each.theirs) if each and each.theirs else 0.0
        for each in trace.differences
    ]
    return words_to_rows(trace, leads)


def _similarity(trace: Trace, key: Callable[[str], str]) -> np.ndarray:
    def compare(ours: Sequence[str], theirs: Sequence[str]) -> float:
        return Levenshtein.normalized_similarity("".join(map(key, ours)), "".join(map(key, theirs)))

    values = [compare(each.ours, each.theirs) if each else 1.0 for each in trace.differences]
    return words_to_rows(trace, values)
