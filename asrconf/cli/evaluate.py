"""`asrconf evaluate`."""

import json
import logging
from pathlib import Path
from typing import Any

import click

from asrconf.calibration.selection import FlagRule
from asrconf.cli import options, terminal
from asrconf.errors import InputError, some
from asrconf.evaluation.labels import Labelled, LabelRule
from asrconf.evaluation.levels import LEVELS
from asrconf.evaluation.metrics import Estimate
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import COLUMNS, cell, report
from asrconf.pipeline.stored import rejudge

UNMATCHED = {
    "no_reference": "with no reference, left out",
    "no_hypothesis": "with a reference only, left out",
    "empty_reference": "with an empty reference, whose words count as wrong",
    "empty_hypothesis": "with no words, whose reference counts as deleted",
}

log = logging.getLogger(__name__)


@click.command(short_help="Measure the confidences against a reference.")
@click.argument("scored", type=options.INPUT)
@click.argument("reference", type=options.INPUT)
@options.as_json
@click.option("--score", "scores", multiple=True, metavar="NAME", help="Also judge this raw score.")
@options.calibrator
@click.option(
    "--level",
    type=click.Choice([name.split()[0] for name in LEVELS]),
    default="target",
    show_default=True,
    help="For a translation, judge its sentences, its source words or its target words.",
)
@options.lenient
@options.ignore_digits
def evaluate(
    scored: Path,
    reference: Path,
    as_json: bool,
    scores: tuple[str, ...],
    calibrator: Path | None,
    level: str,
    lenient: bool,
    ignore_digits: bool,
) -> None:
    """Judge the confidences in SCORED against REFERENCE, with 95% intervals.

    SCORED is a file from `flag -o`, or any transcript with confidences. REFERENCE is a transcript
    in any format, a Kaldi folder or its text file. No model is loaded.
    """
    labelled = read_labelled(scored, reference, LabelRule(lenient, ignore_digits))
    if calibrator:
        labelled.utterances = rejudge(labelled.utterances, scored, calibrator, FlagRule())
    labelled = next(view for name, view in LEVELS.items() if name.startswith(level))(labelled)
    present = _score_names(labelled)
    if unknown := [name for name in scores if name not in present]:
        raise InputError(f"{scored}: has no score {unknown[0]!r}; it has {sorted(present)}")
    figures = report(labelled, scores)
    for key, meaning in UNMATCHED.items():
        if figures[key]:
            log.warning("%d %s: %s", len(figures[key]), meaning, some(figures[key]))
    if as_json:
        click.echo(json.dumps(figures, indent=1))
    else:
        _show(figures)


def _score_names(labelled: Labelled) -> set[str]:
    return {name for u in labelled.utterances for word in u.words or () for name in word.scores}


def _show(figures: dict[str, Any]) -> None:
    wer = "-" if figures["wer"] is None else f"{figures['wer']:.1%}"
    click.echo(
        "Utterances {utterances:,}, reference words {reference_words:,}, WER {0}: "
        "{substitutions:,} substituted, {insertions:,} inserted, {deletions:,} deleted.\n"
        "Of the transcript's {words:,} words {wrong:,} are wrong; "
        "of the {flagged:,} flagged, {flagged_wrong:,} are.".format(wer, **figures)
    )
    if (gaps := figures["gaps"])["reported"]:
        recall = "" if gaps["recall"] is None else f" (recall {gaps['recall']:.0%})"
        click.echo(
            f"Of the {gaps['reported']:,} gaps {gaps['right']:,} are real "
            f"(precision {gaps['precision']:.0%}); they hold {gaps['found']:,} "
            f"of the {figures['deletions']:,} deleted words{recall}."
        )
    click.echo()
    scores = figures["scores"]
    if not scores:
        log.warning("no word has a confidence to judge; asrconf flag gives them one")
        return
    rows = [["", *scores], ["words scored", *(f"{s['words']:,}" for s in scores.values())]]
    for metric, title in COLUMNS.items():
        row = [title]
        for score in scores.values():
            row.append(cell(metric, Estimate(**score[metric]) if metric in score else None))
            if ceiling := score.get(
                metric.replace("found", "ceiling") if "found" in metric else ""
            ):
                row[-1] += f" of {100 * ceiling['value']:.0f} possible"
        rows.append(row)
    terminal.show_table(rows)
