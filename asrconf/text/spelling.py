"""One form for the spellings of a word, and one for its rough sound."""

import functools
import re

from asrconf.text.normalising import plain_letters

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
    "alright": "allright",
    "til": "until",
    "till": "until",
    "yeah": "yes",
    "yup": "yes",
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
