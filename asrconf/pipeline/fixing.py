"""Making the corrections that are very likely right, and undoing them."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from asrconf import text
from asrconf.calibration.edits import missing_tokens, overlap
from asrconf.calibration.wer import wrong_tokens
from asrconf.errors import InputError
from asrconf.pipeline.fix_rule import Omissions, safe_corrections
from asrconf.scoring.redaction import conceal
from asrconf.text.rewriting import Style, insert_words, replace_words
from asrconf.transcript import (
    CORRECTED,
    Change,
    Correction,
    Gap,
    Utterance,
    Word,
    recording_key,
    with_words,
)

# Chosen on dev data: below it, too many corrections spoil words that were right.
LEAST_PROBABILITY = 0.7
NO_CORRECTIONS = "judge no corrections; the Parakeets of --preset default or best do"

log = logging.getLogger(__name__)

Placed = TypeVar("Placed", Gap, Correction, Change)
# Gives the corrections that may be made.
Rule = Callable[[Utterance], Iterable[Correction]]


@dataclass(frozen=True)
class _Entry:
    word: Word
    origin: int | None = None  # its index before the changes, if none touched it


def fix_all(
    utterances: Iterable[Utterance], least: float = LEAST_PROBABILITY, rule: Rule = safe_corrections
) -> Iterator[Utterance]:
    """Make the corrections of at least this probability. It goes through the utterances twice."""
    styles: dict[str, Style] = {}
    omissions: dict[str, Omissions] = {}
    for each in utterances:
        style = styles.setdefault(recording_key(each), Style(each.language or "en"))
        style.learn([word.text for word in each.words or ()])
        omissions.setdefault(recording_key(each), Omissions()).add(each)
    # A file that an earlier release scored may still spell out what a placeholder hides.
    for each in map(conceal, utterances):
        chosen = [] if omissions[recording_key(each)].is_condensed else choose(each, least, rule)
        yield _apply(each, chosen, styles[recording_key(each)]) if chosen else each


def check_judged(utterances: Iterable[Utterance], origin: object) -> None:
    """Refuse results whose calibrator did not judge corrections."""
    if any(one.probability for each in utterances for one in each.corrections):
        return
    if any("review" in each.extras for each in utterances):
        log.warning("%s: proposes no corrections; to look for more, run fix on the audio", origin)
    elif all(each.expected_errors is None for each in utterances):
        raise InputError(f"{origin}: its scorers or its calibrator {NO_CORRECTIONS}")


def undo(utterance: Utterance) -> Utterance:
    """An utterance with the words that it had before `fix`."""
    if not utterance.changes:
        return utterance
    entries = [_Entry(word, index) for index, word in enumerate(utterance.words or ())]
    for change in reversed(utterance.changes):
        entries[change.before : change.before + change.length] = map(_Entry, change.was)
    return replace(_rebuilt(utterance, entries), changes=(), expected_errors=None)


def choose(utterance: Utterance, least: float, rule: Rule = safe_corrections) -> list[Correction]:
    """The likeliest safe corrections that do not contradict one another, in the words' order."""
    chosen: list[Correction] = []
    likely = [each for each in rule(utterance) if (each.probability or 0.0) >= least]
    for each in sorted(likely, key=lambda each: -(each.probability or 0.0)):
        if not any(_conflict(each, other) for other in chosen):
            chosen.append(each)
    return sorted(chosen, key=lambda each: (each.before, each.length))


def _conflict(one: Correction, other: Correction) -> bool:
    """Whether two corrections change the same words, or write down the same speech."""
    if not one.length and not other.length and one.before == other.before:
        return True
    shares_words = (
        one.before < other.before + other.length and other.before < one.before + one.length
    )
    return shares_words or bool(one.text and other.text and overlap(one, other))


def _apply(utterance: Utterance, chosen: Sequence[Correction], style: Style) -> Utterance:
    words = utterance.words or ()
    entries = [_Entry(word, index) for index, word in enumerate(words)]
    for correction in reversed(chosen):
        _rewrite(entries, correction, style)
    fixed = _rebuilt(utterance, entries, chosen)
    changes = sorted([*fixed.changes, *_changes(words, entries, chosen)], key=lambda c: c.before)
    if (errors := utterance.expected_errors) is not None:
        before, after = (wrong_tokens(u) + missing_tokens(u, u.gaps) for u in (utterance, fixed))
        errors = round(max(errors + after - before, wrong_tokens(fixed)), 3)
    return replace(fixed, changes=tuple(changes), expected_errors=errors)


def _rewrite(entries: list[_Entry], correction: Correction, style: Style) -> None:
    """Make one correction in place. Those to its right are made already."""
    start, end = correction.before, correction.before + correction.length
    previous, following = (
        entries[index].word
        if 0 <= index < len(entries) and entries[index].word.scores
        else Word("")
        for index in (start - 1, end)
    )
    old, new = [entry.word for entry in entries[start:end]], text.split(correction.text)
    if old:
        first, last = old[0].start or 0.0, old[-1].end or 0.0
        result = replace_words(previous.text, _texts(old), following.text, new, style)
    else:
        first = max(correction.start, previous.end or 0.0)
        last = max(first, min(correction.end, following.start or correction.end))
        goes_on = correction.start - (previous.end or 0.0) < (following.start or 0.0) - last
        result = insert_words(previous.text, following.text, new, style, goes_on)
    if result.previous != previous.text:
        entries[start - 1] = _Entry(replace(previous, text=result.previous))
    if result.following != following.text:
        entries[end] = _Entry(replace(following, text=result.following))
    probability, step = correction.probability or 0.0, (last - first) / max(len(new), 1)
    times = [(first + n * step, first + (n + 1) * step) for n in range(len(new))]
    if len(old) == len(new):
        times = [(word.start or 0.0, word.end or 0.0) for word in old]
    entries[start:end] = (
        _Entry(Word(word, *span, probability, scores={CORRECTED: probability}))
        for word, span in zip(result.words, times, strict=True)
    )


def _changes(
    words: Sequence[Word], entries: Sequence[_Entry], chosen: Sequence[Correction]
) -> Iterator[Change]:
    """A change for each stretch between the words that stayed as they were."""
    kept = [
        (place, entry.origin) for place, entry in enumerate(entries) if entry.origin is not None
    ]
    ends = [(-1, -1), *kept, (len(entries), len(words))]
    for (place, origin), (next_place, next_origin) in itertools.pairwise(ends):
        own = [each for each in chosen if origin < each.before <= next_origin - each.length]
        if own:
            was = tuple(words[origin + 1 : next_origin])
            probability = min(each.probability or 0.0 for each in own)
            yield Change(place + 1, next_place - place - 1, was, probability)


def _rebuilt(
    utterance: Utterance, entries: Sequence[_Entry], made: Sequence[Correction] = ()
) -> Utterance:
    """An utterance with new words, and those of its gaps and the like that still have a place."""
    places = {
        entry.origin: place for place, entry in enumerate(entries) if entry.origin is not None
    }
    places |= {-1: -1, len(utterance.words or ()): len(entries)}

    def moved(items: Iterable[Placed]) -> tuple[Placed, ...]:
        found = []
        for item in items:
            length = 0 if isinstance(item, Gap) else item.length
            own = range(item.before, item.before + length)
            if length and all(index in places for index in own):
                if places[own[-1]] - places[own[0]] == length - 1:
                    found.append(replace(item, before=places[item.before]))
            elif not length and item.before in places:
                found.append(replace(item, before=places[item.before]))
            elif not length and item.before - 1 in places:
                found.append(replace(item, before=places[item.before - 1] + 1))
        return tuple(found)

    def is_open(each: Correction) -> bool:
        return not any(_conflict(each, other) for other in made)

    gaps = [g for g in utterance.gaps if is_open(Correction(g.start, g.end, g.heard, g.before, 0))]
    return replace(
        with_words(utterance, [entry.word for entry in entries]),
        gaps=moved(gaps),
        corrections=moved(filter(is_open, utterance.corrections)),
        changes=moved(utterance.changes),
    )


def _texts(words: Iterable[Word]) -> list[str]:
    return [word.text for word in words]
