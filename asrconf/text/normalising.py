"""Words as they are spoken, for comparing two transcripts and for scorers that only spell."""

import functools
import itertools
import unicodedata
from collections.abc import Sequence

import regex
from num2words import num2words
from rapidfuzz import fuzz

from asrconf import text

Reading = tuple[str, ...]

MAX_READINGS = 16
APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'"))
ABBREVIATIONS = {
    "mr": ["mister"],
    "mrs": ["missus"],
    "dr": ["doctor", "drive"],
    "st": ["saint", "street"],
    "prof": ["professor"],
    "vs": ["versus"],
    "etc": ["et cetera"],
    "ok": ["okay"],
    "&": ["and"],
    "%": ["percent", "per cent"],
}
LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})
CURRENCIES = {
    "$": ("dollar", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
    "€": ("euro", "cent", "cents"),
}

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
_UNSPOKEN = regex.compile(r"[^\p{L}\p{M}\p{N}']")
_LETTERS = r"[\p{L}\p{M}]+(?:'[\p{L}\p{M}]+)*"
# It is empty in ".5", but "No.5" and "...5" hold no fraction.
_WHOLE_NUMBER = r"\d+(?:,\d{3}(?!\d))*|(?<![\w.])(?=\.\d)"
_PART = regex.compile(
    rf"(?P<currency>[$£€])?(?P<number>{_WHOLE_NUMBER})(?:(?P<mark>[.,:])(?P<fraction>\d+)"
    rf"|(?P<suffix>(?:st|nd|rd|th|'?s)(?!\p{{L}})))?|{_LETTERS}|[%&]"
)


def normalise(words: Sequence[str], language: str, like: Sequence[str] = ()) -> list[Reading]:
    """Each word's spoken tokens. Of several readings, take the one most like the tokens given."""
    other = f" {' '.join(like)} "
    chosen = []
    for word in words:
        options = readings(word, language)
        if len(options) > 1 and like:
            options = (max(options, key=lambda option: _likeness(f" {' '.join(option)} ", other)),)
        chosen.append(options[0])
    return chosen


def _likeness(reading: str, other: str) -> tuple[float, int]:
    return (100.0, len(reading)) if reading in other else (fuzz.partial_ratio(reading, other), 0)


def flatten(words: Sequence[Reading]) -> tuple[list[str], list[int]]:
    """The tokens of all words, and the word that each came from."""
    origins = [index for index, tokens in enumerate(words) for _ in tokens]
    return [token for tokens in words for token in tokens], origins


@functools.lru_cache(maxsize=1 << 16)
def readings(word: str, language: str) -> tuple[Reading, ...]:
    """The ways to say a word, the usual one first."""
    word = fold(word)
    parts = [_say(part, language) for part in _PART.finditer(word)]
    phrases = [" ".join(way) for way in itertools.islice(itertools.product(*parts), MAX_READINGS)]
    if len(parts) > 1 and not regex.search(r"[\d%&]", word):
        phrases.append(phrases[0].replace(" ", ""))  # e-mail is email
    spoken = (_UNSPOKEN.sub(" ", phrase.lower()) for phrase in phrases)
    return tuple(dict.fromkeys(tuple(text.split(phrase)) for phrase in spoken))


@functools.lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """One spelling for all that differ in case, apostrophe or Unicode form."""
    visible = _INVISIBLE.sub("", word.translate(APOSTROPHES))
    return unicodedata.normalize("NFKC", visible).lower().replace("i\u0307", "i")


def plain_letters(word: str) -> str:
    """A word without accents or ligatures, for a model whose alphabet lacks them."""
    decomposed = unicodedata.normalize("NFKD", word.casefold().translate(LIGATURES))
    return "".join(part for part in decomposed if not unicodedata.combining(part))


def _say(part: regex.Match[str], language: str) -> list[str]:
    if part["number"] is None:
        return ABBREVIATIONS.get(part[0], [part[0]]) if language == "en" else [part[0]]
    if len(part[0]) > 30:
        return [part[0]]
    try:
        if language == "en":
            return _say_english(part)
        digits = part[0].lstrip("$£€")
        if part["mark"] == "." and len(part["fraction"]) == 3:
            digits = digits.replace(".", "")
        return [num2words(digits.replace(",", "."), lang=language)]
    except Exception:  # num2words fails in a different way for each language
        return [part[0]]


def _say_english(part: regex.Match[str]) -> list[str]:
    digits, fraction = part["number"].replace(",", ""), part["fraction"]
    number = int(digits or 0)
    if part["suffix"] in ("st", "nd", "rd", "th"):
        return [num2words(number, to="ordinal")]
    full = num2words(number)
    ways = [full, full.replace(" and ", " ")]
    if number == 0 and part["mark"] == ".":
        ways.insert(len(ways) if digits else 0, "")  # "point five"
    if full.startswith("one "):
        ways += [f"a {way[4:]}" for way in ways]
    if len(part["number"]) == 4:
        is_year = 1100 <= number < 2100 and not part["currency"]
        ways.insert(0 if is_year else len(ways), num2words(number, to="year"))
    if len(digits) > 1 and not part["currency"]:
        ways += [_say_digits(digits), _say_digits(digits).replace("zero", "oh")]
    if part["suffix"]:
        return [regex.sub("ys$", "ies", f"{way}s") for way in ways]
    pair = num2words(int(fraction)) if fraction and len(fraction) == 2 else None
    if part["currency"]:
        unit, cent, cents = CURRENCIES[part["currency"]]
        small = cent if pair == "one" else cents
        unit += "" if number == 1 else "s"
        if pair and pair != "zero" and number == 0:
            return [f"{pair} {small}", pair, f"zero point {_say_digits(fraction)} {unit}"]
        if pair and pair != "zero":
            ends = [f"{unit} {pair}", f"{unit} and {pair} {small}", f"{unit} {pair} {small}", pair]
        else:
            point = f"point {_say_digits(fraction)} " if fraction and not pair else ""
            ends = [point + unit, point]
    elif fraction and part["mark"] == ".":
        ends = [f"point {_say_digits(fraction)}", *([pair] if pair else [])]
    elif pair == "zero":
        ends = ["o'clock", ""]
    elif pair:
        ends = [f"oh {pair}" if fraction[0] == "0" else pair]
    else:
        ends = [_say_digits(fraction or "")]
    return list(dict.fromkeys(f"{way} {end}" for end in ends for way in ways))


def _say_digits(digits: str) -> str:
    return " ".join(num2words(int(digit)) for digit in digits)
