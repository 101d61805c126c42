"""`asrconf cross-score`."""

import logging
import os
import sys
from pathlib import Path

import click

from asrconf.calibration.presets import CTC
from asrconf.cli import matrix, options
from asrconf.errors import SOME_FAILED, InputError, extra, some
from asrconf.io import formats
from asrconf.io.files import check_outputs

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
    help="A Hugging Face name or a folder, which transcribes and scores. May be repeated.",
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
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@matrix.ladder_option
@matrix.resample_option
@matrix.resamples_option
@options.language
@options.device
@options.allow_commands
def cross_score(
    tests: tuple[Path, ...],
    models: tuple[str, ...],
    transcripts: tuple[Path, ...],
    train: Path | None,
    output: Path,
    ladder: str,
    resampled: str,
    resamples: int,
    language: str | None,
    device: str,
    allow_commands: bool,
) -> None:
    """Let each model score every model's transcript, and tabulate the errors that it finds.

    Each TEST is a subset with its references: a folder or a listing, as `asrconf flag` takes them.
    The same command goes on after a kill, and with a further model redoes only what that changes.
    """
    with extra("research"):
        import matplotlib  # noqa: F401  # missed now, and not after hours of scoring
    from asrconf.research.matrix.experiment import Experiment
    from asrconf.research.matrix.listings import Listings, names_of, warn_of_overlap

    models = tuple(os.path.abspath(each) if os.path.isdir(each) else each for each in models)
    names = names_of(models, transcripts)
    model_names, transcript_names = names[: len(models)], names[len(models) :]
    rungs = [name for name in ladder.split(",") if name]
    if unknown := [name for name in rungs if name not in model_names]:
        raise InputError(f"--ladder: {unknown[0]} is none of {', '.join(model_names)}")

    experiment = Experiment(output, device, allow_commands)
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
        log.info("There is no --train, so the learned measures are left out")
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
        experiment.write(path, utterances)

    working = [model for model in models if experiment.transcribe(model)]
    generators[:0] = [Path(model).name for model in working]
    scorers = [Path(m).name for m in working if experiment.score(m, generators, bool(train))]
    if not scorers:
        raise InputError("every model failed, so there is no matrix")
    click.get_current_context().invoke(
        matrix.matrix,
        scored=tuple(experiment.scored(one, other) for one in scorers for other in generators),
        references=subset_files,
        output=output,
        ladder=",".join(name for name in rungs if name in scorers),
        resampled=resampled,
        resamples=resamples,
    )
    if failures := [*dict.fromkeys([*listings.failures, *experiment.failures])]:
        log.error("the matrix lacks all or part of %s, as listed above", some(failures))
    if failures or not experiment.steps.is_complete:
        sys.exit(SOME_FAILED)
