"""Options that several commands share."""

from pathlib import Path
from typing import Any

import click

from asrconf import models
from asrconf.calibration.presets import PRESETS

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


class Shard(click.ParamType):
    """I/N, as the slice that takes every Nth item from the Ith on."""

    name = "shard"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> slice:
        if isinstance(value, slice):
            return value
        first, _, step = str(value).partition("/")
        if not (first.isdecimal() and step.isdecimal() and 1 <= int(first) <= int(step)):
            self.fail(f"{value!r} is not I/N, with I from 1 to N", param, ctx)
        return slice(int(first) - 1, None, int(step))


def _known_device(context: click.Context, option: click.Parameter, name: str) -> str:
    models.check_device(name)
    return name


def outputs(formats: str) -> Any:
    meaning = f"Also write the result: {formats}."
    return click.option(
        "-o", "--output", "paths", type=PATH, multiple=True, metavar="FILE", help=meaning
    )


threshold = click.option(
    "--threshold", type=Share(), metavar="P", help="Flag words less likely than this to be right."
)
budget = click.option(
    "--budget", type=Share(), metavar="10%", help="Flag this share of the words instead."
)
min_confidence = click.option(
    "--min-confidence",
    type=Share(),
    metavar="P",
    help="Write only the utterances with no word below P and no gap.",
)
shard = click.option(
    "--shard", type=Shard(), default="1/1", metavar="I/N", help="Take every Nth part from the Ith."
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run the models on this Dask scheduler's workers."
)
preset = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="default is Parakeet CTC, and best adds Parakeet TDT.",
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
    "--device",
    default="auto",
    metavar="DEVICE",
    callback=_known_device,
    help="Where the models run: cpu, cuda, or one GPU as in cuda:1. Default: a GPU if one works.",
)
float32 = click.option(
    "--float32", is_flag=True, help="Keep the models' full precision, which is slower on a CPU."
)
cache = click.option(
    "--cache", type=PATH, metavar="DIR", help="Keep encoder states here, and reuse them."
)
allow_commands = click.option(
    "--allow-commands", is_flag=True, help="Run the shell commands in a listing that you trust."
)
output = click.option("-o", "--output", type=PATH, required=True, metavar="FILE")
lenient = click.option(
    "--lenient",
    is_flag=True,
    help="Judge no fillers, and take British and informal spellings and other splits as right.",
)
ignore_digits = click.option("--ignore-digits", is_flag=True, help="Judge no words with digits.")
calibrator = click.option("--calibrator", type=PATH, metavar="FILE", help="From asrconf calibrate.")
fitted = click.option(
    "--fitted",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="Learned measures for one of the scorers, from asrconf fit. May be repeated.",
)
alignments = click.option(
    "--alignment",
    "alignments",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Links from source to translated words, a line a sentence: 0-0 2-1. May be repeated.",
)
reverse_alignments = click.option(
    "--reverse-alignment",
    "reverse_alignments",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="The same, with the translated word first in each pair.",
)
