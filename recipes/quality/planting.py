"""Plants errors that change the meaning in right transcripts."""

import functools
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import wordfreq
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.text.edits import edits, is_same_speech
from asrconf.text.figures import is_figure, is_number
from asrconf.text.lexicon import zipf_frequency
from asrconf.text.spelling import sound_key

# What could stand for a word; an empty string drops it.
Spoiler = Callable[[str, random.Random], str | None]

OPPOSITES = """increase/decrease increased/decreased increasing/decreasing up/down higher/lower
high/low more/less better/worse before/after left/right with/without include/exclude
including/excluding profit/loss gain/loss positive/negative strong/weak stronger/weaker above/below
able/unable likely/unlikely possible/impossible normal/abnormal regular/irregular known/unknown
inside/outside always/never first/last open/closed good/bad large/small larger/smaller early/late
north/south east/west long/short old/young hot/cold major/minor internal/external""".split()
NEGATED = dict(
    pair.split("/")
    for pair in """do/don't does/doesn't did/didn't can/can't is/isn't was/wasn't are/aren't
    were/weren't has/hasn't have/haven't had/hadn't would/wouldn't could/couldn't will/won't
    should/shouldn't""".split()
)
# A word this rare is a name, a drug or a term.
RARE_ZIPF = 3.6
FUNCTION_ZIPF = 5.5


def figure(word: str, chance: random.Random) -> str | None:
    """A near miss: swapped digits, one other digit, "fifty" for "fifteen", or a lost point."""
    places = [at for at, character in enumerate(word) if character.isdigit()]
    if not places or re.search(r"\d(st|nd|rd|th)", word):
        return None
    options = []
    for _ in range(2):
        at = chance.choice(places)
        options.append(word[:at] + chance.choice("123456789") + word[at + 1 :])
    if len(places) > 1 and word[second := places[(n := chance.randrange(1, len(places)))]] != "0":
        first, letters = places[n - 1], [*word]
        letters[first], letters[second] = letters[second], letters[first]
        options += ["".join(letters)] * (word[first] != "0")
    options += [re.sub(r"\b1([3-9])\b", r"\g<1>0", word), re.sub(r"\b([3-9])0\b", r"1\1", word)]
    options.append(re.sub(r"\b([1-9])\.(\d)\b", r"\1\2", word))
    options = [each for each in options if not is_same_speech([each], [word], "en")]
    return chance.choice(options) if options else None


def opposite(word: str, chance: random.Random) -> str | None:
    pairs = [pair.split("/") for pair in OPPOSITES]
    others = [b for one in pairs for a, b in (one, one[::-1]) if a == word.lower()]
    # "Right" is mostly an answer, and not a side.
    return chance.choice(others) if others and word.lower() != "right" else None


def negation(word: str, chance: random.Random) -> str | None:
    """Drops a negation, or adds one."""
    word, positive = word.lower(), {negative: plain for plain, negative in NEGATED.items()}
    if word in ("not", "never"):
        return ""
    if word in NEGATED and chance.random() < 0.3:
        return chance.choice([NEGATED[word], f"{word} not"])
    return positive.get(word)


def name(word: str, chance: random.Random) -> str | None:
    """Another rare word that sounds much like a rare one, but not the same."""
    if len(word) < 5 or not word.isalpha() or zipf_frequency(word, "en") >= RARE_ZIPF:
        return None
    lower, rare = word.lower(), _rare_words()
    scorer, sound = Levenshtein.normalized_similarity, sound_key(word.lower())
    near = process.extract(sound, rare, scorer=scorer, score_cutoff=0.6, limit=30)
    others = [
        other
        for _, likeness, other in near
        if likeness < 1 and other[:2] == lower[:2] and not _is_inflection(lower, other)
    ]
    return chance.choice(others[:3]) if others else None


def _is_inflection(one: str, other: str) -> bool:
    stem = min(len(one), len(other)) - 1
    return one[:stem] == other[:stem]


@functools.cache
def _rare_words() -> dict[str, str]:
    common = wordfreq.top_n_list("en", 100_000)
    return {word: sound_key(word) for word in common[10_000:] if word.isalpha() and len(word) > 4}


@functools.cache
def confusions(data: Path) -> Spoiler:
    """Swaps a word as strong engines did in PriMock57's consultations."""
    written = defaultdict(Counter)
    with gzip.open(data / "text-only/primock57.jsonl.gz", "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            said = _plain(record["reference"])
            for heard in map(_plain, [*record["engines"].values()][:3]):
                for edit in edits(said, heard, "en"):
                    if len(said[edit.ours]) == len(heard[edit.theirs]) == 1:
                        written[said[edit.start]][heard[edit.their_start]] += 1

    def spoil(word: str, chance: random.Random) -> str | None:
        others = written.get(word.lower())
        if not others or zipf_frequency(word, "en") >= FUNCTION_ZIPF or is_number(word, "en"):
            return None
        return chance.choices([*others], [*others.values()])[0]

    return spoil


def _plain(line: str) -> list[str]:
    return [word.lower() for word in text.speech(text.split(line)) if word.isalpha()]


KINDS: dict[str, Spoiler] = {each.__name__: each for each in (figure, opposite, negation, name)}


def plant(line: str, spoilers: list[Spoiler], chance: random.Random) -> str:
    """A line with one error of one of these kinds, if it has room for any."""
    words = text.split(line)
    for spoiler in chance.sample(spoilers, len(spoilers)):
        if options := [*_options(words, spoiler, chance)]:
            index, words[index] = chance.choice(options)
            return " ".join(filter(None, words))
    return line


def _options(words: list[str], spoiler: Spoiler, chance: random.Random) -> Iterator[tuple]:
    for index, (word, spoken) in enumerate(zip(words, text.speech(words), strict=True)):
        if spoken and (other := spoiler(spoken, chance)) is not None:
            other = other.capitalize() if spoken.istitle() and not is_figure(other) else other
            yield index, word.replace(spoken, other) if other else ""
