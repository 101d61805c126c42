"""Telling the doubts that change a transcript's meaning: a negation, a number or a name."""

from collections.abc import Sequence

from asrconf import text
from asrconf.text import lexicon
from asrconf.text.normalising import ABBREVIATIONS, fold
from asrconf.transcript import Utterance

# In the order of showing.
KINDS = NEGATION, NUMBER, NAME = "negation", "number", "name"

NEGATIONS = {
    "en": "no not never none nor neither nothing nobody nowhere cannot without",
    "de": "nein nicht nie niemals nichts niemand kein keine keinen keinem keiner keines ohne",
    "es": "no nunca jamás nada nadie ni ningún ninguno ninguna sin",
    "fr": "non ne pas jamais rien ni aucun aucune sans",
    "ru": "не нет ни никогда ничего никто без",
}
NUMBER_WORDS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion trillion first second third fourth fifth half
    percent""".split()
)
# Words that sound alike and mean the opposite, as "increased" and "decreased" do, differ in these.
OPPOSITE_PREFIXES = [("in", "de"), ("in", "ex"), ("im", "ex"), ("hyper", "hypo"), ("a", "de")] + [
    ("", prefix) for prefix in ("un", "in", "im", "il", "ir", "dis", "non")
]
SHORTEST_STEM = 4
# A word this rare is taken for a name, even with no capital.
NAME_ZIPF = 2.5


def at_stake(utterance: Utterance) -> tuple[list[str | None], list[str | None]]:
    """For each word and each gap, which of `KINDS` an error there would change, if any."""
    words, language = utterance.words or (), utterance.language or "en"
    spoken = text.speech([word.text for word in words])
    has_lower_case = any(word.islower() for word in spoken)
    kinds, previous = [], "."
    for word, bare in zip(words, spoken, strict=True):
        others = [part for other in word.alternatives[:1] for part in other.split()]
        is_inside = not _ends_sentence(previous) and has_lower_case and language != "de"
        is_name = is_inside and bare[:1].isupper() and fold(bare).partition("'")[0] != "i"
        if any(_are_opposites(fold(bare), fold(other)) for other in others):
            kinds.append(NEGATION)
        else:
            kinds.append(_kind([bare, *others], language, is_name) if bare else None)
        previous = word.text if bare else previous
    return kinds, [_kind(text.speech(text.split(gap.heard)), language) for gap in utterance.gaps]


def _kind(words: Sequence[str], language: str, is_name: bool = False) -> str | None:
    parts = [part for word in words for part in fold(word).split("-") if part]
    negations = NEGATIONS.get(language, "").split()
    if any(part in negations or part.endswith("n't") for part in parts):
        return NEGATION
    if any(part in NUMBER_WORDS or any(map(str.isdigit, part)) for part in parts):
        return NUMBER
    is_rare = any(lexicon.zipf_frequency(word, language) < NAME_ZIPF for word in words[:1] if word)
    return NAME if is_name or is_rare else None


def _are_opposites(one: str, other: str) -> bool:
    return any(
        a.startswith(first) and len(stem := a.removeprefix(first)) >= SHORTEST_STEM
        and b == second + stem
        for a, b in ((one, other), (other, one))
        for first, second in OPPOSITE_PREFIXES
    )  # fmt: skip


def _ends_sentence(word: str) -> bool:
    is_abbreviation = fold(text.bare(word)) in ABBREVIATIONS
    return any(mark in word[text.core(word)[1] :] for mark in ".?!:") and not is_abbreviation
