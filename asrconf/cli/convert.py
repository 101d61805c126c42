"""`asrconf convert`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from asrconf.cli import file_options, options, result_options
from asrconf.cli.result_options import Settings
from asrconf.errors import InputError, some
from asrconf.io.audio import probe
from asrconf.io.reading import Reading
from asrconf.pipeline import fixing, stored
from asrconf.pipeline.warnings import warn_of_flattery
from asrconf.transcript import recording_name

log = logging.getLogger(__name__)


@click.command(short_help="Convert a transcript to another format.")
@click.argument("source", metavar="IN", type=options.INPUT)
@click.argument("output", metavar="OUT", type=options.PATH)
@click.option(
    "--audio", type=options.PATH, metavar="FILE", help="The recording that IN transcribes."
)
@click.option("--undo", is_flag=True, help="Take back the changes that fix made.")
@result_options.add
@file_options.add
def convert(source: Path, output: Path, audio: Path | None, undo: bool, **given: Any) -> None:
    """Convert a transcript. The format of IN is detected, and the name of OUT picks its format:

    \b
    .jsonl            the native file      .srt .vtt        subtitles
    .json             as Whisper's         .ctm .stm .trn   for sclite
    .html             the review page      .csv .tsv        one row for each word
    .txt              plain text           .labels.txt      for Audacity
    .docx .xlsx       Word, Excel          .TextGrid        for Praat
    .manifest.json    for NeMo             no suffix        a Kaldi folder
    .ass .ttml .sbv   more subtitles       .lrc             lyrics

    If IN is subtitles, text, a table or a Word file, or was made from one, an OUT of that format
    is a copy of it with only the corrections changed.

    --to lhotse and --to huggingface write those manifests to a .jsonl file. --to csv-listing and
    --to tsv-listing write one row for each utterance, and --to csv-words one for each word.

    Flags stay as they are, unless --threshold or --budget sets them anew. With --calibrator,
    --glossary, --verbatim or --by-person, the scores in a native file are judged again. No model
    is loaded.
    """
    settings = Settings([output], given, mark=not undo)
    reading, delivery = Reading(settings.reading), settings.delivery
    utterances = reading.corpus(source)
    if not any(each.words is not None or each.audio or each.source for each in utterances):
        raise InputError(f"{source}: holds no transcript")
    if audio:
        probe(audio)
        if len(names := {recording_name(each) for each in utterances}) > 1:
            raise InputError(f"{source}: is about {some(sorted(names))}; --audio names only one")
        utterances = [replace(each, audio=str(audio)) for each in utterances]
    utterances = reading.choose_audio(utterances, source)
    delivery.check([*reading.files, *(each.audio for each in utterances)])
    if undo and not any(each.changes for each in utterances):
        raise InputError(f"{source}: records no changes; give the .jsonl file that fix wrote")
    if undo:
        utterances = [*map(fixing.undo, utterances)]
    arguments = (settings.calibrator, settings.rule, settings.conventions, delivery.needs_wer)
    utterances = stored.rejudge(utterances, source, *arguments)
    if delivery.needs_wer:
        warn_of_flattery(utterances, source.name)
    delivery.write(utterances)
    if summary := reading.summary():
        log.info("%s", summary)
    settings.exit_if_above(utterances)
