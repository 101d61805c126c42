"""Telling a speaker's name at the start of a line from words that were said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

_WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_.'’@&/-]{0,40}+"
_ROLE = r"[(\[][^()\[\]\n\d][^()\[\]\n]{0,40}[)\]]"
# "Host", "Guest, Second", "Host - Studio" or "Guest (by phone)".
NAME = rf"{_WORD}(?:(?:,|\ \\?[-|])?\ \#?{_WORD}){{0,4}}(?:\ ?{_ROLE})?"
_PHONE = r"\+\d[\d*•() -]{6,20}"  # by which a meeting knows a caller
_NUMBERED = r"(?i:speaker|spk)[ _]?[\w?]{1,3}"
_LABEL = regex.compile(
    rf"""\s*+(?:
      [(\[] (?P<name>{_NUMBERED}) [)\]] :?
    | \[ (?P<name>{NAME}) \] :
    | \*\* (?P<name>{NAME}) \*\* (?=\ +(?:(?P<lower>\p{{Ll}})|[^\s:]))
    | (?:>>\ ?|-\ )? (?:\*\*)? (?P<name>{NAME}) (?:\*\*)?
      (?: \ ?:(?:\*\*)?(?!\S) | ： | (?P<tab>(?=\t)) )
    )\s*""",
    regex.VERBOSE,
)
# What people call themselves in a call may hold anything. It counts where most lines have a name.
_ANY_LABEL = regex.compile(r"\s*+(?:\*\*)?(?P<name>[^:\n<{?!]{1,70}):(?:\*\*)?\s+")
_PARTICLES = frozenset("al bin da de del della den der di du el la le van von y".split())


@dataclass(frozen=True)
class Label:
    name: str
    length: int  # of all that it takes up of its line


def is_name(name: str) -> bool:
    """Whether words are spelled as a name is, which a sentence's are not."""
    words = regex.sub(r"[(\[].*", "", name).split()
    if not any(map(str.isalpha, name)):
        return False
    if len(name) > 6 and regex.search(r"[\p{Han}\p{Hiragana}\p{Thai}]{7}", name):
        return False
    has_capitals = all(not word[0].islower() or word in _PARTICLES for word in words)
    return has_capitals or bool(regex.fullmatch(_NUMBERED, name))


def opening(line: str) -> str:
    """As much of a line as a name and a time can take, with plain spaces for any others."""
    return line[:400].replace("\xa0", " ").replace("\u202f", " ")


def find(lines: Sequence[str], is_timed: bool = True) -> list[Label | None]:
    """Each line's label. A word and a colon is one only where the file labels its speakers."""
    matches = [_LABEL.match(opening(line)) for line in lines]
    # Bold words that a sentence goes on from are emphasis, unless other lines have bold names.
    if not any(m and m[0].rstrip().endswith("**") and not m["lower"] for m in matches):
        matches = [m if m and not m["lower"] else None for m in matches]
    # A tab also follows an utterance's id, but no id stands twice.
    tabbed = [m["name"] for m in matches if m and m["tab"] is not None]
    if not is_timed and len(set(tabbed)) == len(tabbed):
        matches = [m if m and m["tab"] is None else None for m in matches]
    filled = sum(bool(line.strip()) for line in lines)
    counts = Counter(m["name"] for m in matches if m and any(map(str.isalpha, m["name"])))
    names = {name for name in counts if is_name(name)}
    recur = {name for name, count in counts.items() if count > 1}
    # A sentence goes on in lower case after its colon.
    leads = {m["name"] for m in matches if m and not m.string[m.end() : m.end() + 1].islower()}
    accepted = {name for name in counts if regex.fullmatch(_NUMBERED, name)}
    # Two long turns open the file. Two headlines among many sentences do not.
    are_turns = is_timed or any(matches[:3]) or 10 * counts.total() > filled
    if names & recur or (len(names) > 1 and 2 * counts.total() >= filled):
        accepted |= names
    elif are_turns and len(short := {name for name in names & leads if name.count(" ") < 2}) > 1:
        accepted |= short
    matches = [m or _ANY_LABEL.match(opening(x)) for m, x in zip(matches, lines, strict=True)]
    counts = Counter(m["name"] for m in matches if m and not m["name"].isdecimal())
    # "He said:" opens a sentence, however often it stands.
    clauses = sum(n for name, n in counts.items() if regex.fullmatch(r"\p{Lu}.* \p{Ll}+", name))
    if max(counts.values(), default=0) > 1 and 2 * (counts.total() - clauses) > filled:
        # Where nearly every line has one, what stands once is a name too, unless it is a clause.
        is_full = counts.total() > 0.8 * filled
        accepted |= names | {n for n in counts if counts[n] > 1 or (is_full and not _is_clause(n))}
    return [Label(m["name"], m.end()) if m and m["name"] in accepted else None for m in matches]


def _is_clause(label: str) -> bool:
    words = label.split()
    return len(words) > 3 and 2 * sum(word[0].islower() for word in words) >= len(words)


def are_names(lines: Sequence[str]) -> bool:
    """Whether nearly all of these lines are a speaker's name, and nothing else."""
    counts = Counter(line.strip() for line in lines if could_be_name(line))
    named = sum(count for name, count in counts.items() if count > 1 or _is_caller(name))
    return named > 0.8 * len(lines) and len(counts) <= max(3, 0.7 * len(lines))


def _is_caller(name: str) -> bool:
    return is_name(name) or bool(regex.fullmatch(_PHONE, name))


def could_be_name(line: str) -> bool:
    return bool(regex.fullmatch(rf"\s*(?:{NAME}(?<!\p{{Ll}}\.)|{_PHONE})\s*", opening(line)))
