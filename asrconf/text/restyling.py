"""Writing a transcript the way a scorer would have."""

from collections.abc import Sequence

from asrconf import text
from asrconf.text.aligning import Match
from asrconf.text.normalising import fold, readings
from asrconf.text.written_forms import ABBREVIATIONS


def restyle(
    words: Sequence[str], decoded: Sequence[str], matches: Sequence[Match], language: str
) -> list[str]:
    """Give words the capitals and punctuation of the scorer's own transcript.

    The user's style is dropped first, so no score can depend on it.
    """
    shouting = sum(word.isupper() for word in decoded) > len(decoded) / 2 > 1
    styled: list[str] = []
    starts_sentence = True
    for index, (word, match) in enumerate(zip(words, matches, strict=True)):
        plain = text.bare(fold(word))
        if not plain:
            styled.append("")
            continue
        before = model = after = ""
        if match.decoded:
            first, last = decoded[match.decoded[0]], decoded[match.decoded[-1]]
            start, end = text.core(first)
            # One decoded word can span several of ours, which share out its punctuation.
            if index == 0 or match.decoded[0] not in matches[index - 1].decoded:
                before, model = first[:start], first[start:end]
            if index + 1 == len(words) or match.decoded[-1] not in matches[index + 1].decoded:
                after = last[text.core(last)[1] :]
        if model and not set(readings(model, language)).isdisjoint(readings(plain, language)):
            cased = model  # the same word, even if one of us writes "36"
        elif shouting:
            cased = plain.upper()
        elif (
            starts_sentence
            or is_i(plain, language)
            or (model[:1].isupper() and not is_i(model, language))
        ):
            cased = plain.capitalize()
        else:
            cased = plain
        styled.append(before + cased + after)
        starts_sentence = any(mark in after for mark in ".?!") and fold(model) not in ABBREVIATIONS
    return styled


def ends_sentence(word: str) -> bool:
    is_abbreviation = fold(text.bare(word)) in ABBREVIATIONS
    return any(mark in word[text.core(word)[1] :] for mark in ".?!") and not is_abbreviation


def is_i(word: str, language: str) -> bool:
    return language == "en" and fold(word).partition("'")[0] == "i"
