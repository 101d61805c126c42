"""Judging subtitles that condense the speech, so that what they leave out is no error."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from asrconf import text
from asrconf.calibration import meaning
from asrconf.calibration.edits import missing_tokens
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.wer import wrong_tokens
from asrconf.pipeline.fix_rule import Omissions
from asrconf.timing import speech
from asrconf.timing.syncing import sync
from asrconf.transcript import Gap, Utterance, with_words

# A subtitler shortens cues throughout, while an engine drops words here and there.
FEWEST_CUES, SHARE_OF_CUES = 3, 0.2
# Between two clauses, a longer omission is a clause of its own, and so turns nothing round.
MOST_TURNING_WORDS = 3


def judge(utterances: Iterable[Utterance], conventions: Conventions) -> Iterator[Utterance]:
    """In each recording's condensed cues, turn the gaps that keep the meaning into omissions."""
    for lines in speech.by_recording(utterances):
        if conventions.verbatim or not _is_condensed(lines):
            yield from lines
            continue
        agreed = (w for line in lines for w in line.words or () if speech.is_agreed(w))
        usual = statistics.median([word.confidence or 0.0 for word in agreed] or [0.0])
        yield from (_judged(line, usual) for line in lines)


def as_verbatim(utterance: Utterance) -> Utterance:
    """An utterance whose omissions are gaps again, as they are in data to train on."""
    if not utterance.omissions:
        return utterance
    gaps = sorted([*utterance.gaps, *utterance.omissions], key=lambda gap: gap.before)
    errors = (utterance.expected_errors or 0.0) + missing_tokens(utterance, utterance.omissions)
    return replace(utterance, gaps=tuple(gaps), omissions=(), expected_errors=errors)


def _is_condensed(lines: Sequence[Utterance]) -> bool:
    cues = [line for line in lines if "cue" in line.extras and speech.spoken_words(line)]
    omissions, shortened = Omissions(), sum(bool(cue.gaps) for cue in cues)
    for cue in cues:
        omissions.add(cue)
    if not omissions.is_condensed or shortened < max(FEWEST_CUES, SHARE_OF_CUES * len(cues)):
        return False
    # The subtitles of another recording leave out everything.
    return bool(sync(cues).stretches)


def _judged(cue: Utterance, usual: float) -> Utterance:
    """`usual` is the confidence of the recording's words that were heard as they are written."""
    gaps = tuple(gap for gap in cue.gaps if _changes_meaning(cue, gap))
    omissions = tuple(gap for gap in cue.gaps if gap not in gaps)
    # Speech that is left out drags down the words beside it, even those that the scorer wrote too.
    beside = {gap.before - side for gap in omissions for side in (0, 1)}
    words = [
        replace(word, confidence=max(word.confidence, usual))
        if index in beside and word.confidence is not None and speech.is_agreed(word)
        else word
        for index, word in enumerate(cue.words or ())
    ]
    cue = replace(with_words(cue, words), gaps=gaps, omissions=omissions)
    return replace(cue, expected_errors=round(wrong_tokens(cue) + missing_tokens(cue, gaps), 3))


def _changes_meaning(cue: Utterance, gap: Gap) -> bool:
    """Whether a gap takes a negation out of a sentence, or a part out of a figure."""
    language, heard = cue.language or "en", text.split(gap.heard)
    words = text.speech([word.text for word in cue.words or ()])
    before, after = words[: gap.before][-1:], words[gap.before :][:1]
    if meaning.severity(heard, language) == meaning.NEGATION:
        is_in_clause = before and after and not text.peel((cue.words or ())[gap.before - 1].text)[2]
        return bool(is_in_clause) or len(heard) <= MOST_TURNING_WORDS
    return any(
        all(word and meaning.severity([word], language) == meaning.NUMBER for word in pair)
        for pair in (*zip(before, heard, strict=False), *zip(after, heard[::-1], strict=False))
    )
