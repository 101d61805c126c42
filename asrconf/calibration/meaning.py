"""Telling the doubts that change a transcript's meaning: a negation, a number or a name."""

from collections.abc import Sequence

from asrconf import text
from asrconf.text import disfluencies, lexicon
from asrconf.text.normalising import fold
from asrconf.text.restyling import ends_sentence, is_i
from asrconf.transcript import Utterance

# In the order of showing.
KINDS = NEGATION, NUMBER, NAME = "negation", "number", "name"

NEGATIONS = {
    "en": " ".join(disfluencies.NEGATIONS),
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
    kinds: list[str | None] = []
    for word, bare, is_name in zip(words, spoken, capitalised(utterance), strict=True):
        others = [part for other in word.alternatives[:1] for part in other.split()]
        if any(are_opposites(fold(bare), fold(other)) for other in others):
            kinds.append(NEGATION)
        else:
            kinds.append(kind_of([bare, *others], language, is_name) if bare else None)
    return kinds, [kind_of(text.speech(text.split(gap.heard)), language) for gap in utterance.gaps]


def capitalised(utterance: Utterance) -> list[bool]:
    """Whether each word has a capital that only a name would have there."""
    words = [word.text for word in utterance.words or ()]
    spoken = text.speech(words)
    # German gives every noun a capital.
    is_telling = any(word.islower() for word in spoken) and utterance.language != "de"
    verdicts, previous = [], "."
    for word, bare in zip(words, spoken, strict=True):
        has_capital = bare[:1].isupper() and not is_i(bare, utterance.language or "en")
        verdicts.append(is_telling and has_capital and not ends_sentence(previous))
        previous = word if bare else previous
    return verdicts


def kind_of(words: Sequence[str], language: str, is_name: bool = False) -> str | None:
    """Which of `KINDS` some words hold, if any."""
    parts = [part for word in words for part in fold(word).split("-") if part]
    negations = NEGATIONS.get(language, "").split()
    if any(part in negations or part.endswith("n't") for part in parts):
        return NEGATION
    if any(part in NUMBER_WORDS or any(map(str.isdigit, part)) for part in parts):
        return NUMBER
    is_rare = any(lexicon.zipf_frequency(word, language) < NAME_ZIPF for word in words[:1] if word)
    return NAME if is_name or is_rare else None


def are_opposites(one: str, other: str) -> bool:
    """Whether two words differ in a prefix that turns the meaning round."""
    return any(
        a.startswith(first) and len(stem := a.removeprefix(first)) >= SHORTEST_STEM
        and b == second + stem
        for a, b in ((one, other), (other, one))
        for first, second in OPPOSITE_PREFIXES
    )  # fmt: skip
