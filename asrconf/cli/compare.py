"""`asrconf compare`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from asrconf.calibration import presets
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.wer import Tally, summary_record
from asrconf.cli import options, result_options, terminal
from asrconf.errors import InputError
from asrconf.io import streams
from asrconf.io.files import STANDARD, write_whole
from asrconf.io.formats import clock
from asrconf.io.reading import ReadOptions
from asrconf.pipeline import warnings
from asrconf.pipeline.comparing import Difference, differences, score_versions
from asrconf.pipeline.delivery import Delivery
from asrconf.pipeline.speech import Request
from asrconf.runner.job import Job
from asrconf.runner.run import Runner


@click.command(short_help="Rank several transcripts of the same audio.")
@click.argument("source", metavar="AUDIO", type=options.INPUT)
@click.argument("transcripts", metavar="A B ...", type=options.INPUT, nargs=-1, required=True)
@options.as_json
@result_options.summary
@result_options.glossary
@result_options.verbatim
@options.preset
@options.scorers
@options.calibrator
@options.language
@options.device
@options.allow_commands
def compare(
    source: Path,
    transcripts: tuple[Path, ...],
    as_json: bool,
    summary: Path | None,
    glossary: Path | None,
    verbatim: bool,
    preset: str | None,
    scorers: tuple[str, ...],
    calibrator: Path | None,
    language: str | None,
    device: str,
    allow_commands: bool,
) -> None:
    """Show where transcripts differ, and rank them by their estimated WER.

    AUDIO is a recording or a corpus. Each transcript is a file or a folder, as for flag. Each
    difference is shown with the probability that its least likely word is right.
    """
    if len(set(transcripts)) < max(len(transcripts), 2):
        raise InputError("give two or more different transcripts after the audio")
    delivery = Delivery(summary=summary, as_json=as_json)
    delivery.check([calibrator, glossary])
    conventions = Conventions(Glossary.read(glossary) if glossary else None, verbatim)
    models, fitted = presets.choose(preset, scorers, calibrator)
    if not fitted:
        raise InputError(warnings.NEEDS_CALIBRATOR)
    request = Request(
        source,
        transcripts[0],
        language=language,
        reading=ReadOptions(is_engines=True),
        delivery=delivery,
        also=transcripts[1:],
        conventions=conventions,
    )
    job = Job(models, device, allow_commands=allow_commands, language=language)
    with Runner(job) as runner, terminal.progress("Scoring") as progress:
        scored, inputs = score_versions(request, runner, fitted, progress)
    names = [streams.without_folders(str(path)) for path in transcripts]
    versions = dict(zip(names, scored, strict=True))
    tallies = {name: Tally.of(utterances) for name, utterances in versions.items()}
    ranked = sorted(versions, key=lambda name: tallies[name].wer or 0.0)
    for name in ranked:
        warnings.warn_of_words(list(versions[name]), name)
        warnings.warn_of_flattery(versions[name], Path(name).name)
    for path in filter(None, [summary, STANDARD if as_json else None]):
        records = [{"transcript": name} | summary_record(versions[name]) for name in ranked]
        write_whole(path, [json.dumps({"version": 1, "ranking": records}, indent=1), "\n"])
    if not delivery.prints:
        for difference in differences([versions[name] for name in ranked]):
            _show_difference(difference, ranked, inputs.is_corpus)
        _show_ranking({name: tallies[name] for name in ranked})
    terminal.exit_if_failed(len(inputs.errors), len(scored[0]))


def _show_difference(difference: Difference, names: Sequence[str], by_id: bool) -> None:
    place = f"{difference.id} " * by_id + clock.spell(difference.start)
    click.secho(terminal.harmless(place), dim=True)
    terminal.show_table(
        [
            ["", name, terminal.percent(word.confidence), word.text or "(nothing)"]
            for name, word in zip(names, difference.versions, strict=True)
        ]
    )


def _show_ranking(tallies: dict[str, Tally]) -> None:
    rows = [["", "Transcript", "Estimated WER", "Words", "Gaps"]]
    for rank, (name, tally) in enumerate(tallies.items(), 1):
        rows.append([str(rank), name, terminal.wer(tally), f"{tally.words:,}", f"{tally.gaps:,}"])
    click.echo()
    terminal.show_table(rows)
