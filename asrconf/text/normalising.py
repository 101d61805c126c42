"""Words as they are spoken, for comparing two transcripts and for scorers that only spell."""

import bisect
import functools
import itertools
import unicodedata
from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.text.written_forms import CURRENCY_WORDS, ways_to_say

Reading = tuple[str, ...]

APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'"))
LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})
# What the end of a contraction stands for, and the contractions that follow no rule.
CONTRACTED = {"n't": ["not"], "'d": ["would", "had", "did"], "'s": ["is", "has", "us"]}
CONTRACTED |= {"'ll": ["will", "shall"], "'re": ["are"], "'ve": ["have"], "'m": ["am"]}
IRREGULAR = {"can't": "can not", "won't": "will not", "shan't": "shall not"}
# A reading is chosen by the words up to this many agreed ones away, on each side.
CONTEXT = 2
# Where two transcripts disagree for more words than this, a word keeps its usual reading.
LONGEST_DISAGREEMENT = 60
LONGEST_ACRONYM = 6

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_UNSPOKEN = regex.compile(r"[^\p{L}\p{M}\p{N}']")
_CONTRACTION = regex.compile(rf"(\w+?)({'|'.join(CONTRACTED)})")
_DIGIT = regex.compile(r"\d")


def normalise(
    words: Sequence[str], language: str, like: Sequence[str] = (), lenient: bool = False
) -> list[Reading]:
    """Each word's spoken tokens.

    Of several readings it takes the one that best fits the tokens `like`, at the word's own place
    among them. If `lenient`, a contraction may be read in full.
    """
    options = _options(words, language, like, lenient)
    chosen = [each[0] for each in options]
    undecided = [index for index, each in enumerate(options) if len(each) > 1]
    if not like or not undecided:
        return chosen
    agreed = _agreed(options, like)
    # The second round sees the neighbours' readings.
    for index in undecided * 2:
        at = bisect.bisect(agreed, (index,))
        (first, start), (last, end) = agreed[at - CONTEXT], agreed[at + CONTEXT - 1]
        if last - first <= LONGEST_DISAGREEMENT:
            there = [*like[start + 1 : end]]
            del there[LONGEST_DISAGREEMENT:-LONGEST_DISAGREEMENT]
            sides = chosen[first + 1 : index], chosen[index + 1 : last]
            before, after = ("".join(itertools.chain(*side)) for side in sides)
            is_figure = bool(_DIGIT.search(words[index]))
            chosen[index] = _best_fit(options[index], before, after, there, is_figure)
    return chosen


def spoken_pair(
    ours: Sequence[str], theirs: Sequence[str], language: str, lenient: bool = True
) -> tuple[list[Reading], list[Reading]]:
    """Two transcripts of the same speech, each read so that it best fits the other."""
    right = normalise(theirs, language, flatten(normalise(ours, language))[0], lenient)
    return normalise(ours, language, flatten(right)[0], lenient), right


def flatten(words: Sequence[Reading]) -> tuple[list[str], list[int]]:
    """The tokens of all words, and the word that each came from."""
    origins = [index for index, tokens in enumerate(words) for _ in tokens]
    return [token for tokens in words for token in tokens], origins


@functools.lru_cache(maxsize=1 << 16)
def readings(
    word: str, language: str, previous: str = "", following: str = ""
) -> tuple[Reading, ...]:
    """The ways to say a word, the usual one first."""
    word = fold(word).replace("\u2044", "/").replace("\u2013", "-")
    neighbours = (text.bare(fold(each)) for each in (previous, following))
    spoken = (_UNSPOKEN.sub(" ", way) for way in ways_to_say(word, language, *neighbours))
    return tuple(dict.fromkeys(tuple(text.split(way)) for way in spoken))


@functools.lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """One spelling for all that differ in case, apostrophe or Unicode form."""
    visible = _INVISIBLE.sub("", word.translate(APOSTROPHES))
    return unicodedata.normalize("NFKC", visible).lower().replace("i\u0307", "i")


def plain_letters(word: str) -> str:
    """A word without accents or ligatures, for a model whose alphabet lacks them."""
    decomposed = unicodedata.normalize("NFKD", word.casefold().translate(LIGATURES))
    return "".join(part for part in decomposed if not unicodedata.combining(part))


def _options(
    words: Sequence[str], language: str, like: Sequence[str], lenient: bool
) -> list[tuple[Reading, ...]]:
    """Each word's readings. Only a figure and the word after it depend on their neighbours."""
    spoken = [index for index, word in enumerate(words) if word]
    padded = ["", *(words[index] for index in spoken), ""]
    letters = "".join(token if len(token) == 1 else " " for token in like)
    acronyms = {
        run[start : start + size]
        for run in letters.split()
        for start in range(len(run))
        for size in range(2, LONGEST_ACRONYM + 1)
    }
    options: list[tuple[Reading, ...]] = [((),)] * len(words)
    for place, index in enumerate(spoken):
        previous, word, following = padded[place : place + 3]
        context = (previous, following) if _DIGIT.search(previous + word) else ()
        options[index] = found = readings(word, language, *context)
        token = found[0][0] if len(found[0]) == 1 and language == "en" else ""
        if len(token) > 1 and token in acronyms:
            options[index] += (tuple(token),)
        if lenient and like and "'" in token:
            options[index] += _in_full(token)
    return options


def _in_full(token: str) -> tuple[Reading, ...]:
    if token in IRREGULAR:
        return (tuple(IRREGULAR[token].split()),)
    found = _CONTRACTION.fullmatch(token)
    return tuple((found[1], end) for end in CONTRACTED[found[2]]) if found else ()


def _agreed(options: Sequence[Sequence[Reading]], like: Sequence[str]) -> list[tuple[int, int]]:
    """The index of each word that has one reading and is among the tokens, and its token's."""
    tokens, owners = flatten([each[0] for each in options])
    agreed = [
        (owners[block.a + step], block.b + step)
        for block in Levenshtein.opcodes(tokens, like).as_matching_blocks()
        for step in range(block.size)
        if len(options[owners[block.a + step]]) == 1
    ]
    return [(-1, -1)] * CONTEXT + agreed + [(len(options), len(like))] * CONTEXT


def _best_fit(
    options: Sequence[Reading], before: str, after: str, there: Sequence[str], is_figure: bool
) -> Reading:
    """The reading that is among some tokens; else a figure's nearest, or a word's usual one."""
    # "$20" may be said as "twenty", but not as "twenty pounds".
    if not CURRENCY_WORDS.isdisjoint(there):
        options = [each for each in options if not CURRENCY_WORDS.isdisjoint(each)] or options
    line, spaced = "".join(there), f" {' '.join(there)} "
    found = [each for each in options if "".join(each) in line]

    def misfit(option: Reading) -> tuple[int, bool]:
        distance = Levenshtein.distance(before + "".join(option) + after, line)
        return distance, f" {' '.join(option)} " not in spaced

    return min(found or (options if is_figure else options[:1]), key=misfit)
