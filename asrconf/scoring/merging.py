"""Merging the segments' scores and times back onto the user's words."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from asrconf.scoring.hallucinations import is_loop
from asrconf.text import figures
from asrconf.transcript import ENGINE_CONFIDENCE, LOOP, NO_SPEECH, UNHEARD, Span, Utterance, Word


def timed(speech: Sequence[str], measured: Sequence[Word | None], span: Span) -> list[Word]:
    """Some words in the order of speaking, each with its times and its scores, if it has any."""
    silent = Word("", scores={NO_SPEECH: 1.0}, invented=UNHEARD)
    pairs = zip(speech, measured, strict=True)
    words = [word or (silent if spoken else Word("")) for spoken, word in pairs]
    _mark_loops(words, speech)
    return [
        replace(word, start=round(start, 3), end=round(end, 3))
        for word, (start, end) in zip(words, _times(words, span), strict=True)
    ]


def merge(utterance: Utterance, ours: Sequence[Word], span: Span) -> Utterance:
    """The user's spelling, times and confidence, with the scores of our `timed` words."""
    given, words = utterance.words or (), []
    # A figure that an engine split is scored whole, in its first part.
    heads = figures.heads([word.text for word in given], utterance.language or "en")
    for index, word in enumerate(given):
        our = ours[index]
        if index in heads:
            our = replace(ours[heads[index]], start=our.start, end=our.end, alternatives=())
        # In a file that we flagged before, `confidence` is ours and not the engine's.
        own = word.confidence if utterance.calibrated is None else None
        engine = word.scores.get(ENGINE_CONFIDENCE, own)
        scores = {**our.scores, **({} if engine is None else {ENGINE_CONFIDENCE: engine})}
        times = our if word.start is None or word.end is None else word
        if (times.start, times.end) != (our.start, our.end):
            our = replace(our, aligned=(our.start or 0.0, our.end or 0.0))
        words.append(replace(our, text=word.text, start=times.start, end=times.end, scores=scores))
    start, end = span
    unrated = replace(utterance, confidence=None, calibrated=None, expected_errors=None)
    return replace(unrated, words=tuple(words), start=start, end=end, omissions=())


def _mark_loops(words: list[Word], speech: Sequence[str]) -> None:
    spoken = [index for index, word in enumerate(speech) if word]
    spelled = [speech[index] for index in spoken]
    for invented, group in itertools.groupby(
        range(len(spoken)), lambda i: words[spoken[i]].invented
    ):
        if invented and len(run := list(group)) > 1 and is_loop(spelled, run):
            for place in run:
                words[spoken[place]] = replace(words[spoken[place]], invented=LOOP)


def _times(words: Sequence[Word], span: Span) -> list[Span]:
    """Times that never run backwards. Words with none share the gap that they stand in."""
    times: list[Span] = []
    for timed, group in itertools.groupby(words, lambda word: word.start is not None):
        run = list(group)
        now = times[-1][1] if times else span[0]
        if timed:
            for word in run:
                start = max(word.start or 0.0, now)
                now = max(word.end or 0.0, start)
                times.append((start, now))
            continue
        after = len(times) + len(run)
        until = max(now, span[1] if after == len(words) else words[after].start or 0.0)
        # What is not spoken takes no time, and an opening label waits for its first word.
        spoken = list(itertools.accumulate((bool(word.scores) for word in run), initial=0))
        if not times and not spoken[-1] and after < len(words):
            now = until
        step = (until - now) / max(spoken[-1], 1)
        times += itertools.pairwise(now + step * count for count in spoken)
    return times
