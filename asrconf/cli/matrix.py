"""`asrconf matrix`."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from asrconf.calibration import presets
from asrconf.calibration.calibrator import calibrate
from asrconf.cli import options
from asrconf.errors import InputError, some
from asrconf.evaluation.metrics import RESAMPLES
from asrconf.io import formats
from asrconf.io.files import check_outputs, write_whole
from asrconf.io.inputs import read_corpus
from asrconf.transcript import Utterance, scorers_of

OUTPUTS = (
    *(f"matrix.{suffix}" for suffix in ("json", "csv", "md", "tex")),
    *(f"{plot}.{suffix}" for plot in ("matrix", "curves") for suffix in ("png", "pdf", "svg")),
)

log = logging.getLogger(__name__)

ladder_option = click.option(
    "--ladder",
    metavar="A,B,...",
    default="",
    help="Models from shallow to deep, on which to judge the paper's claims.",
)
resample_option = click.option(
    "--resample",
    "resampled",
    type=click.Choice(["utterances", "speakers"]),
    default="utterances",
    show_default=True,
    help="What the intervals' bootstrap draws.",
)
resamples_option = click.option(
    "--resamples", type=click.IntRange(min=1), default=RESAMPLES, show_default=True
)


@click.command(short_help="Tabulate how well each scorer finds each generator's errors.")
@click.argument("scored", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--reference",
    "references",
    type=options.PATH,
    multiple=True,
    required=True,
    help="A test subset, named after its file. May be repeated.",
)
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@ladder_option
@click.option(
    "--calibrator", type=options.PATH, metavar="FILE", help="Add a row for its confidences."
)
@click.option(
    "--preset",
    "preset_folders",
    type=(click.Choice(list(presets.PRESETS)), options.PATH),
    multiple=True,
    metavar="NAME DIR",
    help="Add a row for a preset. DIR has what score --preset NAME made of each generator's file.",
)
@click.option(
    "--pseudo",
    type=options.PATH,
    metavar="FILE",
    help="Another engine's output, on which to choose thresholds without the references.",
)
@resample_option
@resamples_option
def matrix(
    scored: tuple[Path, ...],
    references: tuple[Path, ...],
    output: Path,
    ladder: str,
    calibrator: Path | None,
    preset_folders: tuple[tuple[str, Path], ...],
    pseudo: Path | None,
    resampled: str,
    resamples: int,
) -> None:
    """Tabulate how well each scorer finds each generator's errors.

    Each SCORED file, from `asrconf score`, is named after its generator. Files of one name hold
    different scorers' scores, and are merged, as are those of different folds. No model is loaded.
    """
    named = {path.stem: path.name for path in scored}
    by_preset = [
        (name, folder / file) for name, folder in preset_folders for file in named.values()
    ]
    inputs = [*scored, *references, calibrator, pseudo, *(path for _, path in by_preset)]
    check_outputs([output / name for name in OUTPUTS], inputs)
    from asrconf.research.matrix import claims, outputs, preset_rows, provenance, translation_claims
    from asrconf.research.matrix.cells import COMPARISONS, cells, combine, with_fusion

    files = defaultdict(list)
    for path in scored:
        files[path.stem].append((str(path), formats.read(path)))
    by_models = [parts.copy() for parts in files.values()]
    everything = [each for parts in files.values() for _, own in parts for each in own]
    for name, path in by_preset:
        everything += (raw := formats.read(path))
        files[path.stem].append((str(path), preset_rows.rate(raw, name, path)))
    generators = {name: combine(parts) for name, parts in files.items()}
    if calibrator:
        for name, own in generators.items():
            names = {key for each in own for word in each.words or () for key in word.scores}
            fitted = presets.for_stored_scores(calibrator, names, Path(files[name][0][0]))
            own[:] = (with_fusion(each, calibrate(each, fitted), "calibrated") for each in own)
    other = read_corpus(pseudo) if pseudo else []
    if len({path.stem for path in references}) < len(references):
        raise InputError("two --reference files have the same name; rename one")
    subsets = {path.stem: read_corpus(path) for path in references}
    for path in references:
        check_speakers(subsets[path.stem], path, resampled)
    found = []
    for path in references:
        given = (subsets[path.stem], generators, resamples, other, resampled == "speakers")
        subset = list(cells(path.stem, *given))
        if all(cell.scorer in COMPARISONS for cell in subset):
            raise InputError(
                f"{path}: none of its ids has scores in {scored[0]} or the other files"
            )
        _warn_of_missing(generators, subsets[path.stem], path)
        found += subset
    # The models' cells keep their places in matrix.csv, whatever they are compared with.
    found.sort(key=lambda cell: cell.scorer in COMPARISONS)
    rungs = [name for name in ladder.split(",") if name]
    both = {cell.scorer for cell in found} & generators.keys()
    if missing := [name for name in rungs if name not in both]:
        raise InputError(
            f"--ladder: {missing[0]} is not both a scorer and a generator: {sorted(both)}"
        )
    for parts in by_models:
        _warn_of_unscored(parts)
    verdicts = [*claims.verdicts(found, rungs), *translation_claims.verdicts(found)]
    origins = provenance.describe(everything, subsets, resampled, resamples)
    contents = outputs.render(found, verdicts, origins, resampled)
    for name in OUTPUTS:
        write_whole(output / name, [contents[name]])
    click.echo(output / "matrix.md")


def check_speakers(references: Sequence[Utterance], path: Path, resampled: str) -> None:
    if resampled != "speakers":
        return
    for each in references:
        if not each.speaker:
            raise InputError(f"{path}: {each.id} names no speaker, which --resample speakers needs")
    if len({each.speaker for each in references}) == 1:
        raise InputError(f"{path}: has one speaker, and --resample speakers needs several")


def _warn_of_missing(
    generators: Mapping[str, Sequence[Utterance]], references: Sequence[Utterance], path: Path
) -> None:
    for name, hypotheses in generators.items():
        known = {each.id for each in hypotheses}
        if lacking := [each.id for each in references if each.id not in known]:
            is_absent = len(lacking) == len(references)
            outcome = "so it has no column there" if is_absent else "whose words count as dropped"
            log.warning("%s: %s lacks %s, %s", path, name, some(lacking), outcome)


def _warn_of_unscored(files: Sequence[tuple[str, Sequence[Utterance]]]) -> None:
    """Name the clips that some of a generator's files have, and one of their scorers lacks."""
    from asrconf.research.matrix.cells import short_name

    everything = dict.fromkeys(each.id for _, utterances in files for each in utterances)
    scored, origins = defaultdict[str, set[str]](set), {}
    for origin, utterances in files:
        if not (scorers := scorers_of(utterances)):
            log.warning("%s: holds no scores", origin)
        # Folds' models share a row by the end of their names.
        for name in map(short_name, scorers):
            scored[name].update(each.id for each in utterances)
            origins[name] = origin
    for name, ids in scored.items():
        if lacking := [each for each in everything if each not in ids]:
            message = "%s: lacks %s, whose words come last in %s's row"
            log.warning(message, origins[name], some(lacking), name)
