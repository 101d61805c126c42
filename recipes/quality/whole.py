"""Lays out whole recordings with their transcripts: whole.py DATA CORPUS SPLIT -o OUT.

OUT lists the references. Beside it, each generator gets a folder that `asrconf flag` takes.
"""

import random
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import planting

from asrconf.io import formats
from asrconf.transcript import Utterance, words_of

# The share of turns that get a planted error, which keeps a transcript about as good as a real one.
PLANTED_SHARE = 0.4


def interviews(data: Path, split: str) -> Iterator[tuple[Path, dict[str, list[str]]]]:
    """Each recording, and its lines by generator."""
    for audio in sorted((data / "interviews" / split).glob("*.ogg")):
        turns = formats.read(audio.with_suffix(".txt"))
        lines = {"reference": [each.text for each in turns]}
        for generator in ("whisper-base", "turbo"):
            for path in (data / "interviews" / generator).glob(f"{audio.stem}.*"):
                lines[generator] = [each.text for each in formats.read(path)]
        kinds = {f"planted-{kind}": [spoiler] for kind, spoiler in planting.KINDS.items()}
        if split == "dev":
            kinds = {"planted": [*planting.KINDS.values(), planting.confusions(data)]}
        for generator, spoilers in kinds.items():
            chance = random.Random(audio.stem + generator)
            lines[generator] = [
                planting.plant(line, spoilers, chance) if chance.random() < PLANTED_SHARE else line
                for line in lines["reference"]
            ]
        yield audio, lines


def ami(data: Path, split: str) -> Iterator[tuple[Path, dict[str, list[str]]]]:
    turns = sorted(formats.read(data / "ami/reference.stm"), key=lambda each: each.start)
    for audio in sorted((data / "ami/audio").glob("*.ogg")):
        turbo = formats.read(data / "ami/turbo" / f"{audio.stem}.json")
        own = (each for each in turns if each.recording == audio.stem)
        yield audio, {"reference": [each.text for each in own], "turbo": [u.text for u in turbo]}


def lay_out(audio: Path, lines: Mapping[str, list[str]], out: Path) -> Utterance:
    """Write a recording's transcripts, each beside a link to it. Returns its reference."""
    for generator, own in lines.items():
        (folder := out / generator).mkdir(parents=True, exist_ok=True)
        (folder / audio.name).unlink(missing_ok=True)
        try:
            (folder / audio.name).symlink_to(audio.resolve())
        except OSError:
            shutil.copy(audio, folder)
        (folder / f"{audio.stem}.txt").write_text("\n".join(own) + "\n", encoding="utf-8")
    return Utterance(audio.stem, words_of(" ".join(lines["reference"])))


if __name__ == "__main__":
    data, corpus, split, output = Path(sys.argv[1]), sys.argv[2], sys.argv[3], Path(sys.argv[5])
    recordings = {"interviews": interviews, "ami": ami}[corpus](data, split)
    formats.write(output, [lay_out(*each, output.parent) for each in recordings])
