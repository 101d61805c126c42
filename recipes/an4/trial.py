"""Writes the table of the autoencoder's trial: what each variant gains over its own posterior."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from asrconf.evaluation.metrics import RESAMPLES
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import cell
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.cells import cells
from asrconf.research.matrix.claims import METRIC, paired_estimate, series
from asrconf.research.matrix.paper import MEASURES, percent
from asrconf.research.matrix.tables import markdown_table
from asrconf.transcript import ScoreName, Utterance, Word

HEAD = """## A trial of the autoencoder

Each row changes the first fold's `{scorer}` or its autoencoder. All judge the same transcripts,
those of the fold's ladder, and figures are means over those generators. WER is the scorer's own.
Found is the percentage of errors that its `posterior` finds at 20%. A gain is
`dec-auto-posterior`'s over `posterior`, and its change is against the first row. The 95% intervals
are paired and drawn by speaker.

"""
COLUMNS = ["Subset", "Variant", "WER", "found", "gain", "its change", "gain in AP", "its change"]
METRICS = (METRIC, "ap")


def trimmed(utterance: Utterance) -> Utterance:
    """An utterance with only the scores that the table needs, since resampling is slow."""

    def needed(word: Word) -> dict[str, float]:
        return {k: v for k, v in word.scores.items() if ScoreName.parse(k).variant in MEASURES}

    return replace(utterance, words=tuple(replace(w, scores=needed(w)) for w in utterance.words))


def figures(scored: Path, subset: Path, resamples: int) -> np.ndarray:
    """[measure, metric, 1 + resamples]: means over the generators, the measured value first."""
    files = sorted(scored.glob("*.jsonl"))
    generators = {path.stem: [*map(trimmed, formats.read(path))] for path in files}
    found = [*cells(subset.stem, formats.read(subset), generators, resamples, by_speaker=True)]
    return np.array(
        [
            [np.mean([series(c, m) for c in found if c.measure == name], 0) for m in METRICS]
            for name in MEASURES
        ]
    )


def rows(subset: Path, variants: list[list[str]], resamples: int) -> list[list[str]]:
    measured = [figures(Path(scored), subset, resamples) for _, scored, _ in variants]
    gains = [auto - plain for plain, auto in measured]
    table = []
    for (title, _, transcript), (plain, _), gain in zip(variants, measured, gains, strict=True):
        wer = read_labelled(Path(transcript), subset).wer
        row = ["" if table else subset.stem, title, percent(wer), percent(plain[0, 0])]
        for metric, own, usual in zip(METRICS, gain, gains[0], strict=True):
            change = cell(metric, paired_estimate(own - usual)) if table else ""
            row += [cell(metric, paired_estimate(own)), change]
        table.append(row)
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subsets", type=Path, nargs="+")
    parser.add_argument("--scorer", required=True, help="the name of the one that is varied")
    parser.add_argument(
        "--row", nargs=3, action="append", required=True, metavar=("TITLE", "SCORED", "TRANSCRIPT")
    )
    parser.add_argument("--resamples", type=int, default=RESAMPLES)
    parser.add_argument("-o", type=Path, required=True)
    given = parser.parse_args()
    body = [row for subset in given.subsets for row in rows(subset, given.row, given.resamples)]
    write_whole(given.o, [HEAD.format(scorer=given.scorer), markdown_table([COLUMNS, *body])])
