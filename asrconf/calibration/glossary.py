"""A user's names and terms, which scorers cannot be expected to spell."""

import functools
import math
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.calibration.meaning import NAME_ZIPF, capitalised
from asrconf.errors import InputError
from asrconf.io.files import read_lines
from asrconf.scoring.alternatives import MOST_SHOWN
from asrconf.scoring.corrections import DECODED
from asrconf.text import lexicon
from asrconf.text.normalising import fold, readings
from asrconf.text.spelling import sound_key
from asrconf.transcript import Correction, ScoreName, Utterance, Word

MOST_TERMS = 100_000
LONGEST_TERM = 8  # in words
# The feature of a term that was heard, and of a near miss of one. It counts twice if a scorer only
# spelled the term's very sounds its own way, since being sure of those is nothing against the term.
TERM, RESPELLED, NEAR_MISS = 1.0, 2.0, -1.0
# How alike two sound keys must be for a term to count as heard, and for it to be offered.
HEARD, OFFERED = 0.6, 0.75
# Keys shorter than this must be equal.
SHORTEST_SOUND = 3
# From this conviction on, a scorer that writes real words of another sound is believed.
CONVINCED = 2.0
# A term that fits the audio worse than this was not said, unless its sounds are the very same.
LEAST_REGRET = -20.0
# Terms are offered for ordinary words only below this confidence.
DOUBTFUL = 0.9
LONGEST_MISHEARING = 3  # in words


class Glossary:
    def __init__(self, terms: Iterable[str]) -> None:
        self._spellings: dict[str, str] = {}  # by their letters
        for term in terms:
            # A surname is also said alone.
            rare = [text.bare(word) for word in text.split(term) if _is_rare(word, "en")]
            for each in (term, *rare):
                self._spellings.setdefault(_letters(text.split(each)), each)
        self._spellings.pop("", None)
        self._by_sound = {sound_key(letters): term for letters, term in self._spellings.items()}
        self._sounds = list(self._by_sound)
        self._nearest = functools.lru_cache(maxsize=1 << 16)(self._search)

    @staticmethod
    @functools.lru_cache(maxsize=1)
    def of(terms: tuple[str, ...]) -> "Glossary":
        """The same one for the same terms, as a program may give them with every clip."""
        return Glossary(terms)

    @classmethod
    def read(cls, path: Path) -> "Glossary":
        """Read a name or term a line. Blank lines, and those that open with "# ", are skipped."""
        terms: list[str] = []
        for number, line in read_lines(path):
            term = re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", line.strip()).rstrip(",;\t").strip('"“”')
            if not text.bare(term) or term.startswith("# "):
                continue
            is_list = re.search(r"[;\t]|,(?!\d| *(?:Inc|Ltd|LLC|Co|Jr|Sr)\b)", term)
            if is_list or len(text.split(term)) > LONGEST_TERM:
                raise InputError(
                    f"{path}:{number}: holds more than a term; put each on its own line"
                )
            if len(terms) == MOST_TERMS:
                raise InputError(f"{path}: holds over {MOST_TERMS:,} terms, which is the limit")
            terms.append(" ".join(term.split()))
        if not terms:
            raise InputError(f"{path}: holds no terms; write a name or term a line")
        return cls(terms)

    def match(self, utterance: Utterance) -> tuple[Utterance, list[float]]:
        """Offer terms for the words that sound like them.

        It also returns each word's feature: `TERM`, `RESPELLED`, `NEAR_MISS`, or else NaN.
        """
        words = list(utterance.words or ())
        spoken = [index for index, word in enumerate(words) if word.confidence is not None]
        listed, heard = set[int](), dict[int, float]()
        for run in _runs(spoken, LONGEST_TERM):
            if _letters(words[index].text for index in run) in self._spellings:
                listed.update(run)
                if support := self._support(utterance, run):
                    heard |= {index: max(support, heard.get(index, 0.0)) for index in run}
        matches = [heard.get(index, math.nan) for index in range(len(words))]
        for index, (term, is_near_miss) in self._offers(utterance, spoken, listed).items():
            others = [each for each in words[index].alternatives if fold(each) != fold(term)]
            words[index] = replace(words[index], alternatives=(term, *others)[:MOST_SHOWN])
            matches[index] = NEAR_MISS if is_near_miss else math.nan
        corrections = tuple(self._respelled(each, heard) for each in utterance.corrections)
        return replace(utterance, words=tuple(words), corrections=corrections), matches

    def _support(self, utterance: Utterance, run: Sequence[int]) -> float:
        """A term's feature, or 0 if no scorer heard the like of it, or one is sure of others."""
        words, language = utterance.words or (), utterance.language or "en"
        fits = sum(_score(words[index], "regret") for index in run) >= LEAST_REGRET
        if any(words[index].invented for index in run):
            return 0.0
        touching = _touching(utterance, run)
        if not touching:
            # Either every scorer wrote these very words, or they are of a kind that proposes none.
            return TERM * (fits and all(_score(words[i], "agreement") >= HEARD for i in run))
        support = 0.0
        for name in (n for n in map(ScoreName.parse, touching[0].scores) if n.measure == DECODED):
            own = [each for each in touching if each.scores.get(str(name))]
            ours, theirs = _both_ways(words, run, own)
            sounds = [sound_key(_letters(side)) for side in (ours, theirs)]
            conviction = str(replace(name, measure="conviction"))
            is_sure = all(each.scores[conviction] >= CONVINCED for each in own)
            are_words = all(lexicon.is_word(fold(word), language) for word in theirs)
            is_other_term = own and _letters(theirs) in self._spellings
            if is_other_term or (is_sure and are_words and sounds[0] != sounds[1]):
                return 0.0
            likeness = Levenshtein.normalized_similarity(*sounds)
            if own and likeness == 1:
                support = max(support, TERM if are_words else RESPELLED)
            elif fits and likeness >= HEARD:
                support = max(support, TERM)
        return support

    def _offers(
        self, utterance: Utterance, spoken: Sequence[int], listed: set[int]
    ) -> dict[int, tuple[str, bool]]:
        """For some words, the term that is most like them, and whether they misspell a name."""
        words, language = utterance.words or (), utterance.language or "en"
        capitals = capitalised(utterance)
        names = {i for i in spoken if capitals[i] or _is_rare(words[i].text, language)}
        open_ = {i for i in spoken if i in names or (words[i].confidence or 0.0) < DOUBTFUL}
        found = []
        for run in _runs(spoken, LONGEST_MISHEARING):
            if open_.intersection(run) and not listed.issuperset(run):
                written = [words[index].text for index in run]
                found.append((*self._nearest(_letters(written)), run, names.issuperset(run)))
        for each in utterance.corrections:
            if each.length == 1 and each.before in open_ - listed:
                heard = _letters(text.split(each.text))
                found.append((*self._nearest(heard), [each.before], each.before in names))
        offers: dict[int, tuple[str, bool]] = {}
        taken: set[int] = set()
        for likeness, term, run, is_name in sorted(found, key=lambda f: (-f[0], -len(f[2]))):
            wrong, spelling = _differing(words, run, term)
            if likeness and taken.isdisjoint(run) and listed.isdisjoint(wrong):
                taken.update(run)
                is_near_miss = is_name and _favours_term(utterance, run, term)
                offers |= dict.fromkeys(wrong, (spelling, is_near_miss))
        return offers

    def _search(self, letters: str) -> tuple[float, str]:
        """The term that sounds most like some letters, after how alike they are; 0 for none."""
        sound = sound_key(letters)
        if sound in self._by_sound and len(letters) > SHORTEST_SOUND:
            return 1.0, self._by_sound[sound]
        if len(sound) < SHORTEST_SOUND:
            return 0.0, ""
        scorer = Levenshtein.normalized_similarity
        found = process.extractOne(sound, self._sounds, scorer=scorer, score_cutoff=OFFERED)
        return (found[1], self._by_sound[found[0]]) if found else (0.0, "")

    def _respelled(self, correction: Correction, heard: Container[int]) -> Correction:
        """A correction that spares the terms that were heard, and spells terms as listed."""
        if any(correction.before + offset in heard for offset in range(correction.length)):
            return replace(correction, probability=None)
        letters = _letters(text.split(correction.text))
        return replace(correction, text=self._spellings.get(letters, correction.text))


def _runs(indexes: Sequence[int], longest: int) -> Iterator[Sequence[int]]:
    for start in range(len(indexes)):
        for end in range(start + 1, min(start + longest, len(indexes)) + 1):
            yield indexes[start:end]


def _letters(words: Iterable[str]) -> str:
    return "".join(map(_word_letters, words))


@functools.lru_cache(maxsize=1 << 16)
def _word_letters(word: str) -> str:
    """A word's spoken letters, with no markup and no possessive."""
    (bare,) = text.speech([word])
    return "".join(readings(fold(bare).removesuffix("'s"), "en")[0]).replace("'", "")


def _is_rare(word: str, language: str) -> bool:
    return lexicon.zipf_frequency(text.bare(word), language) < NAME_ZIPF


def _score(word: Word, measure: str) -> float:
    """The best that any scorer gives a word by one measure."""
    own = (value for name, value in word.scores.items() if ScoreName.parse(name).variant == measure)
    return max(own, default=0.0)


def _touching(utterance: Utterance, run: Sequence[int]) -> list[Correction]:
    """The proposed corrections that change any word of a run."""
    return [
        each
        for each in utterance.corrections
        if each.length and each.before <= run[-1] and run[0] < each.before + each.length
    ]


def _favours_term(utterance: Utterance, run: Sequence[int], term: str) -> bool:
    """Whether some words only respell a term, or a scorer heard the term more nearly than them."""
    words = utterance.words or ()
    ours = _letters(words[index].text for index in run)
    theirs = _letters(text.split(term))
    touching = _touching(utterance, run)
    is_respelling = sound_key(ours) == sound_key(theirs)
    if not touching:
        # The scorers wrote these very words, so only a spelling that no ear can tell is in doubt.
        return is_respelling and Levenshtein.normalized_similarity(ours, theirs) >= HEARD
    if Levenshtein.normalized_similarity(sound_key(ours), sound_key(theirs)) < HEARD:
        return False
    as_term = Correction(0, 0, term, run[0], run[-1] + 1 - run[0])
    for each in touching:
        both = [min(run[0], each.before), max(run[-1], each.before + each.length - 1)]
        (written, heard), (_, listed) = (_both_ways(words, both, [c]) for c in (each, as_term))
        if _likeness(heard, listed) > _likeness(heard, written):
            return True
    return is_respelling


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """How alike some words are, in their letters and in their sounds."""
    letters = _letters(one), _letters(other)
    sounds = [*map(sound_key, letters)]
    return Levenshtein.normalized_similarity(*letters) + Levenshtein.normalized_similarity(*sounds)


def _both_ways(
    words: Sequence[Word], run: Sequence[int], corrections: Sequence[Correction]
) -> tuple[list[str], list[str]]:
    """The words that a run and its corrections cover, as written and as corrected."""
    start = min([run[0], *(each.before for each in corrections)])
    end = max([run[-1] + 1, *(each.before + each.length for each in corrections)])
    written = [word.text for word in words[start:end]]
    corrected = list(written)
    for each in reversed(corrections):
        first = each.before - start
        corrected[first : first + each.length] = text.split(each.text)
    return written, corrected


def _differing(words: Sequence[Word], run: Sequence[int], term: str) -> tuple[Sequence[int], str]:
    """A run and a term, less the words at either end that they share."""
    parts = text.split(term)
    while len(run) > 1 and len(parts) > 1:
        if _word_letters(words[run[0]].text) == _word_letters(parts[0]):
            run, parts = run[1:], parts[1:]
        elif _word_letters(words[run[-1]].text) == _word_letters(parts[-1]):
            run, parts = run[:-1], parts[:-1]
        else:
            break
    return run, text.join(parts)[0]
