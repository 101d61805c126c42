"""The ways to say a number."""

import contextlib
import functools
import itertools
import re
from typing import Any

# Longer numbers are read digit by digit.
MOST_DIGITS = 15
SCALES = ("hundred", "thousand", "million", "billion", "trillion")
# For each language, how a decimal mark is said, and how "%" is.
MARKS = {
    "bg": ("цяло и|запетая", "процента|процент|на сто"),
    "cs": ("celých|celá|celé|čárka", "procent|procenta|procento"),
    "da": ("komma", "procent"),
    "de": ("komma|punkt", "prozent"),
    "el": ("κόμμα", "τοις εκατό"),
    "en": ("point", "percent|per cent"),
    "es": ("coma|punto|con", "por ciento"),
    "et": ("koma", "protsenti|protsent"),
    "fi": ("pilkku", "prosenttia|prosentti|prosentin"),
    "fr": ("virgule|point", "pour cent|pourcent"),
    "hr": ("zarez|cijela|cijelih", "posto"),
    "hu": ("egész", "százalék"),
    "it": ("virgola|punto", "per cento|percento"),
    "lt": ("kablelis", "procentų|procentai|procentas"),
    "lv": ("komats", "procenti|procentu|procents"),
    "mt": ("punt", "fil mija"),
    "nl": ("komma|punt", "procent"),
    "pl": ("przecinek", "procent|procenta"),
    "pt": ("vírgula|ponto", "por cento"),
    "ro": ("virgulă", "la sută"),
    "ru": ("запятая|целых|целая|и", "процентов|процента|процент"),
    "sk": ("celých|celá|celé|čiarka", "percent|percentá|percento"),
    "sl": ("vejica|celih|cela", "odstotkov|odstotka|odstotek"),
    "sv": ("komma", "procent"),
    "uk": ("кома|цілих|ціла", "відсотків|відсотки|відсоток"),
}


def decimal_marks(language: str) -> list[str]:
    return MARKS.get(language, ("", ""))[0].split("|")


def percent(language: str) -> list[str]:
    return MARKS.get(language, ("", ""))[1].split("|")


def cardinals(digits: str, language: str) -> list[str]:
    """The ways to say a whole number as a quantity, the usual one first."""
    if len(digits) > MOST_DIGITS:
        return one_by_one(digits, language)
    if language != "en":
        return _spell(int(digits), language, "CARDINAL") or [digits]
    ways = _with_and_without_and(_spell_english(int(digits), "numbering"))
    if len(digits) == 4 and digits[1] != "0":  # as in "fifteen hundred and twenty"
        hundreds = f"{_spell_english(int(digits[:2]), 'numbering')} hundred"
        rest = _spell_english(int(digits[2:]), "numbering")
        ways += _with_and_without_and(hundreds if rest == "zero" else f"{hundreds} and {rest}")
    if int(digits) == 0:
        ways += ["oh", "nought"]
    shorter = [way.removeprefix("one ") for way in ways if way.startswith("one ")]
    return [*ways, *(f"a {way}" for way in shorter), *shorter]


def ordinals(digits: str, language: str) -> list[str]:
    if len(digits) > MOST_DIGITS:
        return one_by_one(digits, language)
    if language != "en":
        return _spell(int(digits), language, "ORDINAL")
    return _with_and_without_and(_spell_english(int(digits), "ordinal"))


def as_year(digits: str, language: str) -> list[str]:
    """The ways to say a year, or in English any three or four digits, as in "four fifteen"."""
    if language != "en":
        return _spell(int(digits), language, "YEAR") if len(digits) == 4 else []
    if len(digits) not in (3, 4) or digits[0] == "0" or digits.endswith("000"):
        return []
    head = cardinals(digits[:-2], language)[0]
    return [f"{head} {tail}" for tail in (pair(digits[-2:]) if int(digits[-2:]) else ["hundred"])]


def pair(digits: str) -> list[str]:
    """Two digits as they end an English year or time."""
    number = _spell_english(int(digits), "numbering")
    return [f"{zero} {number}" for zero in ("oh", "o", "zero")] if digits[0] == "0" else [number]


def one_by_one(digits: str, language: str) -> list[str]:
    """The ways to say digits one after another."""
    plain = " ".join(cardinals(digit, language)[0] for digit in digits)
    if language != "en":
        return [plain]
    tripled = re.sub(r"\b(\w+) \1 \1\b", r"triple \1", plain)
    ways = [plain, *(re.sub(r"\b(\w+) \1\b", r"double \1", way) for way in (plain, tripled))]
    return [*dict.fromkeys(way.replace("zero", z) for z in ("zero", "oh", "o") for way in ways)]


def is_number_word(token: str, language: str) -> bool:
    """Whether a spoken token is a number or a part of one."""
    words = _number_words(language)
    # German, Dutch and Italian write a whole number as one word.
    return token in words or (language != "en" and bool(_compounds(language).fullmatch(token)))


@functools.cache
def _number_words(language: str) -> frozenset[str]:
    values = [
        *range(100),
        *range(100, 1000, 100),
        *(n * 1000**p for n in (1, 2) for p in (1, 2, 3)),
    ]
    if language == "en":
        return frozenset(" ".join([*SCALES, *(cardinals(str(n), "en")[0] for n in values)]).split())
    ways = [_spell(value, language, "CARDINAL")[:1] for value in values]
    # Short words between the parts of a number, such as Spanish "y", are also ordinary words.
    tokens = " ".join(itertools.chain(*ways)).split()
    return frozenset(token for token in tokens if len(token) > 2 or not token.isascii())


@functools.cache
def _compounds(language: str) -> re.Pattern[str]:
    parts = sorted({*_number_words(language), "hundert", "tausend", "honderd", "duizend", "mila"})
    return re.compile(f"(?:{'|'.join(map(re.escape, parts))}){{2,6}}")


def _with_and_without_and(phrase: str) -> list[str]:
    return [*dict.fromkeys([phrase, phrase.replace(" and ", " "), phrase.replace(" and ", " ", 1)])]


@functools.lru_cache(maxsize=1 << 12)
def _spell_english(number: int, kind: str) -> str:
    result = _engine("en").format_number(number, ruleset_names=[f"spellout-{kind}-verbose"])
    return _plain(result.text)


def _spell(number: int, language: str, purpose: str) -> list[str]:
    """A number in every gender and case that the language's rules have."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    # Some languages have no rules at all, and some have none for ordinals.
    with contextlib.suppress(ValueError, RbnfError):
        result = _engine(language).format_number(number, FormatPurpose[purpose])
        return [*dict.fromkeys(map(_plain, [result.text, *result.text_by_ruleset.values()]))]
    return []


def _plain(phrase: str) -> str:
    return " ".join(re.sub("[-,]", " ", phrase.replace("\u00ad", "")).lower().split())


@functools.cache
def _engine(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)
