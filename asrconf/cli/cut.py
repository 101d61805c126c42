"""`asrconf cut`."""

from pathlib import Path
from typing import Any

import click

from asrconf.cli import file_options, flag, options, result_options, terminal
from asrconf.cli.result_options import Settings
from asrconf.cutting.choosing import Lengths
from asrconf.pipeline import training_set
from asrconf.pipeline.training_set import TrainingSet
from asrconf.pipeline.warnings import warn_of_flattery


def _seconds(name: str, default: float, meaning: str) -> Any:
    kind = click.FloatRange(min=0)
    return click.option(
        name, type=kind, default=default, show_default=True, metavar="S", help=meaning
    )


@click.command(short_help="Cut long recordings into clips to train on.")
@click.argument("source", metavar="INPUT", type=options.INPUT)
@click.argument("transcript", type=options.INPUT, required=False)
@click.option(
    "-o",
    "--output",
    type=options.PATH,
    required=True,
    metavar="FOLDER",
    help="The folder to write.",
)
@click.option(
    "--to",
    type=click.Choice(["huggingface", *training_set.LISTINGS], case_sensitive=False),
    metavar="NAME",
    help="Also list the clips for nemo, lhotse or kaldi.",
)
@_seconds("--min-seconds", Lengths.shortest, "The shortest clip.")
@_seconds("--max-seconds", Lengths.longest, "The longest clip.")
@click.option(
    "--min-confidence",
    type=options.Share(),
    metavar="P",
    help="Cut around the words below P. Default: around all that are in some doubt.",
)
@result_options.target_wer
@result_options.rejects
@result_options.summary
@result_options.glossary
@result_options.verbatim
@result_options.by_person
@options.preset
@options.scorers
@options.calibrator
@options.language
@options.device
@options.float32
@options.cache
@options.shard
@options.cluster
@options.allow_commands
@file_options.add_reading
def cut(output: Path, min_seconds: float, max_seconds: float, **given: Any) -> None:
    """Cut long recordings with imperfect transcripts into a training set.

    It takes the same inputs as flag, or a .jsonl file that flag wrote. The transcripts need no
    times. Each clip has one speaker, and starts and ends in a pause. Doubtful words, missing speech
    and cross-talk are cut around.

    FOLDER gets FLAC files and a metadata.jsonl, as the datasets library loads them. With --shard,
    each shard gets a folder inside it.
    """
    names = ("to", "min_confidence", "target_wer", "rejects", "summary", "allow_commands")
    wanted = TrainingSet(
        [training_set.shard_folder(output, given["shard"])],
        lengths=Lengths(min_seconds, max_seconds),
        **{name: given[name] for name in names},
    )
    with flag.load_or_score(Settings(wanted.paths, given, delivery=wanted), given) as flagged:
        warn_of_flattery(flagged.utterances, flagged.name)
        with terminal.progress("Cutting") as progress:
            outcome = wanted.cut(flagged.utterances, progress)
    for line in training_set.describe(outcome):
        click.echo(line, err=wanted.prints)
    terminal.exit_if_failed(flagged.failed + len(outcome.errors), done=1)
