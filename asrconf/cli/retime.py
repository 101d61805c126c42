"""`asrconf retime`."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from asrconf.cli import file_options, flag, options, terminal
from asrconf.cli.result_options import Settings
from asrconf.errors import InputError
from asrconf.io.reading import Reading
from asrconf.pipeline import retiming, warnings
from asrconf.runner.spool import Spool


@click.command(short_help="Move subtitles to their speech.")
@click.argument("source", metavar="AUDIO", type=options.INPUT)
@click.argument("transcript", metavar="SUBTITLES", type=options.INPUT, required=False)
@options.outputs("The retimed subtitles, in any format that convert writes.", required=True)
@options.preset
@options.scorers
@options.language
@options.device
@options.float32
@options.cache
@file_options.add
def retime(paths: tuple[Path, ...], **given: Any) -> None:
    """Move each cue to its speech, and change nothing else.

    It mends an offset, another frame rate, inserted and removed scenes, and single bad cues. Cues
    with no speech move with their neighbours. Subtitles that are in sync come back unchanged.

    In place of AUDIO and SUBTITLES it takes a .jsonl file that flag wrote, and then needs no model.
    """
    settings = Settings(paths, given, mark=False)
    _refuse_without_cues(given, settings)
    with contextlib.ExitStack() as stack:
        with _held_until_done():
            flagged = stack.enter_context(flag.load_or_score(settings, given))
            moved = Spool(retiming.retime(flagged.utterances, flagged.name))
        settings.delivery.write(moved)
    terminal.exit_if_failed(flagged.failed, done=1)


def _refuse_without_cues(given: dict[str, Any], settings: Settings) -> None:
    """Refuse what has no cues to move, before any model is loaded."""
    source, path = given["source"], given["transcript"]
    if not path and source.is_file() and not flag.is_scored(given):
        raise InputError(f"{source}: give the recording and its subtitles, or a result of flag")
    if path and path.is_file():
        with _held_until_done(show=False):  # the file is read again, with the same warnings
            cues = Reading(settings.reading).transcript(path)
        if not any("cue" in each.extras for each in cues):
            raise InputError(f"{path}: {retiming.NO_CUES}")


@contextlib.contextmanager
def _held_until_done(show: bool = True) -> Iterator[None]:
    """Hold back the messages about the words, so that a refusal stands alone."""
    held: list[logging.LogRecord] = []

    def passes(record: logging.LogRecord) -> bool:
        if show and not record.name.startswith(warnings.__package__):
            return True
        held.append(record)
        return False

    handlers = logging.getLogger("asrconf").handlers
    for handler in handlers:
        handler.addFilter(passes)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(passes)
    for record in held if show else ():
        logging.getLogger(record.name).handle(record)
