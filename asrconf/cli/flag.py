"""`asrconf flag`, `asrconf fix` and `asrconf demo`."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from asrconf.calibration import presets
from asrconf.calibration.selection import check_share
from asrconf.cli import file_options, options, result_options, terminal
from asrconf.cli.result_options import Settings
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.pipeline import fixing, outputs, stored
from asrconf.pipeline.speech import Request, flag_speech
from asrconf.pipeline.warnings import NEEDS_CALIBRATOR, warn_of_flattery
from asrconf.runner.job import Job
from asrconf.runner.journal import journal_beside
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool
from asrconf.transcript import Utterance, recording_key

SAMPLE = Path(__file__).parents[1] / "sample"

log = logging.getLogger(__name__)

_OPTIONS: list[Callable[..., Any]] = [
    click.argument("source", metavar="INPUT", type=options.PATH),
    click.argument("transcript", type=options.PATH, required=False),
    click.option(
        "--also",
        type=options.PATH,
        multiple=True,
        metavar="FILE",
        help="Another engine's transcript of the same audio, as evidence. May be repeated.",
    ),
    *(options.preset, options.scorers, options.language, result_options.add),
    *(options.device, options.float32, options.shard, options.cluster, file_options.add),
]


def _speech_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command(short_help="Mark the words worth checking.")
@options.outputs(".html to review it, .jsonl for all of it, or a format of convert")
@_speech_options
def flag(paths: tuple[Path, ...], **given: Any) -> None:
    """Mark the words worth checking, each with the probability that it is right.

    INPUT is a recording, a folder of recordings, a Kaldi folder or a manifest. TRANSCRIPT is text,
    subtitles or an engine's own file. Audio that has no transcript is transcribed first. Unless
    told otherwise, it flags the words that are less than 40% likely to be right.
    """
    _score_and_deliver(Settings(paths, given), given, None)


@click.command(short_help="Make the corrections that are very likely right.")
@click.option(
    "-o",
    "--output",
    "paths",
    type=options.PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="The corrected transcript, in any format of convert. May be repeated.",
)
@click.option(
    "--min-probability",
    type=options.Share(),
    default=fixing.LEAST_PROBABILITY,
    show_default=True,
    metavar="P",
    help="Make only corrections that are at least this likely to be right.",
)
@_speech_options
def fix(paths: tuple[Path, ...], min_probability: float, **given: Any) -> None:
    """Make the corrections that are very likely right, and flag what is left.

    It takes what flag takes, or a native file that flag wrote, which needs no model. Each change
    is recorded in a .jsonl or .html output, or else beside the first one, in NAME.changes.jsonl.
    convert --undo takes the changes back.
    """
    check_share("probability", min_probability)
    source, first = given["source"], paths[0].absolute()
    kinds = {format for _, format in outputs.formats_of(paths, given["to"])}
    is_recorded = kinds & {"native", "html"} or (first.exists() and first.is_char_device())
    changes = None if is_recorded else first.with_name(f"{first.name}.changes.jsonl")
    settings = Settings(paths, given, changes)
    asks_models = any(given[name] for name in ("transcript", "also", "preset", "scorers"))
    if asks_models or not stored.is_scored(source):
        _score_and_deliver(settings, given, min_probability)
        return
    utterances = formats.read(source)
    settings.delivery.check([source, *(each.audio for each in utterances)])
    arguments = (settings.calibrator, settings.rule, settings.conventions)
    judged = stored.rejudge(utterances, source, *arguments, needs_probabilities=True)
    fixing.check_judged(judged, source)
    fixed = list(fixing.fix_all(judged, min_probability))
    _deliver(fixed, settings, str(source), by_id=len({*map(recording_key, fixed)}) > 1)
    settings.exit_if_above(fixed)


@click.command()
@click.option(
    "-o", "--output", "paths", type=options.PATH, multiple=True, metavar="FILE", help="As for flag."
)
@click.pass_context
def demo(context: click.Context, paths: tuple[Path, ...]) -> None:
    """Flag the mistakes in a short built-in sample."""
    log.info("A few seconds of synthetic speech, and a transcript with mistakes in it:")
    context.invoke(
        flag, source=SAMPLE / "forecast.ogg", transcript=SAMPLE / "forecast.txt", paths=paths
    )


def _score_and_deliver(settings: Settings, given: dict[str, Any], least: float | None) -> None:
    """Flag the input. With a `least` probability, also make the corrections that reach it."""
    delivery, language = settings.delivery, given["language"]
    names, fitted = presets.choose(given["preset"], given["scorers"], settings.calibrator)
    if delivery.needs_wer and not fitted:
        raise InputError(NEEDS_CALIBRATOR)
    if least is not None and not (fitted and fitted.refinements):
        raise InputError(f"these scorers or this calibrator {fixing.NO_CORRECTIONS}")
    job = Job(
        names,
        given["device"],
        given["float32"],
        allow_commands=delivery.allow_commands,
        language=language,
    )
    request = Request(
        audio=given["source"],
        transcript=given["transcript"],
        rule=settings.rule,
        language=language,
        shard=given["shard"],
        journal=journal_beside(delivery.paths),
        delivery=delivery,
        reading=settings.reading,
        also=given["also"],
        conventions=settings.conventions,
    )
    with Runner(job, given["cluster"]) as runner:
        with terminal.progress("Scoring") as progress:
            flagged, inputs = flag_speech(request, runner, fitted, progress)
        if least is not None:
            flagged = Spool(fixing.fix_all(flagged, least))
        if flagged or not inputs.errors:
            name = (given["transcript"] or given["source"]).name
            _deliver(flagged, settings, name, by_id=inputs.is_corpus)
    settings.exit_if_above(flagged)
    terminal.exit_if_failed(len(inputs.errors), len(flagged))


def _deliver(utterances: Iterable[Utterance], settings: Settings, name: str, by_id: bool) -> None:
    if settings.delivery.needs_wer:
        warn_of_flattery(utterances, name)
    # Each is tried whatever happens to the other: a closed pipe, say, or a full disk.
    try:
        terminal.show_transcript(utterances, by_id)
    finally:
        settings.delivery.write(utterances)
    if changes := settings.delivery.changes:
        log.info("The changes are recorded in %s", changes.name)
