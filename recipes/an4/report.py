"""Writes RESULTS.md: the pooled matrix, the folds, and what they took. POOLED FIRST_LADDER."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from bench import machine

from asrconf.evaluation.references import read_labelled
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.tables import markdown_table
from asrconf.research.telephone import DEGRADATION

# Each kind of step, and the records that it leaves in a fold's folder.
STEPS = {
    "list and degrade": ("lists/*.time", "subsets/*.time"),
    "train": ("models/*.time",),
    "transcribe": ("transcripts/*.time",),
    "fit": ("fitted/*.time",),
    "score": ("scored/*/*.time",),
}
POOLED_STEPS = {
    "find the noise level": "snr.txt.time",
    "score with the presets": "presets/*/*.time",
    "tabulate": "matrix.time",
}


def speakers(listing: Path) -> list[str]:
    return sorted({each.speaker for each in formats.read(listing)})


def fold_table(folds: list[Path], ladders: list[Path]) -> str:
    models = sorted((path.name for path in folds[0].glob("transcripts/*.jsonl")), key=by_depth)
    rows = [["Fold", "speakers trained on", "tested", *(Path(name).stem for name in models)]]
    for number, (fold, ladder) in enumerate(zip(folds, ladders, strict=True), 1):
        subsets = [fold / "subsets/clean.jsonl", fold / "subsets/telephone.jsonl"]
        counts = (len(speakers(each)) for each in (ladder / "lists/train.jsonl", subsets[0]))
        rates = (
            " / ".join(f"{100 * read_labelled(path, each).wer:.1f}" for each in subsets)
            for path in (fold / "transcripts" / name for name in models)
        )
        rows.append([str(number), *map(str, counts), *rates])
    return (
        "## The folds\n\nA model's cell is its WER on `clean` / `telephone`. The training settings "
        "were tuned on these speakers of the first fold: "
        f"{', '.join(speakers(folds[0] / 'lists/held-out.jsonl'))}.\n\n{markdown_table(rows)}"
    )


def by_depth(name: str) -> tuple[int, str]:
    return len(name), name


def line(pooled: Path) -> str:
    clips = formats.read(pooled / "subsets/telephone.jsonl")
    levels = sorted({each.extras[DEGRADATION]["snr_db"] for each in clips})
    found = pooled / "snr.txt"
    is_searched = found.exists() and levels == [float(found.read_text())]
    return (
        "## The telephone line\n\n`telephone` is synthetic: the `clean` speech in the band of "
        "{} to {} Hz, ".format(*clips[0].extras[DEGRADATION]["band_hz"])
        + f"with white noise {' or '.join(f'{each:g}' for each in levels)} dB below it.\n"
        + ((pooled / "noise.md").read_text() if is_searched else "")
    )


def cost(records: Iterable[Path]) -> list[str]:
    steps = [json.loads(path.read_text()) for path in records]
    minutes = (sum(step[key] for step in steps) / 60 for key in ("seconds", "cpu_seconds"))
    peak = max((step["gigabytes"] for step in steps), default=0)
    return [str(len(steps)), *(f"{each:.1f}" for each in minutes), f"{peak:.2f}"]


def times(pooled: Path, folds: list[Path], ladders: list[Path]) -> str:
    # The first fold's ladder lies in another folder, beside the transcripts of a run without folds.
    homes = {"train": ladders, "fit": ladders}
    records = {
        name: [path for home in homes.get(name, folds) for p in patterns for path in home.glob(p)]
        for name, patterns in STEPS.items()
    }
    records |= {name: [*pooled.glob(pattern)] for name, pattern in POOLED_STEPS.items()}
    records["**all**"] = [path for paths in records.values() for path in paths]
    rows = [["Steps", "number", "minutes", "processor minutes", "peak of one, GB"]]
    rows += [[name, *cost(paths)] for name, paths in records.items() if paths]
    return (
        "## Time and memory\n\nThe sums of the steps' own times, stopped attempts included. Folds "
        f"that run side by side overlap. The folds were pooled on {machine()}.\n\n"
        f"{markdown_table(rows)}"
    )


if __name__ == "__main__":
    pooled, first_ladder = map(Path, sys.argv[1:])
    folds = sorted(pooled.glob("fold-*"), key=lambda path: by_depth(path.name))
    ladders = [first_ladder, *folds[1:]]
    sections = [fold_table(folds, ladders), line(pooled), times(pooled, folds, ladders)]
    write_whole(pooled / "RESULTS.md", ["\n".join([(pooled / "matrix.md").read_text(), *sections])])
    print(pooled / "RESULTS.md")
