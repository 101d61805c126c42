"""`asrconf threshold`."""

import logging
from pathlib import Path

import click

from asrconf.cli import options
from asrconf.errors import InputError
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import rank

log = logging.getLogger(__name__)


@click.command(short_help="Choose a threshold from another engine's transcript.")
@click.argument("scored", type=options.INPUT)
@click.argument("other", type=options.INPUT)
def threshold(scored: Path, other: Path) -> None:
    """Print the --threshold that best finds the words of SCORED that OTHER disagrees with.

    OTHER stands in for a reference. It is another engine's transcript of the same audio, or its
    translation of the same text. No model is loaded.
    """
    ranking = rank(read_labelled(scored, other))
    if not len(ranking.wrong):
        raise InputError(f"{scored}: no word has a confidence; asrconf flag gives them one")
    if (best := ranking.best_threshold()) is None:
        raise InputError(f"{other}: agrees with every word of {scored}; give another engine's")
    log.info("The two differ in %d of %d words", ranking.wrong.sum(), len(ranking.wrong))
    click.echo(f"{min(best, 1):.6g}")
