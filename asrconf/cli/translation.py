"""`asrconf flag-translation`."""

from dataclasses import replace
from pathlib import Path

import click

from asrconf.calibration import presets
from asrconf.calibration.selection import FlagRule
from asrconf.cli import options, terminal
from asrconf.errors import InputError
from asrconf.io import bitext
from asrconf.io.files import STANDARD, check_outputs
from asrconf.pipeline import outputs
from asrconf.pipeline.translation import calibrate_both, select_both
from asrconf.pipeline.warnings import warn_of_calibration
from asrconf.runner.job import Job
from asrconf.runner.journal import journal_beside
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool


@click.command(short_help="Mark the doubtful words of a translation and its source.")
@click.argument("source", type=options.INPUT)
@click.argument("translation", type=options.INPUT, required=False)
@options.outputs("Also write the result: .jsonl for all of it, .txt or .csv for the translation.")
@options.threshold
@options.budget
@click.option(
    "--scorer",
    "scorers",
    multiple=True,
    metavar="MODEL",
    help="A T5 or Marian model that scores the words. May be repeated. "
    f"Default: {presets.TRANSLATOR}.",
)
@options.calibrator
@options.fitted
@options.alignments
@options.reverse_alignments
@click.option(
    "--language", metavar="CODE", help="The language of the translation. Default: detect it."
)
@options.device
@options.cluster
def flag_translation(
    source: Path,
    translation: Path | None,
    paths: tuple[Path, ...],
    threshold: float | None,
    budget: float | None,
    scorers: tuple[str, ...],
    calibrator: Path | None,
    fitted: tuple[Path, ...],
    alignments: tuple[Path, ...],
    reverse_alignments: tuple[Path, ...],
    language: str | None,
    device: str,
    cluster: str | None,
) -> None:
    """Mark the doubtful words of a translation, and the source words behind them.

    Both files hold one sentence on each line. Without a TRANSLATION, the scorer translates first.
    By default, a word is flagged if it is less than 60% likely to be right.
    """
    rule = FlagRule(threshold, budget)
    given = bitext.add_links(bitext.read(source, translation), alignments, reverse_alignments)
    check_outputs(paths, [source, translation, calibrator, *alignments, *reverse_alignments])
    for path in paths:
        if path != STANDARD and not path.name.lower().endswith((".jsonl", ".txt", ".csv", ".tsv")):
            raise InputError(f"{path}: end the name in .jsonl, .txt, .csv or .tsv")
    if not scorers and not calibrator:
        scorers = (presets.TRANSLATOR,)
    names, fusion = presets.choose(None, scorers, calibrator)
    assert isinstance(names, tuple)  # no preset was given
    language = language or bitext.detect_language(given)
    job = Job(names, device, language=language, fitted=fitted)
    items = [[replace(each, language=language)] for each in given]
    if not cluster and not job.scorer.models[0].translates:
        raise InputError(f"{names[0]}: hears audio; give a scorer such as {presets.TRANSLATOR}")
    with Runner(job, cluster) as runner:
        with terminal.progress("Scoring") as progress:
            outcomes = runner.run(items, progress, journal_beside(paths))
            calibrated = Spool(calibrate_both(given, outcomes, fusion, source))
        flagged = Spool(select_both(calibrated, rule))
        done = [each.language or "" for each in flagged if each.calibrated is not None]
        warn_of_calibration(fusion, set(done))
        try:
            if STANDARD not in paths:
                terminal.show_translation(flagged)
        finally:
            outputs.write_all(paths, flagged)
    terminal.exit_if_failed(len(given) - len(done), len(done))
