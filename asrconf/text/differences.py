"""Where two transcripts differ in more than spelling convention."""

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asrconf.text.disfluencies import FILLERS
from asrconf.text.normalising import flatten, normalise, plain_letters

# What is said, and what an editor writes for it, less the space.
WRITTEN_AS = {
    "gonna": "goingto",
    "wanna": "wantto",
    "gotta": "gotto",
    "hafta": "haveto",
    "kinda": "kindof",
    "sorta": "sortof",
    "outta": "outof",
    "lotta": "lotof",
    "dunno": "dontknow",
    "lemme": "letme",
    "gimme": "giveme",
    "yall": "youall",
    "cuz": "because",
    "em": "them",
    "yeah": "yes",
    "yep": "yes",
    "nope": "no",
}
# British spellings, each with the American one. The lengths keep "four", "rise" and the like out.
AMERICAN = [
    (r"(?<=\w{3})our(?=(s|ed|ing|ers?|abl[ey]|ites?|ful|less|hood|ly|al)?$)", "or"),
    (r"^odour", "odor"),
    (r"(?<=\w{3})([iy])s(?=(es?|ed|ers?|ing|ations?)$)", r"\1z"),
    (r"(cent|met|theat|lit|fib|calib|somb|lust|spect|sab|meag)re(?=s?$)", r"\1er"),
    (r"(travel|label|model|cancel|marvel|quarrel|counsel|jewel|fuel|level)l(?=[eio])", r"\1"),
    (r"^(defen|offen|licen|preten)ce", r"\1se"),
    (r"^(catalog|dialog|analog|program)(ue|me)(?=s?$)", r"\1"),
    (r"^(skil|ful|wil)(?=f)", r"\1l"),
    (r"^grey", "gray"),
    (r"^plough", "plow"),
    (r"^mould", "mold"),
    (r"^practis", "practic"),
    (r"^sceptic", "skeptic"),
]
# Letters that stand for about the same sound in English, in the order of replacing.
SOUNDS = [
    ("ph|gh$", "f"),
    ("^kn|^gn", "n"),
    ("^wr", "r"),
    ("c(?=[eiy])|z", "s"),
    ("x", "ks"),
    ("ck|c(?!h)|q", "k"),
    ("gh|(?<![cst])h|e$", ""),
    ("[aeiouy]+w?", "a"),
    (r"(.)\1", r"\1"),
]


@dataclass(frozen=True)
class Difference:
    """A stretch in which two transcripts differ, as each one's spoken tokens."""

    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    their_words: tuple[int, ...]  # indexes in the other transcript


def differences(
    words: Sequence[str], others: Sequence[str], language: str
) -> list[Difference | None]:
    """For each word, the stretch that it differs in; None if the other transcript has it.

    Their fillers, apostrophes, spaces, and British or informal spellings make no difference.
    """
    theirs = normalise(others, language, like=flatten(normalise(words, language))[0])
    ours, owners = flatten(normalise(words, language, like=flatten(theirs)[0]))
    fillers = FILLERS.difference(ours) if language == "en" else frozenset()
    tokens, sources = flatten([() if fillers.issuperset(word) else word for word in theirs])
    left, right = ([spelling_key(t, language) for t in side] for side in (ours, tokens))
    blocks = [(m.a, m.b, m.size) for m in Levenshtein.opcodes(left, right).as_matching_blocks()]
    found: list[Difference | None] = [None] * len(words)
    for (a, b, size), (end, their_end, _) in itertools.pairwise([(0, 0, 0), *blocks]):
        here, there = slice(a + size, end), slice(b + size, their_end)
        if "".join(left[here]) != "".join(right[there]):
            difference = Difference(tuple(ours[here]), tuple(tokens[there]), tuple(sources[there]))
            for owner in owners[here]:
                found[owner] = difference
    return found


def spelling_key(token: str, language: str) -> str:
    """One form for all the spellings of a token. It need not be a word itself."""
    if language != "en":
        return token.replace("ё", "е")
    letters = token.replace("'", "")
    return WRITTEN_AS.get(letters) or american(letters)


@functools.lru_cache(maxsize=1 << 16)
def american(token: str) -> str:
    """One form for a word's British and American spellings. It need not be a word itself."""
    for pattern, replacement in AMERICAN:
        token = re.sub(pattern, replacement, token)
    return token


@functools.lru_cache(maxsize=1 << 16)
def sound_key(token: str) -> str:
    """A rough form of a word's sound, which "Smyth" shares with "Smith"."""
    token = plain_letters(token).replace("'", "")
    for pattern, replacement in SOUNDS:
        token = re.sub(pattern, replacement, token)
    return token
