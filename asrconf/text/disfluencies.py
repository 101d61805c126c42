"""What people say and editors leave out: fillers, repeats and false starts."""

from collections.abc import Sequence

from asrconf.text.lexicon import is_word, zipf_frequency
from asrconf.text.negations import is_negation

FILLERS = frozenset("ah eh er erm hm hmm huh mhm mm mmhmm mmm uh uhm um".split())
# Listeners say these to show that they follow, and transcribers differ on writing them down.
BACKCHANNELS = frozenset("ok okay yes right alright allright sure oh".split())
FILLER_PHRASES = (("you", "know"), ("i", "mean"))
LONGEST_REPEAT = 4
LONGEST_FRAGMENT = 3  # in letters
# A word this common is no fragment, and is about as far as a speaker gets who starts again.
FUNCTION_WORD_ZIPF = 5.8


def is_filler(token: str, language: str) -> bool:
    # "um" and "er" are words in German and Portuguese.
    return token in FILLERS and language == "en"


def is_disfluent(
    tokens: Sequence[str], before: Sequence[str], after: Sequence[str], language: str
) -> bool:
    """Whether tokens that were said between these others add nothing to them."""
    left = [token for token in tokens if not is_filler(token, language)]
    while left and (size := _needless_end(left, after, language)):
        del left[-size:]
    while left and (size := _repeated(before, left)):
        del left[:size]
    return not left


def is_restarted(tokens: Sequence[str], index: int) -> bool:
    """Whether the speaker says this token again at once, alone or with those around it."""
    following = tokens[index + 1] if index + 1 < len(tokens) else ""
    if tokens[index] and following.startswith(tokens[index]):
        return True
    return any(
        tokens[start : start + size] == tokens[start + size : start + 2 * size]
        for size in range(2, LONGEST_REPEAT + 1)
        for start in range(max(index - size + 1, 0), index + 1)
    )


def _needless_end(tokens: Sequence[str], after: Sequence[str], language: str) -> int:
    """How many of the last tokens are a repeat, a false start or a filler phrase."""
    if size := _repeated(tokens, after):
        return size
    if language == "en" and tuple(tokens[-2:]) in FILLER_PHRASES:
        return 2
    last = tokens[-1]
    # A false start never hides a negation, whose loss would turn the meaning round.
    if is_negation(last, language) or not after:
        return 0
    if zipf_frequency(last, language) >= FUNCTION_WORD_ZIPF:
        size = _repeated(tokens[:-1], after)  # as in "it is, it was"
        return size and size + 1
    is_fragment = len(last) <= LONGEST_FRAGMENT and not is_word(last, language)
    return int(is_fragment or after[0].startswith(last))


def _repeated(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest end of one run of tokens with which the next begins."""
    sizes = range(min(len(first), len(second), LONGEST_REPEAT), 0, -1)
    return next((size for size in sizes if [*first[-size:]] == [*second[:size]]), 0)
