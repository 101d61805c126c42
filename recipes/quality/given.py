"""Lists transcripts that need no model: given.py REFERENCE FOLDER -o OUT.

OUT's name picks them: turbo, azure, google or deepspeech; people-N for each clip's Nth attempt;
cleaned for the reference less its fillers and repeats; dropped for it less one word a clip;
swapped for it with one of the call's terms in place of a word; planted-KIND for it with an error of
that kind in each clip that has room, and planted for it with errors of all kinds in some clips;
figures for it with its numbers in digits; reference for it with the word "percent" put back.
"""

import csv
import random
import re
import sys
from dataclasses import replace
from pathlib import Path

import planting
from rapidfuzz.distance import Levenshtein
from text_to_num import alpha2digit

from asrconf.io import formats
from asrconf.text.disfluencies import FILLERS
from asrconf.text.figures import is_figure, is_number, whole_speech
from asrconf.text.lexicon import zipf_frequency
from asrconf.text.normalising import readings
from asrconf.text.spelling import sound_key
from asrconf.transcript import Utterance, Word, words_of

Words = tuple[Word, ...]
TERM_ZIPF = 3.2
PLANTED_SHARE = 0.4  # of the clips


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def cleaned(clip: Utterance) -> Words:
    words = [word for word in clip.words if word.text not in FILLERS]
    for size in (3, 2, 1):
        for start in reversed(range(len(words))):
            if words[start : start + size] == words[start + size : start + 2 * size]:
                del words[start : start + size]
    return tuple(words)


def dropped(clip: Utterance) -> Words:
    choices = [index for index, word in enumerate(clip.words) if word.text not in FILLERS]
    index = random.Random(clip.id).choice(choices)
    return clip.words[:index] + clip.words[index + 1 :] if len(choices) > 1 else clip.words


def call_terms(out: Path) -> list[str]:
    """The rare words of the call's dev references, as its glossary."""
    clips = formats.read(out / "earnings22-dev" / "reference.jsonl")
    words = {word.text for clip in clips for word in clip.words}
    return sorted(w for w in words if len(w) > 2 and zipf_frequency(w, "en") < TERM_ZIPF)


def swapped(clip: Utterance, terms: list[str]) -> Words:
    pairs = [
        (Levenshtein.normalized_similarity(sound_key(word.text), sound_key(term)), index, term)
        for index, word in enumerate(clip.words)
        for term in terms
    ]
    _, index, term = max(pair for pair in pairs if pair[0] < 1)
    return (*clip.words[:index], Word(term), *clip.words[index + 1 :])


def in_figures(clip: Utterance) -> str:
    """A reference as an editor writes it, with numbers from ten on in digits."""
    line = clip.text.lower() if clip.text.isupper() else clip.text
    line = re.sub(r"(?<=\d) percent", "%", alpha2digit(line, "en", threshold=9.5))
    return re.sub(r"(?<=\d)000000\b", " million", re.sub(r"(?<=\d)0{9}\b", " billion", line))


def planted(clips: list[Utterance], data: Path, kind: str) -> dict[str, Words]:
    kinds = [*planting.KINDS.values()]
    spoilers = [planting.KINDS[kind]] if kind else [*kinds, planting.confusions(data)]
    found = {}
    for clip in clips:
        chance, right = random.Random(clip.id + kind), in_figures(clip)
        is_chosen = kind or chance.random() < PLANTED_SHARE
        line = planting.plant(right, spoilers, chance) if is_chosen else right
        found |= {} if kind and line == right else {clip.id: words_of(line)}
    return found


def with_percent(clip: Utterance, turbo: Words) -> Words:
    """Earnings-22's references lost the sign "%". Put it back where turbo has it."""
    heard = whole_speech([word.text for word in turbo], "en")
    ends = [readings(word[:-1], "en")[0][-1:] for word in heard if word.endswith("%")]
    spoken, words = [word.text for word in clip.words], []
    for word, following in zip(spoken, [*spoken[1:], ""], strict=True):
        is_last = not is_number(following, "en") and following != "percent"
        words += [word, "percent"] if (word,) in ends and is_last else [word]
    return words_of(" ".join(words))


def transcripts(clips: list[Utterance], folder: Path, output: Path) -> dict[str, Words]:
    generator = output.stem
    if generator.startswith("planted"):
        return planted(clips, folder.parent, generator.partition("-")[2])
    if generator == "figures":
        lines = {clip.id: in_figures(clip) for clip in clips}
        return {name: words_of(line) for name, line in lines.items() if is_figure(line)}
    if generator == "reference":
        turbo = transcripts(clips, folder, output.with_stem("turbo"))
        return {clip.id: with_percent(clip, turbo[clip.id]) for clip in clips}
    if generator == "swapped":
        terms = call_terms(output.parents[1])
        return {clip.id: swapped(clip, terms) for clip in clips}
    if generator in ("cleaned", "dropped"):
        return {clip.id: (cleaned if generator == "cleaned" else dropped)(clip) for clip in clips}
    if generator == "turbo":
        return {u.id: u.words for path in folder.glob("turbo*.jsonl") for u in formats.read(path)}
    if generator.startswith("people-"):
        own = (r for r in rows(folder / "people.tsv") if f"people-{r['attempt']}" == generator)
        return {Path(row["path"]).stem: words_of(row["sentence"]) for row in own}
    return {Path(r["path"]).stem: words_of(r[generator]) for r in rows(folder / "engines.tsv")}


if __name__ == "__main__":
    reference, folder, output = (Path(sys.argv[index]) for index in (1, 2, 4))
    clips = formats.read(reference)
    words = transcripts(clips, folder, output)
    formats.write(output, (replace(u, words=words[u.id]) for u in clips if u.id in words))
