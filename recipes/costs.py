"""Prints the time that a matrix's steps took, from their stamps: costs.py FOLDER."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from bench import machine

from asrconf.research.matrix.tables import markdown_table

STEPS = {
    "train": "models/*.done",
    "find the noise level": "noise.json.done",
    "transcribe": "transcripts/*.done",
    "fit": "fitted/*.done",
    "score": "scored/*/*.done",
    "score with the presets": "presets/*/*.done",
    "transcribe by attention alone": "attention/*.done",
}


def section(folders: Sequence[Path]) -> str:
    rows = [["Step", "number", "minutes in all", "minutes for the longest"]]
    for name, pattern in STEPS.items():
        stamps = [path for folder in folders for path in folder.glob(pattern)]
        if minutes := [json.loads(path.read_text())["seconds"] / 60 for path in stamps]:
            rows.append([name, str(len(minutes)), f"{sum(minutes):.1f}", f"{max(minutes):.1f}"])
    return (
        "## Time\n\nSteps that run side by side overlap, and a step that was resumed counts only "
        f"its last part. The tables were made on {machine()}.\n\n{markdown_table(rows)}"
    )


if __name__ == "__main__":
    print("\n" + section([Path(sys.argv[1])]), end="")
