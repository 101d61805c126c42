"""Figures, which are words with digits: joining their parts, and writing a value in their style."""

import contextlib
from collections.abc import Iterator, Sequence

import regex

from asrconf.text import numbers, written_forms
from asrconf.text.normalising import fold, readings
from asrconf.text.splitting import is_suffix, peel, speech

_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*|\.\d+")
_ORDINAL_END = regex.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_SIGN = regex.compile(r"(?<![\w.-])[-+#.]$")


def is_figure(word: str) -> bool:
    return any(map(str.isdigit, word))


def is_number(word: str, language: str) -> bool:
    """Whether a word is a figure, or spells a number or its decimal mark."""
    tokens, marks = readings(word, language)[0], numbers.decimal_marks(language)[:1]
    is_spelled = all(numbers.is_number_word(t, language) or t in marks for t in tokens)
    return is_figure(word) or (bool(tokens) and is_spelled)


def heads(words: Sequence[str], language: str) -> dict[int, int]:
    """For each later part of a figure that is split, as in "1 ,000", the index of its first."""
    found: dict[int, int] = {}
    for index in (i for i in range(1, len(words)) if words[i - 1][-1:].isdigit()):
        previous, word = words[index - 1], words[index]
        # Many languages write a space between thousands.
        is_group = language != "en" and regex.fullmatch(
            r"\W?\d{1,3} \d{3}\W*", f"{previous} {word}"
        )
        if is_group or (is_suffix(previous, word) and not word[1:2].isalpha()):
            found[index] = found.get(index - 1, index - 1)
    return found


def whole_speech(words: Sequence[str], language: str) -> list[str]:
    """As `speech`, but a figure keeps its sign, and a split one stands whole in its first part."""
    spoken = speech(words)
    parts = heads(words, language)
    for index in (i for i, word in enumerate(spoken) if word == "%" or is_figure(word)):
        before, _, after = peel(words[index])
        if index in parts and spoken[parts[index]]:
            spoken[parts[index]] += (before or " " * spoken[index].isdigit()) + spoken[index]
            spoken[index] = ""
        elif spoken[index][0].isdigit():
            sign = _SIGN.search(before.replace("\u2212", "-"))
            spoken[index] = (sign[0] if sign else "") + spoken[index] + "+" * (after[:1] == "+")
    return spoken


def in_notation(heard: Sequence[str], figure: str, language: str) -> str | None:
    """Some spoken tokens, written the way that a figure is: "3.7%" beside "7.3%".

    It is None if they hold no number, or if no figure of that style would be said so.
    """
    scales = [token for token in heard[1:] if token in numbers.SCALES[2:]][-1:]
    for scale in [[], scales] if scales else [[]]:
        said = [token for token in heard if token not in scale]
        for candidate in _candidates(said, figure, language):
            if _letters(said) in map(_letters, readings(candidate, language)):
                is_round = not scale and regex.search(r"000,?000\b", candidate) and scales
                if not is_round or regex.search(r"\d,?\d{3},?\d{3}", figure):
                    return " ".join([candidate, *scale])
    # The words around the number are not all accounted for, as with a day after its month.
    return next(_candidates(heard, figure, language), None)


def _letters(tokens: Sequence[str]) -> str:
    return "".join(tokens)


def _candidates(heard: Sequence[str], figure: str, language: str) -> Iterator[str]:
    """Figures of one style that hold the digits of some spoken tokens."""
    line = _with_digits(heard, language)
    found, places = _NUMBER.findall(line), [*_NUMBER.finditer(figure)]
    if not found or not places:
        return
    for symbol, (names, _) in written_forms.CURRENCIES.items():
        if not set(heard).isdisjoint(names.split("|")):
            figure = regex.sub(r"\p{Sc}", symbol, figure)
    if ordinal := _ORDINAL_END.search(line):
        figure = _ORDINAL_END.sub(ordinal[0], figure)
    head, tail = figure[: places[0].start()], figure[places[-1].end() :]
    if len(found) == len(places):
        values = iter(found)
        yield _NUMBER.sub(lambda old: _grouped(next(values), old[0], language), figure)
    digits = regex.sub(r"\D", "", line)
    if len(digits) == sum(map(str.isdigit, figure)) and len(found) > 1:
        each = iter(digits)
        yield regex.sub(r"\d", lambda _: next(each), figure)
    yield head + _grouped("".join(found), places[0][0], language) + tail
    if len(found) == 2:
        yield from (f"{head}{found[0]}{mark}{found[1].zfill(2)}{tail}" for mark in ".:")
        yield f"{head}{found[0]}-{found[1]}{tail}"
    if len(digits) <= 2 and head:
        yield f"{head}0.{digits.zfill(2)}{tail}"  # so many cents


def _with_digits(tokens: Sequence[str], language: str) -> str:
    from text_to_num import alpha2digit

    line = fold(" ".join(tokens))
    if language == "en":
        line = regex.sub(r"\b(?:oh|o|nought)\b(?!')", "zero", line)
        line = regex.sub(r"^point\b", "zero point", line)
        line = regex.sub(r"\b(double|triple) (\w+)", _repeated, line)
        line = regex.sub(r"^(?:a )?(?=hundred|thousand)", "one ", line)
        line = line.replace("and a half", "point five")
    with contextlib.suppress(ValueError):  # it knows only some languages
        line = alpha2digit(line, language, 0)
    return regex.sub(r"(?<=\d) point (?=\d)", ".", line)


def _repeated(found: regex.Match[str]) -> str:
    return " ".join([found[2]] * (2 if found[1] == "double" else 3))


def _grouped(number: str, like: str, language: str) -> str:
    """A number with its thousands marked, if the one that it replaces suggests that."""
    mark = "," if language == "en" else "."
    is_marked = regex.search(rf"\{mark}\d{{3}}\b", like) or (len(like) < 5 <= len(number))
    if not is_marked or not number.isdigit() or number[0] == "0":
        return number
    return f"{int(number):,}".replace(",", mark)
