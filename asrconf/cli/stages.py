"""The stages that recipes call. They meet in the native file."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click

from asrconf import formats
from asrconf.cli import options, terminal
from asrconf.corpora import CORPORA
from asrconf.errors import InputError
from asrconf.files import check_outputs
from asrconf.inputs import read_corpus
from asrconf.presets import choose_scorers
from asrconf.transcript import Utterance

Result = TypeVar("Result")

log = logging.getLogger(__name__)


@click.command()
@click.argument("corpus", type=click.Choice(list(CORPORA)))
@click.argument("folder", type=options.PATH)
@click.argument("split")
@options.output
@click.option("--shard", default="1/1", metavar="I/N", help="Take every Nth item from the Ith on.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Take at most N of those.")
@click.option("--language", metavar="CODE", help="The corpus's language, to spare detecting it.")
def prepare(
    corpus: str,
    folder: Path,
    split: str,
    output: Path,
    shard: str,
    limit: int | None,
    language: str | None,
) -> None:
    """List one split of a corpus, with its references."""
    first, _, step = shard.partition("/")
    if not (first.isdecimal() and step.isdecimal() and 1 <= int(first) <= int(step)):
        raise InputError(f"--shard {shard}: expected I/N, with I from 1 to N")
    utterances = CORPORA[corpus](folder.resolve(), split)[int(first) - 1 :: int(step)][:limit]
    formats.refuse_duplicates(utterances, folder)
    formats.write(output, (replace(utterance, language=language) for utterance in utterances))


@click.command()
@click.argument("source", metavar="INPUT", type=options.PATH)
@options.output
@click.option("--model", "name", default="openai/whisper-base", show_default=True, metavar="MODEL")
@click.option("--full-window", is_flag=True, help="Pad Whisper's input to 30 s, as others do.")
@options.cache
@options.device
@options.allow_commands
def transcribe(
    source: Path,
    output: Path,
    name: str,
    full_window: bool,
    cache: Path | None,
    device: str,
    allow_commands: bool,
) -> None:
    """Transcribe a listing or a Kaldi folder, with the model's own confidence."""
    utterances = _read([source], [output])[0]
    from asrconf import models, scoring

    model = models.load(name, device)
    model.full_window = full_window
    with terminal.progress("Transcribing") as progress:
        results = scoring.Scorer([model], cache, allow_commands).transcribe(utterances, progress)
        done = _good(results, [utterance.id for utterance in utterances])
    formats.write(output, done)
    terminal.exit_if_failed(len(utterances) - len(done), len(done))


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
@options.cache
@options.device
@options.allow_commands
def score(
    sources: tuple[Path, ...],
    outputs: tuple[Path, ...],
    preset: str | None,
    scorers: tuple[str, ...],
    cache: Path | None,
    device: str,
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

    scorer = scoring.Scorer([models.load(name, device) for name in names], cache, allow_commands)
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


COMMANDS = [prepare, transcribe, score]
