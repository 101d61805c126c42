"""`asrconf calibrate`."""

import logging
from pathlib import Path

import click

from asrconf.calibration import presets
from asrconf.cli import options
from asrconf.errors import InputError, some
from asrconf.evaluation.labels import LabelRule
from asrconf.evaluation.references import is_review, read_labelled, read_review
from asrconf.io.files import STANDARD, check_outputs
from asrconf.transcript import scorers_of

log = logging.getLogger(__name__)


@click.command(short_help="Fit a calibrator on your own data or scorers.")
@click.argument("files", nargs=-1, required=True, type=options.INPUT, metavar="SCORED... REFERENCE")
@options.output
@options.scorers
@options.lenient
@options.ignore_digits
@click.option(
    "--person-file",
    "by_people",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="One of the SCORED files, if a person wrote its words. The calibrator learns from "
    "these what flag --by-person should expect. May be repeated.",
)
@click.option(
    "--note", metavar="TEXT", help="A description of the data, to keep in the calibrator."
)
def calibrate(
    files: tuple[Path, ...],
    output: Path,
    scorers: tuple[str, ...],
    lenient: bool,
    ignore_digits: bool,
    by_people: tuple[Path, ...],
    note: str | None,
) -> None:
    """Fit a calibrator on SCORED files, from `flag -o` or `score`, and their REFERENCE.

    Files that the review page exported need no reference. The calibrator uses all the scorers in
    the files, unless --scorer picks some of them. No model is loaded.
    """
    from asrconf.calibration import fit, training  # scikit-learn is slow to import

    *scored, reference = files
    rule = LabelRule(lenient, ignore_digits)
    check_outputs([output], [*files, *(reference.iterdir() if reference.is_dir() else ())])
    if not is_review(reference):
        if not scored:
            raise InputError("give one or more scored files, and then their reference")
        data = [read_labelled(path, reference, rule) for path in scored]
    elif all(map(is_review, scored)):
        scored = list(files)
        data = [read_review(path, rule=rule) for path in scored]
    else:
        data = [read_review(reference, path, rule) for path in scored]
    if strays := [path for path in by_people if path not in scored]:
        raise InputError(f"{strays[0]}: is named by --person-file, but is none of the scored files")
    for path, labelled in zip(scored, data, strict=True):
        labelled.by_person = path in by_people
        if labelled.no_reference:
            log.warning("%s: no reference for %s", path, some(labelled.no_reference))
    present = scorers_of(utterance for each in data for utterance in each.utterances)
    names = [*dict.fromkeys(scorers)] or present
    if not names:
        raise InputError(f"{scored[0]}: holds no scores; make it with asrconf flag -o")
    verdicts = [v for labelled in data for row in labelled.wrong for v in row if v is not None]
    drawn = sum(each.drawn_wrong for each in data)
    if (wrong := sum(verdicts) - drawn) < training.FEWEST_EXAMPLES and drawn:
        raise InputError(
            f"{reference}: calibrating needs {training.FEWEST_EXAMPLES} wrong words, "
            f"and the review corrected {wrong}; review more first"
        )
    fitted_on = {
        "note": note,
        "files": [path.name for path in scored],
        "languages": sorted({u.language or "en" for each in data for u in each.utterances}),
        "words": len(verdicts),
        "wrong": wrong,
    }
    fit.fit_calibrator(data, names, fitted_on, presets.shipped_for(names)).save(output)
    line = f"Fitted on {len(verdicts):,} words, {wrong:,} of them wrong: {output}"
    click.echo(line, err=output == STANDARD)
