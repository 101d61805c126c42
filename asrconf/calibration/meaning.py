"""Telling what an error would cost, by the kind of word that is in doubt."""

from collections.abc import Sequence

from asrconf import text
from asrconf.text import disfluencies, figures, lexicon
from asrconf.text.negations import is_negation
from asrconf.text.normalising import fold
from asrconf.text.restyling import ends_sentence, is_i
from asrconf.transcript import Gap, Utterance

NEGATION, OPPOSITE, NUMBER, NAME = "negation", "opposite", "number", "name"
CONTENT, FUNCTION = "content word", "function word"
# The severities that change the meaning most, in the order of showing.
COSTLY = (NEGATION, OPPOSITE, NUMBER, NAME)

# Spelled numbers are known for each language. These English words also state an amount.
AMOUNTS = frozenset("half percent".split())
# Words that sound alike and mean the opposite, as "increased" and "decreased" do, differ in these.
OPPOSITE_PREFIXES = [("in", "de"), ("in", "ex"), ("im", "ex"), ("hyper", "hypo"), ("a", "de")] + [
    ("", prefix) for prefix in ("un", "in", "im", "il", "ir", "dis", "non")
]
SHORTEST_STEM = 4
OPPOSITES = frozenset(
    frozenset(pair.split("/"))
    for pair in """up/down higher/lower high/low more/less better/worse before/after left/right
    above/below over/under on/off always/never profit/loss gain/loss positive/negative strong/weak
    stronger/weaker inside/outside first/last good/bad early/late major/minor plus/minus rise/fall
    rose/fell buy/sell yes/no true/false with/without""".split()
)
# A word this common is an article, a pronoun, a preposition or the like.
FUNCTION_ZIPF = 5.5
# A word this rare is taken for a name, even with no capital.
NAME_ZIPF = 2.5


def severities(utterance: Utterance) -> list[str]:
    """What an error in each word would change, given what was heard in its place."""
    words, language = utterance.words or (), utterance.language or "en"
    spoken = text.speech([word.text for word in words])
    found = []
    for word, bare, is_name in zip(words, spoken, capitalised(utterance), strict=True):
        heard = [part for other in word.alternatives[:1] for part in other.split()]
        kind = severity([bare, *heard], language, is_name) if bare else FUNCTION
        is_opposite = any(are_opposites(fold(bare), fold(other)) for other in heard)
        found.append(OPPOSITE if is_opposite and kind != NEGATION else kind)
    return found


def gap_severity(gap: Gap, language: str) -> str:
    return severity([word for word in text.speech(text.split(gap.heard)) if word], language)


def costly(utterance: Utterance) -> tuple[list[str | None], list[str | None]]:
    """The severity of each word and of each gap, where it is one of `COSTLY`."""
    of_gaps = [gap_severity(gap, utterance.language or "en") for gap in utterance.gaps]
    of_words = [kind if kind in COSTLY else None for kind in severities(utterance)]
    return of_words, [kind if kind in COSTLY else None for kind in of_gaps]


def capitalised(utterance: Utterance) -> list[bool]:
    """Whether each word has a capital that only a name would have there."""
    words = [word.text for word in utterance.words or ()]
    spoken = text.speech(words)
    # German gives every noun a capital.
    is_telling = any(word.islower() for word in spoken) and utterance.language != "de"
    verdicts, previous = [], "."
    for word, bare in zip(words, spoken, strict=True):
        has_capital = bare[:1].isupper() and not is_i(bare, utterance.language or "en")
        is_acronym = len(bare) > 2 and bare.isupper()
        verdicts.append(is_telling and has_capital and (is_acronym or not ends_sentence(previous)))
        previous = word if bare else previous
    return verdicts


def severity(words: Sequence[str], language: str, is_name: bool = False) -> str:
    """The most that an error among some words would change. Only the first can be a name."""
    parts = [part for word in words for part in fold(word).split("-") if part]
    if any(is_negation(part, language) for part in parts):
        return NEGATION
    if any(part in AMOUNTS or figures.is_number(part, language) for part in parts):
        return NUMBER
    may_be_name = bool(parts) and not _is_aside(parts[0], language)
    if may_be_name and (is_name or lexicon.zipf_frequency(words[0], language) < NAME_ZIPF):
        return NAME
    return CONTENT if any(_is_content(part, language) for part in parts) else FUNCTION


def _is_content(token: str, language: str) -> bool:
    stem = token.partition("'")[0] if language == "en" else token
    return not _is_aside(token, language) and lexicon.zipf_frequency(stem, language) < FUNCTION_ZIPF


def _is_aside(token: str, language: str) -> bool:
    """Whether a word is a filler or a backchannel."""
    is_backchannel = language == "en" and token in disfluencies.BACKCHANNELS
    return is_backchannel or disfluencies.is_filler(token, language)


def are_opposites(one: str, other: str) -> bool:
    """Whether two words are known opposites, or differ in a prefix that turns the meaning round."""
    return {one, other} in OPPOSITES or any(
        a.startswith(first) and len(stem := a.removeprefix(first)) >= SHORTEST_STEM
        and b == second + stem
        for a, b in ((one, other), (other, one))
        for first, second in OPPOSITE_PREFIXES
    )  # fmt: skip
