"""Prints each trained model's size and word error rates: decoders.py FOLDER [MODEL...]"""

import sys
from pathlib import Path

import safetensors.numpy

from asrconf.evaluation.references import read_labelled
from asrconf.research.matrix.paper import percent
from asrconf.research.matrix.tables import markdown_table

SEARCHES = {"joint": "transcripts", "attention alone": "attention"}


def table(out: Path, models: list[str], trained: Path) -> str:
    subsets = sorted(out.glob("subsets/*.jsonl"))
    rows = [["Model", "parameters", *(f"{s.stem}, {name}" for name in SEARCHES for s in subsets)]]
    for model in models:
        weights = safetensors.numpy.load_file(trained / model / "model.safetensors")
        rates = [
            percent(read_labelled(out / folder / f"{model}.jsonl", subset).wer)
            for folder in SEARCHES.values()
            for subset in subsets
        ]
        rows.append([model, f"{sum(w.size for w in weights.values()) / 1e6:.1f} M", *rates])
    return markdown_table(rows)


if __name__ == "__main__":
    out = Path(sys.argv[1])
    trained = [path.name for path in out.glob("models/layers-*/")]
    models = sys.argv[2:] or sorted(trained, key=lambda name: (len(name), name))
    print(f"\n## The models' word error rates\n\n{table(out, models, out / 'models')}", end="")
