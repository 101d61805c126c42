"""Changing a line's words, and keeping its writer's capitals, punctuation and markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from asrconf import text
from asrconf.text import lexicon
from asrconf.text.restyling import ends_sentence, is_i

# A rarer word that opens a sentence may be a name, and keeps its capital if it is moved.
COMMON_ZIPF = 3.5
PAUSES = ",;:"


@dataclass
class Style:
    """How a transcript uses capitals."""

    language: str = "en"
    has_capitals: bool = False
    has_lower_case: bool = False
    names: set[str] = field(default_factory=set)  # words with a capital inside a sentence

    def learn(self, words: Sequence[str]) -> None:
        previous = "."
        for word, spoken in zip(words, text.speech(words), strict=True):
            self.has_capitals |= spoken != spoken.lower()
            self.has_lower_case |= spoken != spoken.upper()
            if spoken[:1].isupper() and not ends_sentence(previous):
                self.names.add(spoken)
            previous = word if spoken else previous

    def spell(self, word: str) -> str:
        """A word as it would be written inside a sentence."""
        if not self.has_capitals:
            return word.lower()
        if not self.has_lower_case:
            return word.upper()
        is_name = word.capitalize() in self.names and not self._is_common(word)
        return _capital(word) if is_name or is_i(word, self.language) else word

    def inside(self, word: str) -> str:
        """A word that opened a sentence, now that it no longer does."""
        keeps = word in self.names or word[1:] != word[1:].lower() or not self._is_common(word)
        return word if keeps else self.spell(word.lower())

    def _is_common(self, word: str) -> bool:
        return lexicon.zipf_frequency(word, self.language) >= COMMON_ZIPF


@dataclass
class Rewritten:
    """The words around a change, as they are after it. A neighbour is empty if there is none."""

    previous: str
    words: list[str]
    following: str


def replace_words(
    previous: str, old: Sequence[str], following: str, new: Sequence[str], style: Style
) -> Rewritten:
    """Write some words in place of others, or none to delete them."""
    heads, cores, tails = zip(*map(text.peel, old), strict=True)
    opens = cores[0][:1].isupper() and (not previous or ends_sentence(previous))
    head, tail = "".join(heads), text.markup("".join(tails[:-1])) + tails[-1]
    if not new:
        return _delete(previous, head, tail, following, opens)
    spelled = [style.spell(word) for word in new]
    was_name = cores[0][:1].isupper() and not is_i(cores[0], style.language)
    if opens or (was_name and lexicon.zipf_frequency(new[0], style.language) < COMMON_ZIPF):
        spelled[0] = _capital(spelled[0])
    if len(old) != len(new):
        blanks = [""] * (len(new) - 1)
        heads, tails = (head, *blanks), (*blanks, tail)
    words = ["".join(parts) for parts in zip(heads, spelled, tails, strict=True)]
    return Rewritten(previous, words, following)


def insert_words(
    previous: str, following: str, new: Sequence[str], style: Style, goes_on: bool
) -> Rewritten:
    """Put words between two others. With `goes_on` they end the first one's phrase."""
    words = [style.spell(word) for word in new]
    if previous and (goes_on or not following):
        head, core, tail = text.peel(previous)
        if not ends_sentence(previous) and tail.startswith("."):  # as in "Mr."
            core, tail = f"{core}.", tail[1:]
        return Rewritten(head + core, [*words[:-1], words[-1] + tail], following)
    head, core, tail = text.peel(following)
    if core[:1].isupper() and (not previous or ends_sentence(previous)):
        words[0], core = _capital(words[0]), style.inside(core)
    return Rewritten(previous, [head + words[0], *words[1:]], core + tail)


def _delete(previous: str, head: str, tail: str, following: str, opens: bool) -> Rewritten:
    """Pass on what stood around deleted words: marks to the word before, the rest to the next."""
    if head and tail and not any(mark in tail for mark in ".?!"):
        head = tail = ""  # a pair of quotes or tags, with nothing left between them
    if following:
        before, core, after = text.peel(following)
        following = head + before + (_capital(core) if opens else core) + after
    else:
        tail = text.markup(head) + tail
    if previous and not ends_sentence(previous) and tail:
        previous = previous.rstrip(PAUSES) + tail
    elif previous:
        previous += text.markup(tail)
    else:
        following = following and text.markup(tail) + following
    return Rewritten(previous, [], following)


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]
