"""What the terminal shows: transcripts, tables, warnings and progress."""

import contextlib
import heapq
import itertools
import logging
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

import click
import regex

from asrconf import text
from asrconf.calibration import meaning
from asrconf.calibration.wer import Tally
from asrconf.errors import SOME_FAILED
from asrconf.io.formats import clock
from asrconf.io.reading import count
from asrconf.text import figures
from asrconf.transcript import CROSS_TALK, Gap, Utterance, Word, source_side

MOST_OF_MEANING = 20


def harmless(line: str) -> str:
    """Replace control characters, so that users' text cannot steer the terminal."""
    return regex.sub(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]", "\ufffd", line)


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        kind = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        # Not click.echo: a progress bar replaces sys.stderr, to keep messages above itself.
        print(f"asrconf: {kind}{harmless(record.getMessage())}", file=sys.stderr)


def exit_if_failed(failed: int, done: int) -> None:
    if failed:
        click.echo(f"asrconf: error: {failed} of the items failed, as listed above", err=True)
        sys.exit(SOME_FAILED if done else 1)


@contextlib.contextmanager
def progress(task: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. A log gets a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines(task)
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    handle = bar.add_task(task, total=1)

    def report(share: float) -> None:
        bar.start()  # not before the work does, since a download shows a bar of its own
        bar.update(handle, completed=share)

    try:
        yield report
    finally:
        bar.stop()


def _progress_lines(task: str) -> Callable[[float], None]:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 60:
            last = time.monotonic()
            click.echo(f"asrconf: {task}: {share:.0%}", err=True)

    return report


def show_transcript(utterances: Iterable[Utterance], by_id: bool) -> None:
    """Print a line an utterance, led by its id or time. It goes through them four times."""

    def label(utterance: Utterance, time: float | None) -> str:
        return harmless(utterance.id) if by_id else clock.spell(time or 0.0)

    _show_meaning(utterances, label)
    width = max((len(label(each, each.start)) for each in utterances), default=0)
    for each in utterances:
        click.echo(f"{click.style(label(each, each.start).ljust(width), dim=True)}  {_line(each)}")
    tally = Tally.of(utterances)
    click.echo()
    if tally.changes:
        click.echo(f"Made {count(tally.changes, 'change')}, shown in {{braces}}.")
    click.echo(_advice(tally))
    if tally.gaps:
        places = "one place" if tally.gaps == 1 else f"{tally.gaps:,} places"
        click.echo(f"Speech seems to be missing from the transcript in {places}.")
    if tally.unchecked:
        click.echo(f"Could not check {count(tally.unchecked, 'word')}, shown in (parentheses).")
    if tally.is_mismatch:
        click.echo("The transcript does not match the audio.")
    elif tally.wer is not None:
        part = f", in the {tally.words:,} words that were checked"
        click.echo(f"Estimated WER: {wer(tally)}{part * bool(tally.unchecked)}.")


def _show_meaning(
    utterances: Iterable[Utterance], label: Callable[[Utterance, float | None], str]
) -> None:
    """Print the likeliest of the doubts that change the meaning."""
    found = (doubt for each in utterances for doubt in _doubts_of_meaning(each, label))
    rows = [row for _, row in heapq.nsmallest(MOST_OF_MEANING + 1, found)]
    if rows:
        more = f" (the first {MOST_OF_MEANING})" * (len(rows) > MOST_OF_MEANING)
        click.secho(f"Check first, since these change the meaning{more}:", bold=True)
        show_table(rows[:MOST_OF_MEANING])
        click.echo()


def _doubts_of_meaning(
    utterance: Utterance, label: Callable[[Utterance, float | None], str]
) -> Iterator[tuple[tuple[int, float], list[str]]]:
    """For each such doubt, its rank and its row."""
    words = utterance.words or ()
    if not utterance.gaps and not any(word.flagged for word in words):
        return
    of_words, of_gaps = meaning.costly(utterance)
    parts = figures.heads([word.text for word in words], utterance.language or "en")

    def doubt(index: int) -> object:
        """What is the same for neighbours that are one doubt, such as the parts of a figure."""
        word = words[head := parts.get(index, index)]
        return word.flagged and not word.invented and of_words[head]

    for kind, group in itertools.groupby(range(len(words)), doubt):
        if isinstance(kind, str):
            run = [words[index] for index in group]
            written = text.join([word.text for word in run])[0].rstrip(",.;:?!")
            offered = dict.fromkeys(each for word in run for each in word.alternatives[:1])
            other = f', perhaps "{" ".join(offered)}"' * bool(offered)
            row = ["", label(utterance, run[0].start), kind, f'"{written}"{other}']
            yield (meaning.COSTLY.index(kind), min(w.confidence or 1.0 for w in run)), row
    for gap, kind in zip(utterance.gaps, of_gaps, strict=True):
        if kind:
            heard = textwrap.shorten(gap.heard, 60, placeholder=" ...")
            row = ["", label(utterance, gap.start), kind, f'"{heard}" seems to be left out']
            yield (meaning.COSTLY.index(kind), 1 - (gap.probability or 0.5)), row


def show_translation(utterances: Iterable[Utterance]) -> None:
    """Print each source sentence above its translation. It goes through them four times."""
    width = max(len(utterance.id) for utterance in utterances)
    for each in utterances:
        for label, side in ((each.id, source_side(each)), ("=", each)):
            click.echo(f"{click.style(label.rjust(width), dim=True)}  {_line(side)}".rstrip())
    source = Tally.of(map(source_side, utterances))
    click.echo(f"\n{_advice(Tally.of(utterances))}")
    click.echo(f"In the source, flagged {source.flagged:,} of {source.words:,} words.")


def _line(utterance: Utterance) -> str:
    words = utterance.words or ()
    spaces = text.separators([word.text for word in words])
    calibrated = bool(utterance.calibrated)
    parts = [space + _marked(w, calibrated) for space, w in zip(spaces, words, strict=True)]
    for reason, group in itertools.groupby(range(len(words)), lambda i: words[i].unchecked):
        if reason:
            run, why = [*group], "cross-talk" if reason == CROSS_TALK else "not in the audio"
            parts[run[0]] = f"{spaces[run[0]]}({why}: {harmless(words[run[0]].text)}"
            parts[run[-1]] += ")"
    marks = [(gap.before, _gap_mark(gap)) for gap in utterance.gaps]
    for change in utterance.changes:
        own = range(change.before, change.before + change.length)
        was = harmless(text.join([word.text for word in change.was])[0])
        now = "".join(parts[index] for index in own).strip()
        mark = f"{was} -> {now}" if was and now else f"added: {now}" if now else f"removed: {was}"
        marks.append((change.before, click.style(f"{{{mark}}}", fg="green")))
        parts[own.start : own.stop] = ["" for _ in own]
    for before, mark in sorted(marks, key=lambda mark: mark[0])[::-1]:
        parts.insert(before, f" {mark} " if before == 0 else f" {mark}")
    return regex.sub("  +", " ", "".join(parts)).strip(" ") if marks else "".join(parts)


def _gap_mark(gap: Gap) -> str:
    # Every percentage on the screen is the chance that the transcript is right at that place.
    chance = "" if gap.probability is None else f" {percent(1 - gap.probability)}"
    return click.style(f"[missing: {harmless(gap.heard)}{chance}]", fg="yellow", bold=True)


def _marked(word: Word, calibrated: bool) -> str:
    if not word.flagged or word.confidence is None:
        return harmless(word.text)
    number = percent(word.confidence) if calibrated else f"~{word.confidence:.2f}"
    return click.style(f"[{harmless(word.text)} {number}]", fg="red", bold=True)


def percent(probability: float | None) -> str:
    if probability is None:
        return ""
    # No calibrator can vouch for 0% or 100%.
    return "<1%" if probability < 0.01 else f"{min(probability, 0.99):.0%}"


def wer(tally: Tally) -> str:
    """An estimated WER with its interval."""
    if not tally.wer_interval:
        return "-"
    low, high = tally.wer_interval
    return f"{tally.wer:.1%} ({low:.1%} to {high:.1%})"


def _advice(tally: Tally) -> str:
    counts = f"Flagged {tally.flagged:,} of {tally.words:,} words"
    if not tally.calibrated:
        return (
            f"{counts}. The numbers are uncalibrated: they rank words, and are not probabilities."
        )
    if tally.flagged or tally.gaps:
        counts += ". Each percentage is the chance that the transcript is right there"
    digits = 1 if tally.expected_wrong < 20 else 0
    return (
        f"{counts}.\nExpect about {tally.expected_wrong:,.{digits}f} wrong words in all; "
        f"the flags should cover {tally.expected_flagged_wrong:,.{digits}f} of them."
    )


def show_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        click.echo(harmless("  ".join(cells).rstrip()))
