"""Scoring a recording that changes language, or whose subtitles hold a translation.

One language's scorer finds where the turns are, taking the others for redacted speech. Each other
stretch is then scored on its own, by a scorer that knows its language.
"""

import itertools
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from asrconf import text
from asrconf.errors import InputError
from asrconf.scoring.scorer import Outcome
from asrconf.text import languages, lexicon
from asrconf.text.restyling import ends_sentence
from asrconf.transcript import LANGUAGES, LINE_BREAK, ScoreName, Seconds, Span, Utterance, Word

Score = Callable[[list[Utterance]], list[Outcome]]

PLACEHOLDER, BLANK = "[redacted]", "-"
# The end of a word is known only roughly.
MARGIN: Seconds = 0.15
SHORTEST: Seconds = 0.3
# Subtitles hold a translation if this share of the cues are in two languages, one after the other.
TRANSLATED_SHARE = 0.6
EDGE_WORDS = 4
# A scorer decodes at least this share of the words of the language that is spoken.
HEARD_SHARE = 0.3


def scorer_for(utterance: Utterance) -> Callable[[Score], Outcome] | None:
    """How to score a transcript in several languages; None if it is in one."""
    words = utterance.words or ()
    speech = text.speech([word.text for word in words])
    lines = _ranges([word.text == LINE_BREAK.text for word in words], speech)
    if halves := _translated(speech, lines):
        return lambda score: _score_original(utterance, halves, score)
    ends = [False, *(ends_sentence(word.text) or word.text[-1:] in "。？！" for word in words[:-1])]
    starts = [word.text == LINE_BREAK.text or end for word, end in zip(words, ends, strict=False)]
    sentences = _ranges(starts, speech)
    if len(sentences) < 2:
        return None
    main = languages.primary_code(utterance.language or "en")
    codes = languages.of_sentences([speech[each.start : each.stop] for each in sentences], main)
    if len(set(codes)) < 2:
        return None
    runs = []
    for code, group in itertools.groupby(zip(codes, sentences, strict=True), lambda pair: pair[0]):
        own = [sentence for _, sentence in group]
        runs.append((range(own[0].start, own[-1].stop), code))
    return lambda score: _score_runs(utterance, runs, score)


def _ranges(starts: Sequence[bool], speech: Sequence[str]) -> list[range]:
    """From the first spoken word to the last, of each stretch between these starts."""
    numbers = [*itertools.accumulate(starts)]
    spoken = (index for index, word in enumerate(speech) if word)
    groups = ([*group] for _, group in itertools.groupby(spoken, numbers.__getitem__))
    return [range(group[0], group[-1] + 1) for group in groups]


def _score_runs(utterance: Utterance, runs: Sequence[tuple[range, str]], score: Score) -> Outcome:
    sizes = Counter[str]()
    for run, code in runs:
        sizes[code] += len(run)
    # The English scorer keeps its place best through speech that it does not know.
    main = "en" if "en" in sizes else sizes.most_common(1)[0][0]
    others = {index for run, code in runs if code != main for index in run}
    (located,) = score([_masked(utterance, others, PLACEHOLDER, main)])
    if isinstance(located, InputError):
        return located
    whole = _unmasked(located[0], utterance, others)
    stretches = [run for run, code in runs if code != "en"]
    if main == "en":
        stretches = [*_joined(stretches, runs)]
    spans = [_span(whole, run, runs, main) for run in stretches]
    parts = [
        replace(_part(utterance, run, runs), start=start, end=end)
        for run, (start, end) in zip(stretches, spans, strict=True)
    ]
    for run, outcome in zip(stretches, score(parts), strict=True):
        if isinstance(outcome, InputError):
            return outcome
        whole = _with_part(whole, outcome[0], run)
    named = [(run.start, run.stop, code) for run, code in runs]
    return [replace(whole, extras={**whole.extras, LANGUAGES: named})]


def _joined(stretches: Sequence[range], runs: Sequence[tuple[range, str]]) -> list[range]:
    """The stretches, joined where no English parts them. Such a one is taken apart in its turn."""
    english = [run.start for run, code in runs if code == "en"]
    groups = itertools.groupby(stretches, lambda run: sum(start < run.start for start in english))
    return [range(own[0].start, own[-1].stop) for own in ([*group] for _, group in groups)]


def _part(utterance: Utterance, stretch: range, runs: Sequence[tuple[range, str]]) -> Utterance:
    code = next(code for run, code in runs if run.start == stretch.start)
    words = (utterance.words or ())[stretch.start : stretch.stop]
    return replace(utterance, words=words, language=code, gaps=(), corrections=(), changes=())


def _span(whole: Utterance, stretch: range, runs: Sequence[tuple[range, str]], main: str) -> Span:
    """The time of a stretch: its own words' if they were located, else that between others'."""
    words, first, last = whole.words or (), whole.start or 0.0, whole.end or 0.0
    located = [index for run, code in runs if code == main for index in (run[0], run[-1])]
    if stretch.start in located:
        start, end = words[stretch[0]].start or first, words[stretch[-1]].end or last
        start, end = start - 2 * MARGIN, end + MARGIN
    else:
        start = max([first, *(words[i].end or 0.0 for i in located if i < stretch.start)][-1:])
        end = next((words[i].start or last for i in located if i >= stretch.stop), last)
        start, end = start - MARGIN, end - MARGIN * (end < last)
    start = max(min(start, last - SHORTEST), first)
    return start, min(max(end, start + SHORTEST), last)


def _with_part(whole: Utterance, part: Utterance, run: range) -> Utterance:
    words = [*(whole.words or ())]
    words[run.start : run.stop] = part.words or ()
    gaps = [gap for gap in whole.gaps if not run.start <= gap.before <= run.stop]
    gaps += [replace(gap, before=gap.before + run.start) for gap in part.gaps]
    corrections = [each for each in whole.corrections if not run.start <= each.before < run.stop]
    corrections += [replace(each, before=each.before + run.start) for each in part.corrections]
    return replace(
        whole,
        words=tuple(words),
        gaps=tuple(sorted(gaps, key=lambda gap: gap.before)),
        corrections=tuple(sorted(corrections, key=lambda each: each.before)),
    )


def _masked(utterance: Utterance, indexes: set[int], mask: str, language: str) -> Utterance:
    words = (
        replace(word, text=mask) if index in indexes and word.text != LINE_BREAK.text else word
        for index, word in enumerate(utterance.words or ())
    )
    return replace(utterance, words=tuple(words), language=language)


def _unmasked(scored: Utterance, given: Utterance, indexes: set[int]) -> Utterance:
    pairs = enumerate(zip(scored.words or (), given.words or (), strict=True))
    words = (Word(old.text, new.start, new.end) if i in indexes else new for i, (new, old) in pairs)
    return replace(scored, words=tuple(words))


def _translated(speech: Sequence[str], lines: Sequence[range]) -> list[tuple[set[int], str]]:
    """The words and the language of the cues' first lines and of their second, if those differ."""
    spoken = [[index for index in line if speech[index]] for line in lines]
    edges = [min(len(line) // 3, EDGE_WORDS) for line in spoken]
    if sum(map(bool, edges)) < 2:
        return []
    heads = [speech[i] for line, size in zip(spoken, edges, strict=True) for i in line[:size]]
    tails = [speech[i] for line, size in zip(spoken, edges, strict=True) for i in line[::-1][:size]]
    first, second = languages.identify(heads), languages.identify(tails)
    if not first or not second or first == second:
        return []
    cuts = [_cut([speech[index] for index in line], first, second) for line in spoken]
    if sum(is_clear for _, is_clear in cuts) < max(TRANSLATED_SHARE * len(lines), 2):
        return []
    pairs = [*zip(spoken, cuts, strict=True)]
    return [
        ({index for line, (cut, _) in pairs for index in line[:cut]}, first),
        ({index for line, (cut, _) in pairs for index in line[cut:]}, second),
    ]


def _cut(words: Sequence[str], first: str, second: str) -> tuple[int, bool]:
    """Where a line changes from one language to another, and whether both parts clearly are so."""
    leads = [lexicon.zipf_frequency(w, first) - lexicon.zipf_frequency(w, second) for w in words]
    totals = [*itertools.accumulate(leads, initial=0.0)]
    # A second line opens with a capital, which settles a name or a figure at the change.
    cut = max(range(len(totals)), key=lambda at: totals[at] + "".join(words[at : at + 1]).istitle())
    least = languages.LEAD_ZIPF
    is_clear = totals[cut] > least * cut and totals[cut] - totals[-1] > least * (len(words) - cut)
    return cut, is_clear


def _score_original(
    utterance: Utterance, halves: Sequence[tuple[set[int], str]], score: Score
) -> Outcome:
    """Score the first line of each cue, or the second if that is the one that is spoken."""
    tried = []
    for (_, language), (translation, _) in zip(halves, reversed(halves), strict=True):
        (outcome,) = score([_masked(utterance, translation, BLANK, language)])
        if not isinstance(outcome, InputError):
            outcome = [_unmasked(outcome[0], utterance, translation)]
        tried.append(outcome)
        if _heard_share(outcome) >= HEARD_SHARE:
            break
    return max(tried, key=_heard_share)


def _heard_share(outcome: Outcome) -> float:
    if isinstance(outcome, InputError):
        return -1.0
    agreed = [
        any(
            v == 1
            for name, v in word.scores.items()
            if ScoreName.parse(name).measure == "agreement"
        )
        for word in outcome[0].words or ()
        if word.scores
    ]
    return statistics.fmean(agreed or [0])
