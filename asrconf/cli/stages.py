"""`asrconf fit` and `asrconf score`, and what stages that run models over a listing share."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from asrconf.calibration.presets import choose_scorers, scorers_for_fitted
from asrconf.cli import options, terminal
from asrconf.errors import InputError, extra
from asrconf.io import bitext
from asrconf.io.files import check_outputs
from asrconf.io.inputs import read_corpus
from asrconf.io.reading import Reading
from asrconf.measures import custom
from asrconf.pipeline import outputs as writing
from asrconf.runner.job import Item, Job, Outcome
from asrconf.runner.journal import journal_beside
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool
from asrconf.transcript import Utterance, source_side

log = logging.getLogger(__name__)

measures_option = click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="MODULE:FUNCTION",
    help="Also score with your own function of a trace. May be repeated.",
)


@click.command(short_help="Fit the autoencoders and indexes on a model's states.")
@click.argument("source", metavar="INPUT", type=options.PATH)
@click.option("--scorer", "name", required=True, metavar="MODEL")
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@click.option(
    "--bottleneck",
    "bottlenecks",
    type=click.FloatRange(0, 1, min_open=True),
    multiple=True,
    default=[0.5],
    show_default=True,
    help="The autoencoders' width, as a share of the states'. May be repeated.",
)
@click.option(
    "--aligner",
    "aligners",
    type=click.IntRange(1, 8192),
    multiple=True,
    metavar="UNITS",
    help="For translation: also fit an internal alignment of this size. May be repeated.",
)
@click.option("--states", type=click.IntRange(min=1), metavar="N", help="Use only the first N.")
@click.option(
    "--random-start",
    is_flag=True,
    help="Start the autoencoders from random weights, not from the principal components.",
)
@click.option(
    "--epochs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Train the autoencoders on every state N times. Default: at most 3,000 random batches.",
)
@options.cache
@options.device
@options.float32
@options.allow_commands
def fit(
    source: Path,
    name: str,
    output: Path,
    bottlenecks: tuple[float, ...],
    aligners: tuple[int, ...],
    states: int | None,
    random_start: bool,
    epochs: int | None,
    cache: Path | None,
    device: str,
    float32: bool,
    allow_commands: bool,
) -> None:
    """Fit the autoencoders and indexes on a model's states over INPUT's references."""
    references = read_corpus(source)
    check_outputs([output / "measures.json"], [source])
    with extra("research"):
        from asrconf.research.fitting.autoencoder import Training
        from asrconf.research.fitting.fit import Sizes, fit_measures

    sizes = Sizes(bottlenecks, aligners, Training(random_start, epochs))
    scorer = Job((name,), device, float32, cache, allow_commands).scorer
    with terminal.progress("Fitting") as progress:
        failed = fit_measures(scorer, references, output, sizes, states, progress)
    terminal.exit_if_failed(failed, len(references) - failed)


@click.command()
@click.argument("sources", metavar="INPUT...", type=options.INPUT, nargs=-1, required=True)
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
@options.fitted
@measures_option
@options.alignments
@options.reverse_alignments
@options.cache
@options.device
@options.float32
@options.shard
@options.cluster
@options.allow_commands
def score(
    sources: tuple[Path, ...],
    outputs: tuple[Path, ...],
    preset: str | None,
    scorers: tuple[str, ...],
    fitted: tuple[Path, ...],
    measures: tuple[str, ...],
    alignments: tuple[Path, ...],
    reverse_alignments: tuple[Path, ...],
    cache: Path | None,
    device: str,
    float32: bool,
    shard: slice,
    cluster: str | None,
    allow_commands: bool,
) -> None:
    """Give words their raw scores. Transcripts of one clip share its encoding."""
    if len(sources) != len(outputs):
        raise InputError(f"give one -o for each of the {len(sources)} inputs")
    names = choose_scorers(preset, scorers)
    if fitted and not scorers:
        from asrconf.measures import learned  # needs the research extra

        names = scorers_for_fitted(preset, [*map(learned.fitted_for, fitted)])
    elif measures and not scorers:
        names = scorers_for_fitted(preset, [])
    job = Job(names, device, float32, cache, allow_commands, measures=custom.load(measures))
    clips: dict[tuple[object, ...], dict[int, Utterance]] = {}
    check_outputs(outputs, [*alignments, *reverse_alignments])
    for number, utterances in enumerate(read_listings(sources, outputs)):
        for each in bitext.add_links(utterances, alignments, reverse_alignments):
            key = (each.id, each.audio, each.start, each.end, each.channel, source_side(each).text)
            clips.setdefault(key, {})[number] = each
    chosen = list(clips.values())[shard]
    items, scored, done = [list(clip.values()) for clip in chosen], [Spool() for _ in outputs], 0
    partly_done = 0
    with Runner(replace(job, fitted=fitted), cluster) as runner:
        with terminal.progress("Scoring") as progress:
            outcomes = runner.run(items, progress, journal_beside(outputs))
            for index, hypotheses in successes(items, outcomes):
                done += 1
                partly_done += custom.report_failures(hypotheses, job.measures)
                for number, hypothesis in zip(chosen[index], hypotheses, strict=True):
                    scored[number].append(hypothesis)
        for output, utterances_of_one in zip(outputs, scored, strict=True):
            writing.write(output, utterances_of_one, allow_commands)
    terminal.exit_if_failed(len(items) - done + partly_done, done)


def read_listings(sources: Sequence[Path], outputs: Sequence[Path]) -> list[list[Utterance]]:
    """Each source's utterances. Outputs that would overwrite any input are refused."""
    reading = Reading()
    listings = [reading.corpus(source) for source in sources]
    writing.check(
        outputs, [*reading.files, *(each.audio for listed in listings for each in listed)]
    )
    return listings


def successes(
    items: Sequence[Item], outcomes: Iterable[Outcome]
) -> Iterator[tuple[int, list[Utterance]]]:
    """The outcomes that are no errors, each with its item's index."""
    for index, outcome in enumerate(outcomes):
        if isinstance(outcome, InputError):
            log.error("%s: %s", items[index][0].id, outcome)
        else:
            yield index, outcome
