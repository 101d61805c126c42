"""`asrconf transcribe`."""

from pathlib import Path

import click

from asrconf.calibration.presets import PRESETS
from asrconf.cli import options, stages, terminal
from asrconf.errors import InputError
from asrconf.io.inputs import read_input
from asrconf.io.recordings import AUDIO_SUFFIXES
from asrconf.pipeline import outputs
from asrconf.runner.job import Job
from asrconf.runner.journal import journal_beside
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool


@click.command(short_help="Transcribe audio, with the model's own confidence.")
@click.argument("source", metavar="INPUT", type=options.INPUT)
@options.output
@click.option(
    "--model",
    metavar="MODEL",
    help="The model that transcribes, as a Hugging Face name or a folder. Default: the one that "
    "flag uses for audio with no transcript.",
)
@click.option(
    "--full-window", is_flag=True, help="Pad Whisper's input to 30 s, as other programs do."
)
@click.option(
    "--ctc-weight",
    type=click.FloatRange(0, 1),
    help="The weight of CTC in an ESPnet model's joint search. With 0, the attention decoder "
    "works alone. Default: as in training.",
)
@options.cache
@options.device
@options.float32
@options.shard
@options.cluster
@options.allow_commands
def transcribe(
    source: Path,
    output: Path,
    model: str | None,
    full_window: bool,
    ctc_weight: float | None,
    cache: Path | None,
    device: str,
    float32: bool,
    shard: slice,
    cluster: str | None,
    allow_commands: bool,
) -> None:
    """Transcribe a recording, a Kaldi folder or a manifest, with the model's own confidence.

    No other model checks the words; flag does that. If --model is a translation model, it
    translates the sentences that INPUT lists.
    """
    if not model and (full_window or ctc_weight is not None):
        raise InputError("--full-window and --ctc-weight need a --model")
    if source.suffix.lower() in AUDIO_SUFFIXES:
        outputs.check([output], [source])
        utterances = [each.whole for each in read_input(source).passages]
    else:
        (utterances,) = stages.read_listings([source], [output])
    items = [[each] for each in utterances[shard]]
    job = Job(
        (model,) if model else PRESETS["default"],
        device,
        float32,
        cache,
        allow_commands,
        transcribe=True,
        full_window=full_window,
        ctc_weight=ctc_weight,
    )
    with Runner(job, cluster) as runner:
        with terminal.progress("Transcribing") as progress:
            outcomes = runner.run(items, progress, journal_beside([output]))
            done = Spool(hypotheses[0] for _, hypotheses in stages.successes(items, outcomes))
        outputs.write(output, done, allow_commands)
    terminal.exit_if_failed(len(items) - len(done), len(done))
