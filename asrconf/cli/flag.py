"""`asrconf flag` and `asrconf demo`."""

import logging
from pathlib import Path

import click

from asrconf import formats, inputs, presets
from asrconf.cli import options, terminal
from asrconf.files import check_outputs
from asrconf.selection import check_choice, select

SAMPLE = Path(__file__).parents[1] / "sample"

log = logging.getLogger(__name__)


@click.command(short_help="Mark the words worth checking.")
@click.argument("source", metavar="INPUT", type=options.PATH)
@click.argument("transcript", type=options.PATH, required=False)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="Also write every word with its times and scores, to a .jsonl file.",
)
@click.option(
    "--threshold",
    type=options.Share(),
    metavar="P",
    help="Flag words less likely than this to be right. Default: 0.5.",
)
@click.option(
    "--budget", type=options.Share(), metavar="10%", help="Flag this share of the words instead."
)
@options.preset
@options.scorers
@click.option("--calibrator", type=options.PATH, metavar="FILE", help="From asrconf calibrate.")
@options.language
@options.device
@options.allow_commands
def flag(
    source: Path,
    transcript: Path | None,
    outputs: tuple[Path, ...],
    threshold: float | None,
    budget: float | None,
    preset: str | None,
    scorers: tuple[str, ...],
    calibrator: Path | None,
    language: str | None,
    device: str,
    allow_commands: bool,
) -> None:
    """Mark the words worth checking, each with the probability that it is right.

    INPUT is a recording, a folder of recordings, a Kaldi folder or a result file. TRANSCRIPT is
    plain text or Whisper JSON. Audio that has no transcript is transcribed first.
    """
    check_choice(threshold, budget)
    for output in outputs:
        formats.writer_for(output)
    gathered = inputs.gather(source, transcript, allow_commands)
    check_outputs(outputs, [*gathered.files, calibrator])
    names, fitted = presets.choose(preset, scorers, calibrator)
    from asrconf.rating import Rater  # imports torch, which takes seconds

    rater = Rater(names, fitted, device, allow_commands)
    with terminal.progress("Scoring") as progress:
        rated = select(rater.rate(gathered, language, progress), threshold, budget)
    if rated:
        # Each is tried whatever happens to the other: a closed pipe, say, or a full disk.
        try:
            terminal.show_transcript(rated, by_id=gathered.is_corpus)
        finally:
            for output in outputs:
                formats.write(output, rated)
    terminal.exit_if_failed(len(gathered.errors), len(rated))


@click.command()
@click.pass_context
def demo(context: click.Context) -> None:
    """Flag the mistakes in a short built-in sample."""
    log.info("A few seconds of synthetic speech, and a transcript with mistakes in it:")
    context.invoke(flag, source=SAMPLE / "forecast.ogg", transcript=SAMPLE / "forecast.txt")
