"""Writing a transcript the way a scorer would have."""

from collections.abc import Sequence

from asrconf import text
from asrconf.matching import Match
from asrconf.normalising import fold, readings


def restyle(words: Sequence[str], heard: Sequence[str], matches: Sequence[Match]) -> list[str]:
    """Give words the capitals and punctuation of the scorer's own transcript.

    The user's style is dropped first, so no score can depend on it.
    """
    shouting = sum(word.isupper() for word in heard) > len(heard) / 2 > 1
    styled: list[str] = []
    for index, (word, match) in enumerate(zip(words, matches, strict=True)):
        plain = text.bare(fold(word))
        cased = plain.capitalize() if plain.partition("'")[0] == "i" else plain
        if not plain or not match.heard:
            styled.append(
                plain.upper() if shouting else cased if any(styled) else plain.capitalize()
            )
            continue
        first, last = heard[match.heard[0]], heard[match.heard[-1]]
        start, end = text.core(first)
        model = first[start:end]
        # One heard word can span several of ours, which share out its punctuation.
        opens = index == 0 or match.heard[0] not in matches[index - 1].heard
        closes = index + 1 == len(words) or match.heard[-1] not in matches[index + 1].heard
        if fold(model) == plain or (match.similarity == 1 and _same_in_english(model, plain)):
            cased = model
        elif shouting:
            cased = plain.upper()
        elif not any(styled) or (opens and model[:1].isupper() and not _is_pronoun(model)) or opens and model[:1].isupper() and styled[-1].endswith((".", "?", "!")):
            cased = plain.capitalize()
        before, after = first[:start], last[text.core(last)[1] :]
        styled.append((before if opens else "") + cased + (after if closes else ""))
    return styled


def _same_in_english(one: str, other: str) -> bool:
    return not set(readings(one, "en")).isdisjoint(readings(other, "en"))


def _is_pronoun(word: str) -> bool:
    return fold(word).partition("'")[0] == "i"
