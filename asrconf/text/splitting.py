"""Splitting text into words, and telling speech from what is written around it."""

import bisect
import itertools
from collections.abc import Sequence

import regex

Offsets = tuple[int, int]

# Scripts written without spaces, whose unit is the character with its marks.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
_SPOKEN = r"\p{L}\p{N}\p{M}\p{Sc}%&°"
_UNIT = regex.compile(
    rf"[^\s{_SPOKEN}]*[{_UNSPACED}]\p{{M}}*[^\s{_SPOKEN}\p{{Ps}}\p{{Pi}}]*|[^\s{_UNSPACED}]+"
)
_CORE = regex.compile(rf"[\p{{L}}\p{{N}}\p{{Sc}}%&°](?:.*[{_SPOKEN}])?", regex.DOTALL)
_TIGHT = regex.compile(rf"[{_UNSPACED}\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]")
_MARKUP = r"</?[a-zA-Z][^<>]{0,80}>|<[\d:.]+>|\{\\[^{}]{0,80}\}"
_SOUNDS = (
    r"laugh|chuckl|giggl|applau|clap|cheer|music|sigh|cough|sob|gasp|groan|sniff|clears[ ]throat"
    r"|[iu]n(?:audible|intelligible|distinct)|crosstalk|silence|pause|noise|speaking|singing"
)
# Words that open a sentence with a colon, and are nobody's name.
_OPENERS = "Thus|So|Now|Look|Listen|Remember|Again|First|Second|Third|Finally|Example|Namely|Yes|No"
_REDACTED = r"(?i:redact|anonymi|censor|bleep|beep|expletive|removed|omitted|withheld|name\b)"
# What stands for speech that somebody chose not to write down.
_PLACEHOLDER = rf"""
    # Anything in square brackets, unless it is a sound, a time or a speaker's label.
    \[ (?! [^\[\]]{{0,80}} \b(?i:{_SOUNDS}|blank_audio|speaker) | \d+:\d ) [^\[\]]{{0,80}} \] (?!:)
    | [(<] (?:\w+[ _]){{0,2}} {_REDACTED} \w* (?:\ \w+){{0,2}} [)>]
    | <\p{{Lu}}{{3,20}} (?:[ _][\p{{Lu}}\d]+){{0,3}}> | \{{\{{? \p{{L}}[\w ]{{0,40}} \}}\}}?
    | \b (?: REDACTED | (?!SPEAKER)\p{{Lu}}{{3,20}}_\d+ ) \b (?!:)
    # Stars that come in pairs round words are emphasis.
    | (?<![\w*]) (?P<stars>\*\*?) \w [^*\n]{{0,80}} (?<=\S) (?P=stars) (?![\w*]) (*SKIP)(*FAIL)
    | (?<!\S) \S{{0,40}}? (?: \p{{L}}\*\p{{L}} | \*\* | [Xx]{{3}} | \#{{3}} | _{{3}} | [█■] ) \S*
"""
_HIDDEN = regex.compile(_PLACEHOLDER, regex.VERBOSE)
_NOT_SPEECH = regex.compile(
    rf"""{_MARKUP}
    | \[[^\[\]]{{0,80}}\] | https?://\S+ | <!--.{{0,80}}?-->
    # People also say what stands in round brackets, so these must name a sound.
    | [(*] (?:\w+\ ){{0,2}} (?i:{_SOUNDS}) \w* (?:\ \w+){{0,2}} [)*]
    # Subtitles pad any other sound with spaces, or set it between two sentences.
    | \(\ [^()]{{1,80}} \ \)
    | (?<=^|\n\ |[.?!:)]\ |^-\ ) \( (?![^()]{{0,80}} \b(?i:I|we|you|it|is|was)\b)
      (?=[^()]{{0,80}}?(?:\ |(?i:ing|ly|s)\))) [\p{{L}}\ ,:'-]{{5,80}} \) (?=$|\ [\n(\p{{Lu}}-])
    | (?<!\S) (?i:speaker) [ _]? \w{{1,3}} :
    # A name and a colon open a turn.
    | (?<=^|\n\ |>>\ |^-\ |\]\ ) (?!(?:{_OPENERS}):)
      \p{{Lu}}[\w.'-]* (?:\ [\p{{Lu}}\d][\w.'-]*)? : (?!\S)
    | \#\d\d:\d\d:\d\d-\d\# | \d\d?:\d\d:\d\d(?:[.,]\d+)? | \(\d\d?:\d\d\)
    """,
    regex.VERBOSE,
)
_FIGURE_END = regex.compile(r"[-.,:]\d|%|-\p{L}{2}")
_PLAINEST = regex.compile(r"(?!.*(?:XXX|xxx|REDACTED))(?:[a-zA-Z]++(?:'[a-z]++)?[.,?!]?(?: |\Z))*+")


def locate(line: str) -> list[Offsets]:
    """Where each word of a line lies."""
    return [match.span() for match in _UNIT.finditer(line)]


def split(line: str) -> list[str]:
    return _UNIT.findall(line)


def core(line: str, start: int = 0, end: int | None = None) -> Offsets:
    """Where a word lies without the punctuation around it; empty if that leaves nothing."""
    match = _CORE.search(line, start, end)
    return match.span() if match else (start, start)


def peel(word: str) -> tuple[str, str, str]:
    """A word's punctuation and markup before it, the word itself, and those after it."""
    start, end = core(regex.sub(_MARKUP, _blank, word))
    return word[:start], word[start:end], word[end:]


def markup(line: str) -> str:
    """All of a line's tags."""
    return "".join(regex.findall(_MARKUP, line))


def bare(word: str) -> str:
    return word[slice(*core(word))]


def is_suffix(previous: str, word: str) -> bool:
    """Whether a word goes on from the one before, as Whisper's "-versed" and ",000" do."""
    if previous[-1:].isdigit():
        return bool(_FIGURE_END.match(word))
    return word[:1] == "-" and len(word) > 2 and word[1:3].isalpha() and previous[-1:].isalnum()


def separators(words: Sequence[str]) -> list[str]:
    """What goes before each word in a line: a space, unless its script has none."""
    gaps, previous = [], ""
    for word in words:
        tight = (_TIGHT.search(previous) and _TIGHT.search(word)) or is_suffix(previous, word)
        gaps.append(" " if word and previous and not tight else "")
        previous = word or previous
    return gaps


def join(words: Sequence[str]) -> tuple[str, list[Offsets]]:
    """A line, and where each word lies in it."""
    parts = [gap + word for gap, word in zip(separators(words), words, strict=True)]
    ends = itertools.accumulate(map(len, parts))
    return "".join(parts), [(end - len(word), end) for word, end in zip(words, ends, strict=True)]


def speech(words: Sequence[str]) -> list[str]:
    """Each word less its markup and punctuation.

    It is empty for sounds, speakers' names, symbols and placeholders.
    """
    if _PLAINEST.fullmatch(" ".join(words)):  # as most lines are, and there may be millions
        return [word.rstrip(".,?!") for word in words]
    line, places = join(words)
    blanked = _NOT_SPEECH.sub(_blank, line)
    return [
        "" if is_hidden else bare(blanked[start:end].replace("\0", ""))
        for (start, end), is_hidden in zip(places, placeholders(words), strict=True)
    ]


def placeholders(words: Sequence[str]) -> list[bool]:
    """Whether each word stands for redacted speech, as "[name]", "XXX" and "d**n" do."""
    if _PLAINEST.fullmatch(" ".join(words)):
        return [False] * len(words)
    line, places = join(words)
    return [*map(bool, overlapping(places, [found.span() for found in _HIDDEN.finditer(line)]))]


def _blank(match: regex.Match[str]) -> str:
    return "\0" * len(match[0])


def overlapping(words: Sequence[Offsets], tokens: Sequence[Offsets]) -> list[list[int]]:
    """For each word, the tokens that share a character with it. Tokens come in order."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    return [
        list(range(bisect.bisect_right(ends, start), bisect.bisect_left(starts, end)))
        if start < end
        else []
        for start, end in words
    ]
