"""The command line: the only place that prints or exits."""

import atexit
import gc
import io
import logging
import signal
import sys

import click

from asrconf.cli import (
    calibrate,
    compare,
    convert,
    cross_score,
    evaluate,
    flag,
    matrix,
    prepare,
    stages,
    terminal,
    threshold,
    train,
    translation,
)
from asrconf.errors import InputError, first_line

log = logging.getLogger("asrconf")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="asrconf")
def cli() -> None:
    """Find the words of a speech transcript that are probably wrong.

    Start with `asrconf demo`, then `asrconf flag talk.mp3 talk.txt`.
    """


for command in (
    *(flag.demo, flag.flag, flag.fix, compare.compare, convert.convert),
    *(evaluate.evaluate, calibrate.calibrate),
    *(translation.flag_translation, threshold.threshold),
    *(prepare.prepare, train.train, *stages.COMMANDS, matrix.matrix, cross_score.cross_score),
):
    cli.add_command(command)


def main() -> None:
    log.handlers[:] = [terminal.Warnings()]
    log.setLevel(logging.INFO)
    log.propagate = False
    # Torch and transcripts are millions of objects with few cycles; searching them takes seconds.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    # Unwind on a kill, so that half-written and temporary files are removed.
    for kill in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(kill) != signal.SIG_IGN:  # as under nohup
            signal.signal(kill, lambda number, frame: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe the local code page, which lacks most of the world's words.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        cli(prog_name="asrconf")
    except InputError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        log.error("%s: %s", error.filename or "the system refused", first_line(error))
        sys.exit(1)
