"""`asrconf cross-score`."""

import functools
import logging
import os
import sys
from pathlib import Path

import click

from asrconf.calibration.presets import CTC, PRESETS
from asrconf.cli import matrix, options, stages
from asrconf.errors import SOME_FAILED, InputError, extra, some
from asrconf.io import formats
from asrconf.io.files import check_outputs, write_whole

NO_TRAINING = "There is no training corpus, so the learned measures are left out."

log = logging.getLogger(__name__)


@click.command(short_help="Make the cross-model matrix of your own models and transcripts.")
@click.argument("tests", metavar="TEST...", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--model",
    "models",
    multiple=True,
    default=[CTC],
    show_default=True,
    metavar="MODEL",
    help="A hub name, folder or ESPnet checkpoint, which transcribes and scores. May be repeated.",
)
@click.option(
    "--transcript",
    "transcripts",
    type=options.PATH,
    multiple=True,
    help="Another engine's words, as a file or a folder, which are scored. May be repeated.",
)
@click.option(
    "--train",
    type=options.PATH,
    help="A corpus to fit the learned measures on. Without it they are left out.",
)
@click.option(
    "--bottleneck",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.5,
    show_default=True,
    help="The autoencoders' width, as a share of the states'.",
)
@stages.measures_option
@click.option(
    "--preset",
    "presets",
    type=click.Choice(list(PRESETS)),
    multiple=True,
    help="Also score with this preset, which gets a row. May be repeated.",
)
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@matrix.ladder_option
@matrix.resample_option
@matrix.resamples_option
@click.option(
    "--stop-after",
    type=click.Choice(["transcribe", "fit", "score"]),
    help="Stop after this step, and make no tables.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Run N models side by side. Each takes its own memory.",
)
@options.language
@options.device
@options.cluster
@options.allow_commands
def cross_score(
    tests: tuple[Path, ...],
    models: tuple[str, ...],
    transcripts: tuple[Path, ...],
    train: Path | None,
    bottleneck: float,
    measures: tuple[str, ...],
    presets: tuple[str, ...],
    output: Path,
    ladder: str,
    resampled: str,
    resamples: int,
    stop_after: str | None,
    jobs: int,
    language: str | None,
    device: str,
    cluster: str | None,
    allow_commands: bool,
) -> None:
    """Let each model score every model's transcript, and tabulate the errors that it finds.

    Each TEST is a subset with its references: a folder or a listing, as `asrconf flag` takes them.
    The same command goes on after a kill, and with a further model redoes only what that changes.
    """
    with extra("research"):
        import matplotlib  # noqa: F401  # missed now, and not after hours of scoring
    from asrconf.research.matrix.cells import short_name
    from asrconf.research.matrix.experiment import Experiment
    from asrconf.research.matrix.listings import Listings, names_of, warn_of_overlap
    from asrconf.research.steps import Steps

    models = tuple(os.path.abspath(each) if os.path.exists(each) else each for each in models)
    names = names_of(models, transcripts)
    model_names, transcript_names = names[: len(models)], names[len(models) :]
    rungs = [name for name in ladder.split(",") if name]
    if unknown := [name for name in rungs if name not in model_names]:
        raise InputError(f"--ladder: {unknown[0]} is none of {', '.join(model_names)}")

    steps, width = Steps(min(jobs, len(models))), bottleneck if train else None
    experiment = Experiment(output, steps, device, cluster, allow_commands, width, measures)
    listings = Listings(language, allow_commands)
    subsets = {path: listings.references(path) for path in tests}
    for path, references in subsets.items():
        matrix.check_speakers(references, path, resampled)
    everything = [each for references in subsets.values() for each in references]
    formats.refuse_duplicates(everything, tests[-1])
    listed = dict(zip(map(experiment.subset, names_of((), tests)), subsets.values(), strict=True))
    subset_files, generators = tuple(listed), []
    listed[experiment.tests] = everything
    if train:
        listed[experiment.train] = listings.references(train)
        warn_of_overlap(listed[experiment.train], everything, train)
    else:
        log.info(NO_TRAINING)
    listings.check_apart(transcripts)
    for name, path in zip(transcript_names, transcripts, strict=True):
        if hypotheses := listings.hypotheses(path, subsets):
            listed[experiment.transcript(name)] = hypotheses
            generators.append(name)
    made = [*map(experiment.transcript, model_names)]
    made += [experiment.scored(one, other) for one in model_names for other in names]
    made += [output / name for name in matrix.OUTPUTS]
    check_outputs([*listed, *made], [*listings.files, *transcripts])
    for path, utterances in listed.items():
        formats.write(path, utterances)

    working = steps.successes(experiment.transcribe, models)
    generators[:0] = [*map(short_name, working)]
    if train and stop_after != "transcribe":
        working = steps.successes(experiment.fit, working)
    if working and stop_after in (None, "score"):
        working = steps.successes(functools.partial(experiment.score, generators), working)
        by_preset = functools.partial(experiment.score_with_preset, generators)
        presets = tuple(filter(by_preset, dict.fromkeys(presets)))
    if not (scorers := [*map(short_name, working)]):
        raise InputError("every model failed, so there is no matrix")
    failures = [*dict.fromkeys([*listings.failures, *experiment.failures])]
    if not stop_after:
        click.get_current_context().invoke(
            matrix.matrix,
            scored=tuple(experiment.scored(one, other) for one in scorers for other in generators),
            references=subset_files,
            output=output,
            ladder=",".join(name for name in rungs if name in scorers),
            preset_folders=tuple((name, experiment.preset(name)) for name in presets),
            resampled=resampled,
            resamples=resamples,
        )
        _note_omissions(output / "matrix.md", bool(train), failures)
    if failures:
        log.error("the matrix lacks all or part of %s, as listed above", some(failures))
        sys.exit(SOME_FAILED)


def _note_omissions(page: Path, is_fitted: bool, failures: list[str]) -> None:
    """Say under the tables what they lack, since they are read long after the run's messages."""
    notes = [] if is_fitted else [NO_TRAINING]
    notes += [f"These failed, in whole or in part: {', '.join(failures)}."] if failures else []
    write_whole(page, [page.read_bytes(), *(f"\n{note}\n".encode() for note in notes)])
