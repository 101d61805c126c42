"""`asrconf convert`."""

from pathlib import Path

import click

from asrconf import outputs
from asrconf.cli import options
from asrconf.errors import InputError
from asrconf.inputs import read_corpus
from asrconf.selection import check_choice, keep, select


@click.command(short_help="Convert a transcript to another format.")
@click.argument("source", metavar="IN", type=options.PATH)
@click.argument("output", metavar="OUT", type=options.PATH)
@options.threshold
@options.budget
@options.min_confidence
@options.allow_commands
def convert(
    source: Path,
    output: Path,
    threshold: float | None,
    budget: float | None,
    min_confidence: float | None,
    allow_commands: bool,
) -> None:
    """Convert a transcript. IN's format is told by its content, and OUT's by its name.

    \b
    .jsonl            the native file      .srt .vtt        subtitles
    .json             as Whisper's         .ctm .stm .trn   for sclite
    .html             the review page      .csv .tsv        a row a word
    .txt              plain text           .labels.txt      for Audacity
    .manifest.json    for NeMo             no suffix        a Kaldi folder

    Flags stay as they are, unless --threshold or --budget sets them anew. No model is loaded.
    """
    check_choice(threshold, budget, min_confidence)
    utterances = read_corpus(source)
    if not utterances:
        raise InputError(f"{source}: holds no transcript")
    outputs.check([output], [source, *(each.audio for each in utterances)])
    if threshold is not None or budget is not None:
        utterances = list(select(utterances, threshold, budget))
    outputs.write(output, keep(utterances, min_confidence), allow_commands)
