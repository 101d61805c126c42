"""Lays out long recordings with spoiled, untimed transcripts: recordings.py DATA SET -o OUT.

OUT lists each recording's words and the places of its planted errors. The folder `given` beside it
is what `asrconf cut` takes.
"""

import functools
import json
import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import wordfreq
from bench import join_audio
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from asrconf import text
from asrconf.io import formats
from asrconf.io.corpora import librispeech
from asrconf.text.disfluencies import is_filler
from asrconf.text.spelling import sound_key

SPOILED_SHARE = 0.01
CHAPTERS = {"dev": ["1737-146161", "226-122538"], "test": ["19-198", "1088-134318", "7312-92432"]}
INTERVIEWS = {"dev": ["CAR0004"], "test": ["GAS0003", "MSK0001"]}
KINDS = ("swapped", "dropped", "added")

Line = tuple[str | None, list[str]]  # a speaker and their words


def chapters(data: Path, split: str, folder: Path) -> Iterator[tuple[str, list[Line]]]:
    """Each chapter as one recording, and as one paragraph with no punctuation."""
    for name in CHAPTERS[split]:
        (listing,) = (data / "librispeech").rglob(f"{name}.trans.txt")
        clips = librispeech.read_chapter(listing, None)
        join_audio(clips, folder / f"{name}.wav")
        yield name, [(None, " ".join(clip.text for clip in clips).lower().split())]


def interviews(data: Path, split: str, folder: Path) -> Iterator[tuple[str, list[Line]]]:
    for name in INTERVIEWS[split]:
        audio = Path(shutil.copy(data / "interviews" / split / f"{name}.ogg", folder))
        turns = formats.read(data / "interviews" / split / f"{audio.stem}.txt")
        yield name, [(turn.speaker, turn.text.split()) for turn in turns]


@functools.cache
def sounds() -> dict[str, str]:
    return {word: sound_key(word) for word in wordfreq.top_n_list("en", 10_000) if word.isalpha()}


def spoil(word: str, kind: str, chance: random.Random) -> list[str]:
    """A word that sounds much like it but not the same, no word, or a common one before it."""
    if kind != "swapped":
        return [chance.choice(wordfreq.top_n_list("en", 50)), word] if kind == "added" else []
    bare, scorer = text.bare(word), Levenshtein.normalized_similarity
    near = process.extract(sound_key(bare.lower()), sounds(), scorer=scorer, limit=50)
    return [word.replace(bare, chance.choice([w for _, like, w in near if like < 1][:5]))]


def plant(lines: list[Line], chance: random.Random) -> tuple[list[Line], list[tuple[int, str]]]:
    """The spoiled lines, and each error's kind with the index of the word at or after it."""
    spoiled, errors, count = [], [], 0
    places = [
        (row, index)
        for row, (_, words) in enumerate(lines)
        for index, word in enumerate(words)
        if (bare := text.bare(word).lower()).isalpha() and not is_filler(bare, "en")
    ]
    total = round(SPOILED_SHARE * sum(len(words) for _, words in lines))
    kinds = {place: KINDS[n % 3] for n, place in enumerate(chance.sample(places, total))}
    for row, (speaker, words) in enumerate(lines):
        own: list[str] = []
        for index, word in enumerate(words):
            if kind := kinds.get((row, index)):
                errors.append((count + len(own), kind))
            own += spoil(word, kind, chance) if kind else [word]
        spoiled.append((speaker, own))
        count += len(own)
    return spoiled, errors


if __name__ == "__main__":
    data, (corpus, split), output = Path(sys.argv[1]), sys.argv[2].split("-"), Path(sys.argv[4])
    (folder := output.parent / "given").mkdir(parents=True, exist_ok=True)
    truth = {}
    for name, lines in {"chapters": chapters, "interviews": interviews}[corpus](
        data, split, folder
    ):
        lines, errors = plant(lines, random.Random(name))
        written = (f"{who}: " * bool(who) + " ".join(words) + "\n" for who, words in lines if words)
        (folder / f"{name}.txt").write_text("".join(written), encoding="utf-8")
        truth[name] = {"words": [word for _, words in lines for word in words], "errors": errors}
    output.write_text(json.dumps(truth))
