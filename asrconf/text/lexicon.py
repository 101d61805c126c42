"""Word frequencies."""

import functools
import math
import unicodedata
from collections.abc import Sequence

from asrconf.text.normalising import flatten, normalise, readings

# Running English averages about 5.7, and other languages read as English about 3.
ENGLISH_ZIPF = 4.3
LEAST_ZIPF = {1: 6.0, 2: 5.3, 3: 3.5}  # by a word's length
# The frequency lists' codes, where models use others.
LIST_CODES = {"no": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}
# In a language that has no list, every word counts as an ordinary one.
ORDINARY_ZIPF = 5.0


@functools.cache
def has_frequencies(language: str) -> bool:
    import wordfreq  # slow to import

    return LIST_CODES.get(language, language) in wordfreq.available_languages()


@functools.lru_cache(maxsize=1 << 16)
def zipf_frequency(word: str, language: str) -> float:
    """The Zipf frequency of a word's rarest part: 7 for "the", 3 for "shutter", 0 if unknown."""
    import wordfreq

    if not has_frequencies(language):
        return ORDINARY_ZIPF
    table = wordfreq.get_frequency_dict(LIST_CODES.get(language, language))

    def frequency(token: str) -> float:
        # The lists are case-folded, and part an elided word from the next, as in "c'est".
        token = unicodedata.normalize("NFC", token.casefold())
        parts = [token] if language == "en" else token.strip("'").split("'")
        return table.get(token) or min(table.get(part, 1e-9) for part in parts)

    tokens = readings(word, language)[0]
    return min((math.log10(frequency(token)) + 9 for token in tokens), default=0.0)


def is_word(token: str, language: str) -> bool:
    """Whether a token is a real word of the language."""
    # The frequency lists also hold initials and fragments, so short words must be common.
    least = LEAST_ZIPF.get(len(token), 2.0) if token.islower() else 2.0
    return zipf_frequency(token, language) >= least


def looks_english(words: Sequence[str], least: float = ENGLISH_ZIPF) -> bool:
    """Whether the words' mean Zipf frequency in English is at least this."""
    tokens, _ = flatten(normalise([word for word in words[:500] if word.isalpha()], "en"))
    total = sum(zipf_frequency(token, "en") for token in tokens)
    return total >= least * max(len(tokens), 3)
