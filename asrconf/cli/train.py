"""`asrconf train`."""

from pathlib import Path

import click

from asrconf.cli import options
from asrconf.errors import extra
from asrconf.io.inputs import read_corpus


@click.command(short_help="Train an ESPnet speech transformer from scratch.")
@click.argument("source", metavar="INPUT", type=options.PATH)
@click.option("--config", "path", type=options.PATH, required=True, metavar="YAML")
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR")
@click.option("--depth", type=int, help="Layers, in place of the config's.")
@click.option("--seed", type=int, help="In place of the config's.")
@click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="KEY=VALUE",
    help="In place of the config's, as in decoder_conf.num_blocks=8. May be repeated.",
)
@click.option("--restart", is_flag=True, help="Discard a run with other settings in DIR.")
@options.device
@options.allow_commands
def train(
    source: Path,
    path: Path,
    output: Path,
    depth: int | None,
    seed: int | None,
    changes: tuple[str, ...],
    restart: bool,
    device: str,
    allow_commands: bool,
) -> None:
    """Train an ESPnet speech transformer on a listing or a Kaldi folder.

    The same command resumes a run that was stopped. For several processes or GPUs, start it as
    `torchrun --nproc-per-node N -m asrconf train ...`.
    """
    utterances = read_corpus(source)
    with extra("research"):
        from asrconf.research.training import config, run

    settings = config.read_config(path, changes, depth=depth, seed=seed)
    run.train(utterances, settings, path, output, device, restart, allow_commands)
