"""Gaps: speech that a transcript lacks."""

import itertools
from collections.abc import Mapping, Sequence

from asrconf import text
from asrconf.models.base import Model
from asrconf.text import disfluencies, lexicon
from asrconf.text.aligning import keys
from asrconf.text.edits import unmatched_runs
from asrconf.transcript import Gap, Word

# Scorers add single words of their own accord.
FEWEST_MISSING = 2
# Whisper skips passages, so a frame-by-frame scorer is believed alone from this many words on.
FEWEST_MISSING_ALONE = 4
# Scorers also hear words in music, but less surely. Frame-by-frame ones are surer of everything.
SURE = {True: 0.85, False: 0.5}
FILLERS = disfluencies.FILLERS | {"a", "oh"}


def find_gaps(
    words: Sequence[str], decoded: Mapping[Model, Sequence[Word]], language: str
) -> list[Gap]:
    """Find where the scorers agree that more is said. `decoded` holds their timed words."""
    spoken = [index for index, word in enumerate(words) if word]
    found = {}
    for model, transcript in decoded.items():
        spelled = [*itertools.compress(transcript, text.speech([word.text for word in transcript]))]
        runs = unmatched_runs([word.text for word in spelled], [words[i] for i in spoken], language)
        found[model] = [(place, [spelled[index] for index in run]) for run, place in runs]
    timer, *others = sorted(found, key=lambda model: not model.frame_synchronous)
    by_place = [dict(found[model]) for model in others]
    results = []
    for place, run in found[timer]:
        # A misheard neighbour moves the place by a word.
        places = (place, place - 1, place + 1)
        near = [next(filter(None, map(other.get, places)), []) for other in by_place]
        if _is_missing(run, near, timer.frame_synchronous, language):
            # A model that writes token by token spells better.
            best = next((other for other in near if 2 * len(other) >= len(run)), run)
            before = spoken[place - 1] + 1 if place else 0
            line = text.join([word.text for word in best])[0]
            results.append(Gap(run[0].start or 0.0, run[-1].end or 0.0, line, before))
    return results


def _is_missing(
    run: Sequence[Word], others: Sequence[Sequence[Word]], frame_synchronous: bool, language: str
) -> bool:
    own, *theirs = (
        [key for key in keys([word.text for word in each], language) if key not in FILLERS]
        for each in (run, *others)
    )
    is_sure = _mean_confidence(run) >= SURE[frame_synchronous]
    real = {key for key in own if lexicon.is_word(key, language)}
    if frame_synchronous and is_sure and len(real) >= FEWEST_MISSING_ALONE:
        return True
    if theirs and own and all(other == own for other in theirs):
        return True
    is_sure |= any(_mean_confidence(other) >= SURE[False] for other in others)
    return is_sure and min(map(len, [own, *theirs])) >= FEWEST_MISSING


def _mean_confidence(run: Sequence[Word]) -> float:
    return sum(1.0 if w.confidence is None else w.confidence for w in run) / max(len(run), 1)
