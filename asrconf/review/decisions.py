"""What a person decided in the review page, which no command overrules.

An export keeps each line's words as they were scored in `extras.review`, with the indexes of those
that were checked and the gaps that were filled or left out. Comparing those words with the line's
present ones tells what was decided, even after `flag` or `fix` has been over the export.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.subtitles.refitting import TAG
from asrconf.transcript import Correction, Gap, Span, Utterance, Word, recording_key, with_words


@dataclass
class Decisions:
    """The indexes of a line's checked words, and of the words before which nothing is missing."""

    words: set[int] = field(default_factory=set)
    places: set[int] = field(default_factory=set)
    deletions: dict[int, set[str]] = field(default_factory=dict)  # by the index of the next word
    spans: list[Span] = field(default_factory=list)  # when those gaps and changed words were heard


def uphold(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """Take away every doubt that a person has settled. It goes through the utterances twice."""
    # A gap between two lines may be found again in the other one.
    spans: dict[tuple[str, str | None], list[Span]] = {}
    for each in filter(is_reviewed, utterances):
        spans.setdefault((recording_key(each), each.channel), []).extend(decisions_in(each).spans)
    for each in utterances:
        settled = spans.get((recording_key(each), each.channel), [])
        yield _upheld(each, settled) if is_reviewed(each) else each


def is_reviewed(utterance: Utterance) -> bool:
    return "review" in utterance.extras


def decisions_in(utterance: Utterance) -> Decisions:
    review = _review(utterance)
    scored, checked = review.objects("words", "word"), set(review.get("checked", list) or ())
    gaps = {int(gap.number("before") or 0): gap for gap in review.objects("gaps", "gap")}
    by_fix = {c.before + offset for c in utterance.changes for offset in range(c.length)}
    found = Decisions(spans=_spans(gaps.values()))
    for is_same, old, new in compare(utterance, [word.text for word in utterance.words or ()]):
        if is_same:
            found.words |= {now for was, now in zip(old, new, strict=True) if was in checked}
            found.places |= {
                new.start + was - old.start for was in gaps if old.start <= was <= old.stop
            }
            continue
        # A word that was typed beside a checked one has no scored word of its own. And of two
        # equal words, the comparison may take the wrong one for deleted.
        near = old if old and new else range(old.start - 1, old.stop + 1)
        is_in_gap = any(old.start <= was <= old.stop for was in gaps)
        # Exports of earlier releases do not list their gaps.
        is_in_gap |= not old and review.get("gaps", list) is None
        if is_in_gap or checked.intersection(near):
            found.words |= set(new) - by_fix
            replaced = scored[old.start : old.stop]
            found.spans += _spans(replaced)
            if not new:
                found.deletions[new.start] = {_key(word.text("text") or "") for word in replaced}
    return found


def compare(utterance: Utterance, words: Sequence[str]) -> Iterator[tuple[bool, range, range]]:
    """Cut a reviewed line's words into stretches that are as they were scored, and others.

    Each comes with its indexes among the scored words, and among the present ones.
    """
    scored = [_key(word.text("text") or "") for word in _review(utterance).objects("words", "word")]
    steps = Levenshtein.opcodes(scored, [*map(_key, words)])
    for is_same, group in itertools.groupby(steps, key=lambda step: step.tag == "equal"):
        run = list(group)
        old = range(run[0].src_start, run[-1].src_end)
        yield is_same, old, range(run[0].dest_start, run[-1].dest_end)


def _upheld(utterance: Utterance, settled: Sequence[Span]) -> Utterance:
    decided, words = decisions_in(utterance), list(utterance.words or ())

    def is_missing(gap: Gap | Correction) -> bool:
        inside = (min(gap.end, end) - max(gap.start, start) for start, end in settled)
        is_settled = 2 * sum(seconds for seconds in inside if seconds > 0) > gap.end - gap.start
        heard = {*map(_key, text.split(gap.heard if isinstance(gap, Gap) else gap.text))}
        is_deleted = heard and heard <= decided.deletions.get(gap.before, set())
        return not (is_settled or is_deleted or gap.before in decided.places)

    def is_open(each: Correction) -> bool:
        # A correction may move the punctuation of the words beside it, so those count too.
        edges = range(each.before, each.before + each.length + 1)
        is_near = decided.words.intersection([each.before - 1, *edges])
        is_across = decided.places.union(decided.deletions).intersection(edges)
        return not (is_near or is_across) and (each.length > 0 or is_missing(each))

    gaps = tuple(filter(is_missing, utterance.gaps))
    errors = sum(gap.probability or 0.0 for gap in utterance.gaps if gap not in gaps)
    for index in decided.words:
        errors += 1 - (1.0 if (known := words[index].confidence) is None else known)
        words[index] = _as_checked(words[index])
    expected = utterance.expected_errors
    return replace(
        with_words(utterance, words) if decided.words else utterance,
        gaps=gaps,
        corrections=tuple(filter(is_open, utterance.corrections)),
        expected_errors=expected and round(max(expected - errors, 0.0), 3),
    )


def _as_checked(word: Word) -> Word:
    return replace(word, confidence=1.0, flagged=False, invented=None)


def _review(utterance: Utterance) -> Fields:
    return Fields(utterance.extras, utterance.id).object("review")


def _spans(items: Iterable[Fields]) -> list[Span]:
    times = (each.times() for each in items)
    return [(start, end) for start, end in times if start is not None and end is not None]


def _key(word: str) -> str:
    return text.bare(re.sub(TAG, "", word)).lower()
