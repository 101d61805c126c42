"""Writes RESULTS.md: the pooled matrix, the folds, and what they took. FOLDER MODEL..."""

import json
import sys
from pathlib import Path

import costs
import decoders
from noise_level import outcome

from asrconf.evaluation.references import read_labelled
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.paper import percent
from asrconf.research.matrix.tables import markdown_table
from asrconf.research.telephone import DEGRADATION


def speakers(listing: Path) -> list[str]:
    return sorted({each.speaker for each in formats.read(listing)})


def fold_table(pooled: Path, models: list[str]) -> str:
    rows = [["Fold", "speakers trained on", "tested", *models]]
    for fold in sorted(pooled.glob("fold-*/"), key=lambda path: (len(path.name), path)):
        subsets = [fold / "subsets/clean.jsonl", fold / "subsets/telephone.jsonl"]
        counts = (len(speakers(each)) for each in (fold / "lists/train.jsonl", subsets[0]))
        rates = (
            " / ".join(percent(read_labelled(path, each).wer) for each in subsets)
            for path in (fold / f"transcripts/{model}.jsonl" for model in models)
        )
        rows.append([fold.name.removeprefix("fold-"), *map(str, counts), *rates])
    tuned_on = ", ".join(speakers(pooled / "fold-1/prepared/held-out.jsonl"))
    return (
        "## The folds\n\nA model's cell is its WER on `clean` / `telephone`. The recipe's settings "
        "were tuned on the `held-out` speakers, whom the first fold tests: "
        f"{tuned_on}.\n\n{markdown_table(rows)}"
    )


def telephone_line(pooled: Path) -> str:
    line = formats.read(pooled / "subsets/telephone.jsonl")[0].extras[DEGRADATION]
    head = (
        "## The telephone line\n\n`telephone` is synthetic: the `clean` speech in the band of "
        "{band_hz[0]} to {band_hz[1]} Hz, with white noise at a signal-to-noise ratio of "
        "{snr_db:g} dB."
    ).format(**line)
    record = pooled / "fold-1/noise.json"
    found = json.loads(record.read_text()) if record.exists() else {}
    if found.get("snr_db") != line["snr_db"]:
        return f"{head} That level was given with `--snr`; this run did not search for it.\n"
    rows = [["Signal-to-noise ratio", "WER"], ["clean", percent(found["clean_wer"])]]
    rows += [[f"{snr} dB", percent(wer)] for snr, wer in found["tried"]]
    return (
        f"{head} It was set on the `held-out` speakers. {outcome(found)}\n\n{markdown_table(rows)}"
    )


if __name__ == "__main__":
    pooled, models = Path(sys.argv[1]), sys.argv[2:]
    rates = decoders.table(pooled, models, pooled / "fold-1/models")
    sections = [
        fold_table(pooled, models),
        f"## The models' word error rates\n\n{rates}",
        telephone_line(pooled),
        costs.section([*pooled.glob("fold-*/")]),
    ]
    write_whole(pooled / "RESULTS.md", ["\n".join([(pooled / "matrix.md").read_text(), *sections])])
    print(pooled / "RESULTS.md")
