"""Writes the table of the autoencoder's trial: what each variant gains over its own posterior."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from asrconf.evaluation.metrics import RESAMPLES, Estimate
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import cell
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.cells import cells
from asrconf.research.matrix.claims import METRIC, judge, series
from asrconf.research.matrix.paper import MEASURES, percent
from asrconf.research.matrix.tables import markdown_table
from asrconf.transcript import ScoreName, Utterance

HEAD = """## A trial of the autoencoder

One change at a time to one scorer of the first fold. Each variant judges the same transcripts, those
of the fold's ladder, and figures are means over those generators. WER is the scorer's own. Found is
the percentage of errors that its `posterior` finds at 20%. A gain is `dec-auto-posterior`'s over
that, and its change is against the first row. The 95% intervals are paired and drawn by speaker.

"""
COLUMNS = ["Subset", "Variant", "WER", "found", "gain", "its change", "gain in AP", "its change"]


def compared(utterance: Utterance) -> Utterance:
    """An utterance without the scores that the table has no use for, which are slow to resample."""
    words = (
        replace(
            w, scores={k: v for k, v in w.scores.items() if ScoreName.parse(k).variant in MEASURES}
        )
        for w in utterance.words
    )
    return replace(utterance, words=tuple(words))


def figures(scored: Path, subset: Path, resamples: int) -> np.ndarray:
    """[measure, found at 20% and AP, the measured value and then each resample's]."""
    files = sorted(scored.glob("*.jsonl"))
    generators = {path.stem: [*map(compared, formats.read(path))] for path in files}
    found = [*cells(subset.stem, formats.read(subset), generators, resamples, by_speaker=True)]
    return np.array(
        [
            [np.mean([series(c, m) for c in found if c.measure == name], 0) for m in (METRIC, "ap")]
            for name in MEASURES
        ]
    )


def with_interval(metric: str, values: np.ndarray) -> str:
    found = next(judge("", "", "", values), None)
    return cell(metric, found and Estimate(found.value, found.low, found.high))


def rows(subset: Path, variants: list[list[str]], resamples: int) -> list[list[str]]:
    table, first_gains = [], None
    for title, scored, transcript in variants:
        plain, auto = figures(Path(scored), subset, resamples)
        gains, wer = auto - plain, read_labelled(Path(transcript), subset).wer
        row = ["" if table else subset.stem, title, percent(wer), percent(plain[0, 0])]
        for index, metric in enumerate((METRIC, "ap")):
            row.append(with_interval(metric, gains[index]))
            row.append(with_interval(metric, (gains - first_gains)[index]) if table else "")
        first_gains = first_gains if table else gains
        table.append(row)
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subsets", type=Path, nargs="+")
    parser.add_argument(
        "--row", nargs=3, action="append", required=True, metavar=("TITLE", "SCORED", "TRANSCRIPT")
    )
    parser.add_argument("--resamples", type=int, default=RESAMPLES)
    parser.add_argument("-o", type=Path, required=True)
    given = parser.parse_args()
    body = [row for subset in given.subsets for row in rows(subset, given.row, given.resamples)]
    write_whole(given.o, [HEAD, markdown_table([COLUMNS, *body])])
