"""From an annotation's tiers to utterances. Only some tiers hold what was said."""

import bisect
import logging
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import reconcile, units
from asrconf.transcript import Seconds, Utterance, Word, number_ids, words_of

# What a tier holds, by the last or first word of its name.
_NOT_SPEECH = (
    r"phone?s?|phonemes?|phonetic|ipa|syllables?|mau|kan|kan-mau|mas|tones?|breaks|misc|pos|morph\w*"
    r"|gloss\w*|notes?|comments?|noises?|events?|gestures?|gaze|redaction|translation|ft|flags"
    r"|phonetization|phonalign|metainformation|vowels?|stress|pitch"
)
_SPEECH = (
    r"words?|ort|ort-mau|trn|text|tx|default|transcript(?:ion)?|orthograph\w+|speech"
    r"|utterances?|sentences?|phrases?|labels?|tokens?|tokenization|tokensalign|ipus?"
)
# What aligners write for a pause.
_SILENCE = re.compile(r"sil|sp|<sil>|<eps>|<p:?>|\{sl\}|[#_+]", re.IGNORECASE)

_ACTIVITY = {"speech", "pause", "silence", "silent", "sounding", "noise", "non-speech"}
LONGEST_PHONE: Seconds = 0.11  # as a tier's median, which for words is twice as long

log = logging.getLogger(__name__)

Interval = tuple[Seconds | None, Seconds | None, str]


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: list[Interval]
    participant: str | None = None


def is_speech(tier: Tier) -> bool:
    """Whether a tier holds words, by its name or else by its labels."""
    if _split(tier.name, _NOT_SPEECH) is not None:
        return False
    labelled = [(a or 0, b or 0, label.strip()) for a, b, label in tier.intervals if label.strip()]
    if _split(tier.name, _SPEECH) is not None or len(labelled) < 2:
        return True
    are_short = all(len(label) < 6 for _, _, label in labelled)
    length = statistics.median(end - start for start, end, _ in labelled)
    are_phones = are_short and 0 < length < LONGEST_PHONE
    return not are_phones and not {label for _, _, label in labelled} <= _ACTIVITY


def utterances(tiers: Sequence[Tier], path: Path) -> list[Utterance]:
    """The speech of all speakers, in order of time."""
    speakers: dict[str | None, list[list[Interval]]] = {}
    spans: list[set[tuple[Seconds | None, Seconds | None]]] = []
    for tier in filter(is_speech, tiers):
        said = [i for i in tier.intervals if i[2].strip() and not _SILENCE.fullmatch(i[2].strip())]
        own = {interval[:2] for interval in said}
        rest = _split(tier.name, _SPEECH)
        speaker = tier.participant or (tier.name if rest is None else rest) or None
        if speaker not in speakers and len(own) > 1 and own in spans:
            log.warning("%s: the tier %r has another's times, and is left out", path, tier.name)
        elif said:
            speakers.setdefault(speaker, []).append(said)
            spans.append(own)
    if not speakers and any(label.strip() for tier in tiers for _, _, label in tier.intervals):
        names = some([repr(tier.name) for tier in tiers])
        raise InputError(f"{path}: has no tier of words, but only {names}")
    found = [each for speaker, own in speakers.items() for each in _speech(speaker, own, path)]
    if all(each.start is not None for each in found):
        found.sort(key=lambda each: each.start or 0.0)
    return number_ids(found, path.stem)


def _split(name: str, kinds: str) -> str | None:
    """The speaker in a name such as "Ann - words" or "tx@Ann", if the tier is of these kinds."""
    pattern = rf"(?:(.*?)[\s_:-]+)??(?:{kinds})|(?:{kinds})[\s_:@-]+(.*)"
    match = re.fullmatch(pattern, name.strip()[:200], re.IGNORECASE)
    return (match[1] or match[2] or "") if match else None


def _speech(speaker: str | None, tiers: list[list[Interval]], path: Path) -> list[Utterance]:
    """One speaker's utterances, from a tier of phrases, a tier of words, or both."""
    by_word = [tier for tier in tiers if sum(" " in i[2].strip() for i in tier) <= len(tier) // 10]
    by_phrase = [tier for tier in tiers if tier not in by_word]
    if not by_phrase and len(by_word) > 1:
        by_phrase = [by_word.pop(0)]
    if len(by_word) > 1 or len(by_phrase) > 1:
        log.warning("%s: %s has several tiers of text; using the first", path, speaker or "it")
    timed = [
        word for start, end, label in (by_word or [[]])[0] for word in units(label, start, end)
    ]
    if not by_phrase:
        runs = turns(Entry(word, speaker) for word in timed)
        return [replace(run, speaker=speaker) for run in runs]
    starts = [_middle(word) for word in timed]
    found = []
    for start, end, label in by_phrase[0]:
        own = timed[bisect.bisect_left(starts, start or 0.0) : bisect.bisect_left(starts, end or 0)]
        words = reconcile(label, own) if own else words_of(label)
        found.append(Utterance("", words, start=start, end=end, speaker=speaker))
    return found


def _middle(word: Word) -> Seconds:
    return ((word.start or 0.0) + (word.end or 0.0)) / 2
