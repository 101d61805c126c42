"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click

from asrconf.presets import PRESETS

# Readers check that files exist, so that every complaint has one form.
PATH = click.Path(path_type=Path)


class Share(click.ParamType):
    name = "share"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            return float(value[:-1]) / 100 if str(value).endswith("%") else float(value)
        except ValueError:
            self.fail(f"{value!r} is not a share such as 10% or 0.1", param, ctx)


preset = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="fast is whisper-base; default adds wav2vec2; best is whisper-small and wav2vec2.",
)
scorers = click.option(
    "--scorer",
    "scorers",
    multiple=True,
    metavar="MODEL",
    help="A Hugging Face name or a folder, in place of a preset. May be repeated.",
)
language = click.option("--language", metavar="CODE", help="Such as en or de. Default: detect it.")
device = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", show_default=True
)
float32 = click.option(
    "--float32", is_flag=True, help="Keep the models' full precision, which is slower on a CPU."
)
cache = click.option(
    "--cache", type=PATH, metavar="DIR", help="Keep encoder states here, and reuse them."
)
allow_commands = click.option(
    "--allow-commands", is_flag=True, help="Run the shell commands in a wav.scp that you trust."
)
output = click.option("-o", "--output", type=PATH, required=True, metavar="FILE")
