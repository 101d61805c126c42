"""`asrconf flag`, `asrconf fix` and `asrconf demo`."""

import contextlib
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from asrconf.calibration import presets, stages
from asrconf.calibration.selection import check_share
from asrconf.cli import file_options, options, result_options, terminal
from asrconf.cli.result_options import Settings
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.files import STANDARD
from asrconf.pipeline import api, fixing, outputs, stored, verdicts
from asrconf.pipeline.speech import Request, flag_speech
from asrconf.pipeline.warnings import NEEDS_CALIBRATOR, warn_of_flattery
from asrconf.runner.job import Job
from asrconf.runner.journal import journal_beside
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool
from asrconf.transcript import Utterance, recording_key

SAMPLE = Path(__file__).parents[1] / "sample"
ALL = slice(None)  # the only shard

log = logging.getLogger(__name__)

_OPTIONS: list[Callable[..., Any]] = [
    click.argument("source", metavar="INPUT", type=options.INPUT),
    click.argument("transcript", type=options.INPUT, required=False),
    click.option(
        "--also",
        type=options.INPUT,
        multiple=True,
        metavar="FILE",
        help="Another transcript of the same audio, to use as evidence. May be repeated.",
    ),
    *(options.preset, options.scorers, options.language, options.as_json, result_options.add),
    *(options.device, options.float32, options.cache, options.shard, options.cluster),
    file_options.add,
]


@dataclass(frozen=True)
class _Flagged:
    utterances: Iterable[Utterance]
    name: str  # of the transcript
    is_corpus: bool
    failed: int = 0  # items of a corpus


def _speech_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command(short_help="Mark the words of a transcript that are probably wrong.")
@options.outputs(
    "Also write the result: .html to review it, .jsonl to keep all of it, or any format that "
    "convert writes."
)
@_speech_options
def flag(paths: tuple[Path, ...], **given: Any) -> None:
    """Mark the words that are probably wrong, each with the probability that it is right.

    INPUT is a recording, a folder of recordings, a Kaldi folder or a manifest. TRANSCRIPT is text,
    subtitles or an engine's own file. Audio that has no transcript is transcribed first. By
    default, a figure, a name or a negation is flagged at a smaller doubt than an article is.
    """
    settings = Settings(paths, given)
    with _score(settings, given) as flagged:
        _deliver(flagged.utterances, flagged, settings)
    _exit(flagged.utterances, flagged, settings)


@click.command(short_help="Make the corrections that are very likely right.")
@options.outputs("The corrected transcript, in any format that convert writes.", required=True)
@click.option(
    "--min-probability",
    type=options.Share(),
    default=fixing.LEAST_PROBABILITY,
    show_default=True,
    metavar="P",
    help="Make only the corrections that are at least this likely to be right.",
)
@_speech_options
def fix(paths: tuple[Path, ...], min_probability: float, **given: Any) -> None:
    """Make the corrections that are very likely right, and show what is left to check.

    It takes the same inputs as flag. It also takes a .jsonl file that flag wrote, and then needs
    no model. The corrected file has no marks in it, unless you give --mark.

    A .jsonl or .html output records each change. Without one, the changes are recorded beside the
    first output, in NAME.changes.jsonl. convert --undo takes them back.
    """
    check_share("probability", min_probability)
    settings = Settings(paths, given, _changes_file(paths, given["to"]), mark=False)
    with load_or_score(settings, given, to_fix=True) as flagged:
        fixed = Spool(api.fix_flagged(flagged.utterances, flagged.name, min_probability))
        _deliver(fixed, flagged, settings)
    _exit(fixed, flagged, settings)


@click.command()
@options.outputs("Also write the result, as flag does.")
@click.pass_context
def demo(context: click.Context, paths: tuple[Path, ...]) -> None:
    """Flag the mistakes in a short built-in sample."""
    log.info("A few seconds of synthetic speech, and a transcript with mistakes in it:")
    context.invoke(
        flag, source=SAMPLE / "forecast.ogg", transcript=SAMPLE / "forecast.txt", paths=paths
    )


def _changes_file(paths: tuple[Path, ...], to: str | None) -> Path | None:
    """Where to record the changes, unless an output records them or no output is a file."""
    if {"native", "html"} & {format for _, format in outputs.formats_of(paths, to)}:
        return None
    files = (path.absolute() for path in paths if path != STANDARD and not path.is_char_device())
    return next((path.with_name(f"{path.name}.changes.jsonl") for path in files), None)


def is_scored(given: dict[str, Any]) -> bool:
    """Whether the input is a result of `flag`, with no option that asks for the models again."""
    asks_models = any(map(given.get, ("transcript", "also", "preset", "scorers")))
    return not asks_models and stored.is_scored(given["source"])


def load_or_score(
    settings: Settings, given: dict[str, Any], to_fix: bool = False
) -> contextlib.AbstractContextManager[_Flagged]:
    return _load(settings, given) if is_scored(given) else _score(settings, given, to_fix)


@contextlib.contextmanager
def _load(settings: Settings, given: dict[str, Any]) -> Iterator[_Flagged]:
    """Flag a scored file with no model."""
    utterances = formats.read(source := given["source"])
    settings.delivery.check([source, *(each.audio for each in utterances)])
    chosen = set([*dict.fromkeys(map(recording_key, utterances))][given.get("shard", ALL)])
    utterances = [each for each in utterances if recording_key(each) in chosen]
    arguments = (settings.calibrator, settings.rule, settings.conventions)
    judged = stored.rejudge(utterances, source, *arguments, needs_probabilities=True)
    yield _Flagged(judged, source.name, len({*map(recording_key, judged)}) > 1)


@contextlib.contextmanager
def _score(settings: Settings, given: dict[str, Any], to_fix: bool = False) -> Iterator[_Flagged]:
    """Flag the input with the models. A corpus can be resumed until the block has ended."""
    delivery, language = settings.delivery, given["language"]
    names, fitted = presets.choose(given["preset"], given["scorers"], settings.calibrator)
    if delivery.needs_wer and not fitted:
        raise InputError(NEEDS_CALIBRATOR)
    if to_fix and not (fitted and fitted.has(stages.RECORDING)):
        raise InputError(f"these scorers or this calibrator {fixing.NO_CORRECTIONS}")
    job = Job(
        names,
        given["device"],
        given["float32"],
        given["cache"],
        allow_commands=delivery.allow_commands,
        language=language,
    )
    request = Request(
        audio=given["source"],
        transcript=given["transcript"],
        rule=settings.rule,
        language=language,
        shard=given.get("shard", ALL),
        journal=journal_beside(delivery.paths),
        delivery=delivery,
        reading=settings.reading,
        also=given.get("also", ()),
        conventions=settings.conventions,
    )
    with Runner(job, given.get("cluster")) as runner:
        with terminal.progress("Scoring") as progress:
            flagged, inputs = flag_speech(request, runner, fitted, progress)
        if inputs.errors and not flagged:
            terminal.exit_if_failed(len(inputs.errors), 0)
        name = (given["transcript"] or given["source"]).name
        yield _Flagged(flagged, name, inputs.is_corpus, len(inputs.errors))


def _deliver(utterances: Iterable[Utterance], flagged: _Flagged, settings: Settings) -> None:
    if settings.delivery.needs_wer:
        warn_of_flattery(utterances, flagged.name)
    # Each is tried whatever happens to the other: a closed pipe, say, or a full disk.
    try:
        if not settings.delivery.prints:
            terminal.show_transcript(utterances, flagged.is_corpus)
    finally:
        settings.delivery.write(utterances)
    verdicts.warn(utterances)
    if changes := settings.delivery.changes:
        log.info("The changes are recorded in %s", changes.name)


def _exit(utterances: Iterable[Utterance], flagged: _Flagged, settings: Settings) -> None:
    settings.exit_if_above(utterances)
    terminal.exit_if_failed(flagged.failed, done=1)
