"""Prints the time and memory that a matrix's steps took, from their records: costs.py FOLDER."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench import machine

from asrconf.research.matrix.tables import markdown_table

STEPS = {
    "train": "models/*.time",
    "transcribe": "transcripts/*.time",
    "fit": "fitted/*.time",
    "score": "scored/*/*.time",
    "score with the presets": "presets/*/*.time",
    "tabulate": "matrix.time",
}


def cost(records: Sequence[Path]) -> list[str]:
    steps = [json.loads(path.read_text()) for path in records]
    minutes = (sum(step[key] for step in steps) / 60 for key in ("seconds", "cpu_seconds"))
    peak = max(step["gigabytes"] for step in steps)
    return [str(len(steps)), *(f"{each:.1f}" for each in minutes), f"{peak:.2f}"]


def section(records: Mapping[str, Sequence[Path]], remark: str) -> str:
    """The table of each kind of step, and of all of them."""
    everything = {**records, "**all**": [path for paths in records.values() for path in paths]}
    rows = [["Steps", "number", "minutes", "processor minutes", "peak of one, GB"]]
    rows += [[name, *cost(paths)] for name, paths in everything.items() if paths]
    return (
        "## Time and memory\n\nThe sums of the steps' own times, stopped attempts included. "
        f"{remark}\n\n{markdown_table(rows)}"
    )


if __name__ == "__main__":
    found = {name: [*Path(sys.argv[1]).glob(pattern)] for name, pattern in STEPS.items()}
    print("\n" + section(found, f"They ran on {machine()}."), end="")
