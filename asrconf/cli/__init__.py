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
    cut,
    evaluate,
    flag,
    help,
    matrix,
    prepare,
    retime,
    stages,
    terminal,
    threshold,
    train,
    transcribe,
    translation,
)
from asrconf.errors import InputError, first_line
from asrconf.io import streams

log = logging.getLogger("asrconf")


ABOUT = """Find the words of a speech transcript that are probably wrong.

Start with `asrconf demo`, and then try `asrconf flag talk.mp3 talk.txt`. Give --help after any
command for its options. In place of a file, - means standard input or standard output.
"""
# Each command, with the arguments of the example in its help.
COMMANDS = {
    "Check transcripts": [
        (flag.demo, "-o review.html"),
        (flag.flag, "talk.mp3 talk.srt -o review.html"),
        (flag.fix, "talk.mp3 talk.srt -o fixed.srt"),
        (retime.retime, "film.mkv film.srt -o synced.srt"),
        (convert.convert, "talk.jsonl talk.docx"),
        (compare.compare, "talk.mp3 azure.json whisper.srt"),
        (translation.flag_translation, "letter.en letter.de"),
    ],
    "Corpora": [
        (cut.cut, "recordings/ -o clips --rejects rejects.csv"),
        (prepare.prepare, "commonvoice cv-corpus/en test -o test.jsonl"),
        (transcribe.transcribe, "test.jsonl -o heard.jsonl"),
        (evaluate.evaluate, "scored.jsonl reference.stm"),
        (calibrate.calibrate, "scored.jsonl corrected/ -o mine.json"),
        (threshold.threshold, "scored.jsonl other-engine.ctm"),
    ],
    "Research": [
        (cross_score.cross_score, "data/test --model exp/a --model exp/b -o exp/matrix"),
        (train.train, "train.jsonl --config recipes/conf/small.yaml -o exp/model"),
        (stages.fit, "train.jsonl --scorer exp/model -o exp/fitted"),
        (stages.score, "heard.jsonl --scorer exp/model -o scored.jsonl"),
        (matrix.matrix, "exp/scored --reference test.jsonl -o exp/matrix"),
    ],
}
cli = click.version_option(package_name="asrconf")(help.Group(ABOUT, COMMANDS))


def _name_streams(record: logging.LogRecord) -> bool:
    record.msg, record.args = streams.without_folders(record.getMessage()), None
    return True


def main() -> None:
    log.handlers[:] = [terminal.Warnings()]
    log.handlers[0].addFilter(_name_streams)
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
