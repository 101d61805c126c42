"""The stages that run models over a listing. They meet in the native file."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from asrconf import formats
from asrconf.cli import options, terminal
from asrconf.errors import InputError
from asrconf.files import check_outputs
from asrconf.inputs import read_corpus
from asrconf.presets import choose_scorers
from asrconf.transcript import Utterance

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@click.command()
@click.argument("source", metavar="INPUT", type=options.PATH)
@options.output
@click.option("--model", "name", default="openai/whisper-base", show_default=True, metavar="MODEL")
@click.option("--full-window", is_flag=True, help="Pad Whisper's input to 30 s, as others do.")
@click.option(
    "--ctc-weight",
    type=click.FloatRange(0, 1),
    help="For ESPnet's joint search; 0 is the attention decoder alone. Default: as in training.",
)
@options.cache
@options.device
@options.float32
@options.allow_commands
def transcribe(
    source: Path,
    output: Path,
    name: str,
    full_window: bool,
    ctc_weight: float | None,
    cache: Path | None,
    device: str,
    float32: bool,
    allow_commands: bool,
) -> None:
    """Transcribe a listing or a Kaldi folder, with the model's own confidence."""
    utterances = _read([source], [output])[0]
    from asrconf import models, scoring

    model = models.load(name, device, float32)
    model.full_window = full_window
    if ctc_weight is not None:
        if not model.ctc_weight:
            raise InputError(f"{name}: has no joint search for --ctc-weight to weight")
        model.ctc_weight = ctc_weight
    with terminal.progress("Transcribing") as progress:
        results = scoring.Scorer([model], cache, allow_commands).transcribe(utterances, progress)
        done = _good(results, [utterance.id for utterance in utterances])
    formats.write(output, done)
    terminal.exit_if_failed(len(utterances) - len(done), len(done))


@click.command(short_help="Fit the autoencoders and indexes on a model's states.")
@click.argument("source", metavar="INPUT", type=options.PATH)
@click.option("--scorer", "name", required=True, metavar="MODEL")
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@click.option(
    "--bottleneck",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.5,
    show_default=True,
    help="The autoencoders' width, as a share of the states'.",
)
@click.option("--states", type=click.IntRange(min=1), metavar="N", help="Use only the first N.")
@options.cache
@options.device
@options.float32
@options.allow_commands
def fit(
    source: Path,
    name: str,
    output: Path,
    bottleneck: float,
    states: int | None,
    cache: Path | None,
    device: str,
    float32: bool,
    allow_commands: bool,
) -> None:
    """Fit the autoencoders and indexes on a model's states over INPUT's references."""
    references = read_corpus(source)
    check_outputs([output / "measures.json"], [source])
    from asrconf import fitting, models, scoring

    scorer = scoring.Scorer([models.load(name, device, float32)], cache, allow_commands)
    with terminal.progress("Fitting") as progress:
        failed = fitting.fit(scorer, references, output, bottleneck, states, progress)
    terminal.exit_if_failed(failed, len(references) - failed)


@click.command()
@click.argument("sources", metavar="INPUT...", type=options.PATH, nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=options.PATH,
    multiple=True,
    required=True,
    metavar="FILE",
    help="One for each INPUT.",
)
@options.preset
@options.scorers
@click.option(
    "--fitted",
    type=options.PATH,
    multiple=True,
    metavar="DIR",
    help="Learned measures for one of the scorers, from asrconf fit. May be repeated.",
)
@options.cache
@options.device
@options.float32
@options.allow_commands
def score(
    sources: tuple[Path, ...],
    outputs: tuple[Path, ...],
    preset: str | None,
    scorers: tuple[str, ...],
    fitted: tuple[Path, ...],
    cache: Path | None,
    device: str,
    float32: bool,
    allow_commands: bool,
) -> None:
    """Give words their raw scores. Transcripts of one clip share its encoding."""
    if len(sources) != len(outputs):
        raise InputError(f"give one -o for each of the {len(sources)} inputs")
    names = choose_scorers(preset, scorers)
    clips: dict[tuple[object, ...], dict[int, Utterance]] = {}
    listings = _read(sources, outputs)
    for number, utterances in enumerate(listings):
        for each in utterances:
            clips.setdefault((each.id, each.audio, each.start, each.end), {})[number] = each
    from asrconf import models, scoring

    scorer = scoring.Scorer(
        [models.load(name, device, float32) for name in names], cache, allow_commands
    )
    if fitted:
        from asrconf.measures import learned  # needs the research extra

        scorer.learned = dict(learned.load(folder, scorer.models) for folder in fitted)
    with terminal.progress("Scoring") as progress:
        results = scorer.score([list(clip.values()) for clip in clips.values()], progress)
        paired = (
            result if isinstance(result, InputError) else dict(zip(clip, result, strict=True))
            for clip, result in zip(clips.values(), results, strict=True)
        )
        done = _good(paired, [str(key[0]) for key in clips])
    for number, output in enumerate(outputs):
        scored = {clip[number].id: clip[number] for clip in done if number in clip}
        formats.write(output, (scored[u.id] for u in listings[number] if u.id in scored))
    terminal.exit_if_failed(len(clips) - len(done), len(done))


def _read(sources: Sequence[Path], outputs: Sequence[Path]) -> list[list[Utterance]]:
    for output in outputs:
        formats.writer_for(output)
    listings = [read_corpus(source) for source in sources]
    check_outputs(outputs, [*sources, *(each.audio for listed in listings for each in listed)])
    return listings


def _good(results: Iterable[Result | InputError], ids: Sequence[str]) -> list[Result]:
    good = []
    for name, result in zip(ids, results, strict=True):
        if isinstance(result, InputError):
            log.error("%s: %s", name, result)
        else:
            good.append(result)
    return good


COMMANDS = [transcribe, fit, score]
