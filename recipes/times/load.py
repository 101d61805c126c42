"""Counts the clips that other libraries load with their audio: load.py METADATA -o OUT."""

import json
import sys
import tempfile
from pathlib import Path

import datasets
import lhotse


def in_datasets(folder: Path) -> int:
    with tempfile.TemporaryDirectory() as cache:
        rows = datasets.load_dataset("audiofolder", data_dir=str(folder), cache_dir=cache)["train"]
        lengths = ((r["audio"].get_all_samples().duration_seconds, r["duration"]) for r in rows)
        return sum(abs(decoded - listed) < 0.01 for decoded, listed in lengths)


def in_lhotse(folder: Path) -> int:
    cuts = lhotse.CutSet.from_file(folder / "cuts.jsonl").to_eager()
    lhotse.validate(cuts, read_data=True)
    return sum(bool(cut.supervisions[0].text) and cut.load_audio().size > 0 for cut in cuts)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).parent
    counts = {"`datasets`": in_datasets(folder), "Lhotse": in_lhotse(folder)}
    Path(sys.argv[3]).write_text(json.dumps(counts))
