"""The ways to say a written form: an amount, a date, a time, a unit, an address and so on.

A word is cut into parts, and each part has its ways to be said, the usual one first.
"""

import itertools
from collections.abc import Iterator

import regex

from asrconf.text import numbers

Ways = list[str]

# The most ways that are kept for one word.
MOST_WAYS = 400
ABBREVIATIONS = {
    "mr": ["mister"],
    "mrs": ["missus"],
    "dr": ["doctor", "drive"],
    "st": ["saint", "street"],
    "prof": ["professor"],
    "vs": ["versus"],
    "etc": ["et cetera"],
    "ok": ["okay"],
    "www": ["w w w", "www"],
    "&": ["and", "n"],
    "@": ["at"],
}
MONTHS = (
    "january february march april may june july august september october november december".split()
)
# Each currency's names, and those of its hundredth.
CURRENCIES = {
    "$": ("dollars|dollar|us dollars|bucks", "cents|cent"),
    "£": ("pounds|pound|quid", "pence|penny|p"),
    "€": ("euros|euro", "cents|cent"),
    "¥": ("yen|yuan", "sen"),
    "₹": ("rupees|rupee", "paise"),
}
CURRENCY_WORDS = frozenset(
    name for names, _ in CURRENCIES.values() for name in names.split("|") if " " not in name
)
# What these stand for after a number. Each may also be said with an "s" at its end.
UNITS = {
    "mm": "millimeter",
    "cm": "centimeter",
    "m": "meter|million|minute",
    "km": "kilometer",
    "mg": "milligram",
    "mcg": "microgram",
    "μg": "microgram",
    "g": "gram",
    "t": "ton|tonne",
    "kg": "kilogram|kilo",
    "ml": "milliliter|mil",
    "l": "liter",
    "dl": "deciliter",
    "lb": "pound",
    "lbs": "pound",
    "oz": "ounce",
    "ft": "feet|foot",
    "mi": "mile",
    "mph": "miles per hour|miles an hour",
    "kph": "kilometers per hour",
    "ms": "millisecond",
    "h": "hour",
    "hr": "hour",
    "hrs": "hour",
    "min": "minute",
    "mins": "minute",
    "sec": "second",
    "yr": "year",
    "yrs": "year",
    "bpm": "beats per minute",
    "hz": "hertz",
    "mmhg": "millimeters of mercury",
    "mmol": "millimole",
    "kcal": "kilocalorie|calorie",
    "kb": "kilobyte",
    "mb": "megabyte",
    "gb": "gigabyte|gig",
    "tb": "terabyte",
    "w": "watt",
    "kw": "kilowatt",
    "mw": "megawatt",
    "gw": "gigawatt",
    "v": "volt",
    "kwh": "kilowatt hour",
    "khz": "kilohertz",
    "mhz": "megahertz",
    "ghz": "gigahertz",
    "bp": "basis point",
    "bps": "basis point|bip",
    "pp": "percentage point",
    "x": "time",
    "k": "thousand|grand",
    "mn": "million",
    "b": "billion",
    "bn": "billion",
    "tn": "trillion",
    "°": "degree",
    "°c": "degrees celsius|degrees centigrade|degrees c|degree|celsius",
    "°f": "degrees fahrenheit|degrees f|degree|fahrenheit",
    "c": "celsius|cent",
}
SHORT_SCALES = {"k": "thousand", "m": "million", "mm": "million", "b": "billion", "t": "trillion"}
SHORT_SCALES |= {"mn": "million", "bn": "billion", "tn": "trillion"}
# How a mark is said inside an address, and between two numbers.
IN_ADDRESS = {".": ["dot"], "/": ["slash", "forward slash"], "-": ["dash", "hyphen", ""]}
IN_ADDRESS |= {"_": ["underscore"], "+": ["plus"]}
BETWEEN_NUMBERS = {
    "-": ["", "to", "through", "and", "dash"],
    ":": ["", "to"],
    ".": ["point", "dot"],
}
BETWEEN_NUMBERS |= {"/": ["", "over", "out of", "slash", "to"], "+": ["plus"]}
BETWEEN_NUMBERS |= {".": ["point", "dot"]}
SIGNS = {"-": ["minus", "negative", ""], "+": ["plus", ""], "#": ["number", ""]}
FRACTIONS = {"2": ["half"], "4": ["quarter", "fourth"]}

_SYMBOLS = "".join(CURRENCIES)
_LETTERS = r"[\p{L}\p{M}]+(?:'[\p{L}\p{M}]+)*"
# A whole number is empty in ".5", but "No.5" and "...5" hold no fraction.
_ENGLISH_NUMBER = r"(?P<whole>\d+(?:,\d{3}(?!\d))*|(?<![\w.])(?=\.\d))(?:\.(?P<fraction>\d+))?"
_OTHER_NUMBER = r"(?P<whole>\d+(?:[.' ]\d{3}(?!\d))*)(?:[.,](?P<fraction>\d+))?"
_ENGLISH_PART = regex.compile(
    rf"""(?P<year>\d{{4}}) (?P<mark>[-/]) (?P<month>\d\d?) (?P=mark) (?P<day>\d\d?) (?!\d)
    | (?P<month>\d\d?) (?P<mark>[-/.]) (?P<day>\d\d?) (?P=mark) (?P<year>\d{{4}}|\d\d) (?!\d)
    | (?P<hour>\d\d?) : (?P<minute>[0-5]\d) (?!\d)
    | (?P<over>[1-9]) / (?P<under>[2-9]|10) (?![\d/])
    | (?P<currency>[{_SYMBOLS}])? {_ENGLISH_NUMBER}
      (?: (?P<suffix>st|nd|rd|th|'?s) (?!\p{{L}}) | (?P<unit>°\p{{L}}?|\p{{L}}+) (?![\p{{L}}\d]) )?
    | {_LETTERS} | [-+#%&@/_.:°{_SYMBOLS}]""",
    regex.VERBOSE,
)
_OTHER_PART = regex.compile(rf"{_OTHER_NUMBER}|{_LETTERS}|%")
_ADDRESS = regex.compile(r"@\w|^www\.|\w\.(?:com|org|net|edu|gov|io|ai|co|info|uk|de|fr|ca)\b")
_AMOUNT = regex.compile(rf"([{_SYMBOLS}])[\d.,]+(?:-\1?[\d.,]+)?")


def ways_to_say(word: str, language: str, previous: str = "", following: str = "") -> Ways:
    """The ways to say a folded word. Its neighbours tell a date, a unit or a large amount."""
    if language == "en":
        parts = [*_english_parts(word, previous, following)]
    else:
        parts = [_other_part(part, language) for part in _OTHER_PART.finditer(word)]
    ways = [" ".join(way) for way in itertools.islice(itertools.product(*parts), MOST_WAYS)]
    digits = regex.sub(r"\D", "", word)
    if len(parts) > 1 and not digits and not regex.search("[%&@]", word):
        ways.append(ways[0].replace(" ", ""))  # e-mail is email
    if len(parts) > 1 and len(digits) > 6:  # a telephone number
        ways += numbers.one_by_one(digits, language)
    return ways


def _other_part(part: regex.Match[str], language: str) -> Ways:
    if part["whole"] is None:
        return numbers.percent(language) if part[0] == "%" else [part[0]]
    digits, fraction = regex.sub(r"\D", "", part["whole"]), part["fraction"]
    whole = numbers.cardinals(digits, language)
    if not fraction:
        dates = [*numbers.as_year(digits, language), *numbers.ordinals(digits, language)]
        return [*whole, *dates, *numbers.one_by_one(digits, language)]
    ends = numbers.one_by_one(fraction, language)
    ends += [] if fraction[0] == "0" else numbers.cardinals(fraction, language)[:4]
    decimals = _combined(whole[:4], numbers.decimal_marks(language), ends)
    # Some people mark thousands with a comma, as English does.
    return decimals + (numbers.cardinals(digits + fraction, language) * (len(fraction) == 3))


def _english_parts(word: str, previous: str, following: str) -> Iterator[Ways]:
    is_address = bool(_ADDRESS.search(word))
    follows_number = previous[-1:].isdigit() or previous in numbers.SCALES
    if (amount := _AMOUNT.fullmatch(previous)) and _scale(word):
        yield [_scale(word), word]
        yield _currency(amount[1])
        return
    if follows_number and (word in UNITS or word in CURRENCIES):
        yield _unit(word) if word in UNITS else _currency(word)
        return
    for part in _ENGLISH_PART.finditer(word):
        before, after = word[: part.start()], word[part.end() :]
        if part["year"]:
            yield _date(part["year"], part["month"], part["day"])
        elif part["hour"]:
            yield _time(int(part["hour"]), part["minute"])
        elif part["over"]:
            yield _fraction(part["over"], part["under"], previous)
        elif part["whole"] is not None:
            yield _number(part, word, previous, following)
        elif ways := _mark_or_letters(part[0], before, after, following, is_address):
            yield ways


def _mark_or_letters(part: str, before: str, after: str, following: str, is_address: bool) -> Ways:
    if is_address and part in IN_ADDRESS:
        return IN_ADDRESS[part]
    if part == "%":
        # The first of a range may leave it unsaid.
        is_first = after[:1] == "-" or following in ("to", "and", "or")
        return numbers.percent("en") + [""] * is_first
    if regex.search(r"[\d%]$", before) and regex.match(rf"[\d{_SYMBOLS}]", after):
        return BETWEEN_NUMBERS.get(part, [])
    if part in SIGNS and (not before or (not after and part == "+")):
        return SIGNS[part] if regex.search(r"\d", before + after) else []
    if part == "/" and regex.search(r"\d", before):
        return ["per", "a", ""]  # as in "5mg/day"
    if part in UNITS and regex.search(r"\d.*/$", before):
        return _unit(part)
    return ABBREVIATIONS.get(part) or ([part] if regex.match(_LETTERS, part) else [])


def _number(part: regex.Match[str], word: str, previous: str, following: str) -> Ways:
    digits, fraction = part["whole"].replace(",", ""), part["fraction"]
    suffix, unit = part["suffix"], part["unit"]
    if suffix in ("st", "nd", "rd", "th") and not fraction:
        return _as_day(digits) if _is_month(previous, following) else numbers.ordinals(digits, "en")
    if part["currency"] or (_AMOUNT.fullmatch(word) and part.end() == len(word)):
        return _amount(part["currency"] or word[0], digits, fraction, unit, word, following)
    is_quantity = bool(unit in UNITS or "%" in word or "," in part["whole"])
    ways = _decimal(digits, fraction) if fraction else _whole(digits, is_quantity)
    if fraction and len(fraction) == 2 and digits and not is_quantity:
        ways += _combined(numbers.cardinals(digits, "en"), numbers.pair(fraction))  # a time, "9.30"
    if suffix and fraction:
        return _combined(ways, [suffix, "seconds"])
    if suffix:
        return [regex.sub("ys$", "ies", f"{way}s") for way in ways]
    if not fraction and len(digits) <= 2 and _is_month(previous, following):
        ways += _as_day(digits)
    return _combined(ways, _unit(unit)) if unit else ways


def _whole(digits: str, is_quantity: bool) -> Ways:
    ways, year = numbers.cardinals(digits, "en"), numbers.as_year(digits, "en")
    if is_quantity or len(digits) == 1:
        return ways + year
    spelled = numbers.one_by_one(digits, "en")
    if digits[0] == "0":
        pairs = _combined(numbers.pair(digits[:2]), numbers.pair(digits[2:] or "0"))
        return spelled + ways + pairs * (len(digits) == 4)
    is_year = len(digits) == 4 and (1100 <= int(digits) < 2000 or 2010 <= int(digits) < 2100)
    return (year + ways if is_year else ways + year) + spelled


def _decimal(digits: str, fraction: str) -> Ways:
    whole = numbers.cardinals(digits or "0", "en")
    if not digits.strip("0"):
        whole.insert(len(whole) if digits else 0, "")  # "point five"
    short = fraction.rstrip("0")
    ends = numbers.one_by_one(fraction, "en") + numbers.one_by_one(short or "0", "en")
    ends += numbers.pair(fraction) if len(fraction) == 2 else []
    ways = _combined(whole, ["point"], ends)
    return ways + _combined(whole, {"": [""], "5": ["and a half"]}.get(short, []))


def _amount(
    symbol: str, digits: str, fraction: str | None, unit: str | None, word: str, following: str
) -> Ways:
    plain = _decimal(digits, fraction) if fraction else _whole(digits, is_quantity=True)
    if unit:
        return _combined(plain, [_scale(unit), unit] if _scale(unit) else [unit], _currency(symbol))
    if _scale(following):
        return plain  # the currency is said after "million"
    names = _currency(symbol)
    if digits == "1" and not fraction:
        plain, names = [*plain, "a"], [names[1], *names]
    ways = _combined(plain, [""] + names if "-" in word else names)
    if not fraction or len(fraction) != 2:
        return ways
    whole, cents = numbers.cardinals(digits or "0", "en"), numbers.cardinals(fraction, "en")[:1]
    hundredths = CURRENCIES[symbol][1].split("|")
    hundredths = hundredths[1:2] if fraction == "01" else hundredths
    if fraction == "00":
        return _combined(whole, names) + ways
    if not digits.strip("0"):
        return _combined(cents, [*hundredths, ""]) + ways
    names = [names[1], *names] if digits == "1" else names
    with_cents = _combined(whole, names, ["", "and"], cents, ["", *hundredths])
    return with_cents + _combined(whole, numbers.pair(fraction), names) + ways


def _currency(symbol: str) -> Ways:
    return [*CURRENCIES[symbol][0].split("|"), ""]


def _scale(word: str) -> str:
    return word if word in numbers.SCALES else SHORT_SCALES.get(word, "")


def _unit(unit: str) -> Ways:
    if unit not in UNITS:
        return [unit, " ".join(unit)]
    names = [name + end for name in UNITS[unit].split("|") for end in ("s", "")]
    british = [regex.sub("(met|lit)er", r"\1re", name) for name in names]
    # A single letter is more often said as it is written, as in "5G" and "4K".
    letters = [unit, " ".join(unit)] * unit.isalpha()
    is_plural = " " not in names[0] and names[1] not in (*numbers.SCALES, "feet", "hertz")
    spelled = [names[0 if is_plural else 1], *names, *british]
    return letters + spelled if len(unit) == 1 else spelled + letters


def _time(hour: int, minute: str) -> Ways:
    hours = [numbers.cardinals(str(each), "en")[0] for each in (hour, hour % 12 or 12)]
    hours += [f"oh {hours[0]}"] * (hour < 10)
    if minute == "00":
        return _combined(hours, ["o'clock", "", "hundred"]) + ["noon"] * (hour == 12)
    count = min(int(minute), 60 - int(minute))
    counts = {15: ["quarter", "a quarter"], 30: ["half"]}.get(count, [])
    counts += _combined(numbers.cardinals(str(count), "en"), ["", "minutes"])
    is_past = int(minute) <= 30
    beside = hours if is_past else numbers.cardinals(str(hour % 12 + 1), "en")
    relative = _combined(counts, ["past", "after"] if is_past else ["to"], beside)
    return _combined(hours, numbers.pair(minute)) + relative


def _date(year: str, month: str, day: str) -> Ways:
    """A date in figures, of which either of the short two may be the month."""
    years = _whole(year, is_quantity=False)[:4]
    years += (
        _whole(f"20{year}", False)[:4] + _whole(f"19{year}", False)[:1] if len(year) == 2 else []
    )
    ways = []
    for one, other in ((month, day), (day, month)):
        if 1 <= int(one) <= 12:
            name, days = [MONTHS[int(one) - 1]], _as_day(other)
            days += numbers.cardinals(other, "en")
            ways += _combined(name, days, ["", "of"], years) + _combined(days, name, years)
    in_figures = _whole(month, False)[:4], _whole(day, False)[:4]
    return ways + _combined(*in_figures, years) + _combined(years, *in_figures)


def _as_day(digits: str) -> Ways:
    return _combined(["", "the"], numbers.ordinals(digits, "en"), ["", "of"])


def _is_month(*words: str) -> bool:
    return any(len(word) > 2 and name.startswith(word) for word in words for name in MONTHS)


def _fraction(over: str, under: str, previous: str) -> Ways:
    tops = numbers.cardinals(over, "en") + ["a", ""] * (over == "1")
    names = FRACTIONS.get(under) or numbers.ordinals(under, "en")
    ways = _combined(["", "and"] if previous.isdigit() else [""], tops, names)
    ways = ways if over == "1" else [f"{way}s" for way in ways]
    ways += _combined(tops[:1], BETWEEN_NUMBERS["/"], numbers.cardinals(under, "en"))
    return ways + _combined([MONTHS[int(over) - 1]], _as_day(under))


def _combined(*parts: Ways) -> Ways:
    return [" ".join(way) for way in itertools.product(*parts)]
