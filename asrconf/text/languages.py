"""Telling a text's language from its words, and which scorers know it."""

import functools
import statistics
from collections.abc import Collection, Sequence
from typing import Any

from asrconf.text import lexicon
from asrconf.text.normalising import fold
from asrconf.text.splitting import bare, join

UNKNOWN = "und"  # as in ISO 639
# The languages of nvidia/parakeet-tdt-0.6b-v3, which are needed before it is downloaded.
PARAKEET_TDT = frozenset(
    "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split()
)
# The other languages, by the smallest Whisper whose error rate on FLEURS is about 20% or less,
# or 30% for the large one (Radford et al., 2023, appendix D). It hears no others well enough.
WHISPER_SMALL = frozenset("ca id ja ko ms tr vi zh".split())
WHISPER_LARGE = frozenset("ar az bs gl he hi mk no ta th tl ur".split())
SCORED = PARAKEET_TDT | WHISPER_SMALL | WHISPER_LARGE

SAMPLE_WORDS = 300
# Text whose words are this common in English spares loading the identifier.
SURELY_ENGLISH_ZIPF = 5.0
# Before its words are seen, a text is this many times likelier to be in a language that has a
# scorer, and in that of the rest of its corpus.
SCORED_PRIOR, CORPUS_PRIOR = 20, 1000
SURE = 0.5
# So few plain words, such as a name, are taken for English unless they are common in another.
FEWEST_TELLING = 6
# A sentence is in another language than the rest if its words are this much commoner there.
LEAD_ZIPF = 1.0
FEWEST_TO_CHANGE = 4


def primary_code(tag: str) -> str:
    """The code "zh" for "zh-CN" or "ZH_cn"."""
    return tag.lower().replace("_", "-").partition("-")[0]


def identify(words: Sequence[str], corpus: str | None = None) -> str | None:
    """The language of these words, or None if they do not tell.

    A short text leans on the language of its `corpus`.
    """
    tokens = _tokens(words[:SAMPLE_WORDS])
    is_plain = all(map(str.isascii, tokens))
    if not tokens:
        return corpus or ("en" if words else None)
    if is_plain and lexicon.looks_english(tokens, SURELY_ENGLISH_ZIPF) and not corpus:
        return "en"
    weights = {
        code: probability * SCORED_PRIOR ** (code in SCORED) * CORPUS_PRIOR ** (code == corpus)
        for code, probability in _probabilities(tokens).items()
    }
    best = max(weights, key=weights.__getitem__)
    if best != corpus and lexicon.looks_english(tokens) and _lead(tokens, best, "en") <= 0:
        return "en"
    if is_plain and len(tokens) < FEWEST_TELLING and _lead(tokens, best, "en") < LEAD_ZIPF:
        return corpus or "en"
    return best if weights[best] >= SURE * sum(weights.values()) else corpus


def likeliest(words: Sequence[str], codes: Sequence[str]) -> str:
    """Of these languages, the one that the words are likeliest in; with no words, the first."""
    if len(codes) < 2 or not (tokens := _tokens(words[:SAMPLE_WORDS])):
        return codes[0] if codes else UNKNOWN
    return max(codes, key=lambda code: _commonness(tokens, code))


def of_sentences(sentences: Sequence[Sequence[str]], main: str) -> list[str]:
    """The language of each sentence of a text that is mostly in one."""
    tokens = [*map(_tokens, sentences)]
    found = [_other_than(main, each) for each in tokens]
    present = {main, *filter(None, found)}
    codes: list[str] = []
    for own, code in zip(tokens, found, strict=True):
        codes.append(code or _commonest(own, present, codes[-1] if codes else main))
    return codes


def _other_than(main: str, tokens: Sequence[str]) -> str | None:
    """A sentence's language, if that is surely not the main one."""
    if len(tokens) < FEWEST_TO_CHANGE:
        return None
    if lexicon.has_frequencies(main) and _commonness(tokens, main) >= lexicon.ENGLISH_ZIPF:
        return None
    code = identify(tokens)
    if code not in SCORED or code == main or not code:
        return None
    if lexicon.has_frequencies(code) and lexicon.has_frequencies(main):
        is_common = _commonness(tokens, code) >= lexicon.ENGLISH_ZIPF
        return code if is_common and _lead(tokens, code, main) >= LEAD_ZIPF else None
    return code if _probabilities(tokens)[code] >= 0.99 else None


def _commonest(tokens: Sequence[str], codes: Collection[str], previous: str) -> str:
    """Which of some languages a sentence is in. It stays in the previous one unless it tells."""
    if len(codes) < 2 or not tokens:
        return previous
    best = max(sorted(codes), key=lambda code: _commonness(tokens, code))
    return best if _lead(tokens, best, previous) >= LEAD_ZIPF / len(tokens) else previous


def _lead(tokens: Sequence[str], code: str, other: str) -> float:
    return _commonness(tokens, code) - _commonness(tokens, other)


def _commonness(tokens: Sequence[str], code: str) -> float:
    """The mean Zipf frequency of some words in a language. Without a list, it is middling."""
    if not lexicon.has_frequencies(code):
        return 3.0
    return statistics.fmean(lexicon.zipf_frequency(token, code) for token in tokens)


def _tokens(words: Sequence[str]) -> list[str]:
    """The words that tell a language. Figures do not, nor do spelled-out letters."""
    tokens = (fold(bare(word)) for word in words)
    return [t for t in tokens if (len(t) > 1 or not t.isascii()) and not any(map(str.isdigit, t))]


def _probabilities(tokens: Sequence[str]) -> dict[str, float]:
    ranked = _identifier().rank(join(tokens)[0])
    # Codes of three letters are of dialects and small languages, which no scorer tells apart.
    return {code: float(chance) for code, chance in reversed(ranked) if len(code) == 2}


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
