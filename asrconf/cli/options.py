"""Options that several commands share."""

import sys
from pathlib import Path
from typing import Any

import click

from asrconf import models
from asrconf.calibration.presets import PRESETS
from asrconf.errors import InputError
from asrconf.io import streams
from asrconf.io.files import STANDARD

# Readers check that files exist, so that every complaint has one form.
PATH = click.Path(path_type=Path)


class Input(click.Path):
    """A file or a folder to read, or - for standard input."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if str(value) != str(STANDARD) or ctx is None:
            return super().convert(value, param, ctx)
        if ctx.meta.get("stdin"):
            raise InputError("only one input can be -, which is standard input")
        ctx.meta["stdin"] = ctx.with_resource(streams.folder()) / "stdin"
        return streams.save(sys.stdin.buffer, ctx.meta["stdin"])


INPUT = Input(path_type=Path)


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


def outputs(meaning: str, required: bool = False) -> Any:
    return click.option(
        "-o",
        "--output",
        "paths",
        type=PATH,
        multiple=True,
        required=required,
        metavar="FILE",
        help=f"{meaning} May be repeated.",
    )


output = click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="The file to write."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
threshold = click.option(
    "--threshold",
    type=Share(),
    metavar="P",
    help="Flag the words whose probability of being right is below P, such as 0.8 or 80%.",
)
budget = click.option(
    "--budget",
    type=Share(),
    metavar="SHARE",
    help="Flag this share of the words, such as 10%, starting with the least likely.",
)
min_confidence = click.option(
    "--min-confidence",
    type=Share(),
    metavar="P",
    help="Keep only the utterances that have no gap and no word below P.",
)
shard = click.option(
    "--shard",
    type=Shard(),
    default="1/1",
    metavar="I/N",
    help="Split the corpus into N shards and process shard I, as in 3/10.",
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run the models on the workers of this Dask scheduler."
)
preset = click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="Which models score the words. best adds a second model, and is slower.",
)
scorers = click.option(
    "--scorer",
    "scorers",
    multiple=True,
    metavar="MODEL",
    help="A model that scores the words, as a Hugging Face name or a folder. May be repeated.",
)
language = click.option(
    "--language",
    metavar="CODE",
    help="The language of the words, such as en or de. Default: detect it.",
)
device = click.option(
    "--device",
    default="auto",
    metavar="DEVICE",
    callback=_known_device,
    help="Where the models run: cpu, cuda, or one GPU as in cuda:1. Default: a GPU if one works.",
)
float32 = click.option(
    "--float32", is_flag=True, help="Run the models in full precision, which is slower on a CPU."
)
cache = click.option(
    "--cache", type=PATH, metavar="DIR", help="Keep encoder states in this folder, and reuse them."
)
allow_commands = click.option(
    "--allow-commands",
    is_flag=True,
    help="Run the shell commands that a wav.scp or a manifest holds. Do so only if you trust it.",
)
lenient = click.option(
    "--lenient",
    is_flag=True,
    help="Ignore fillers. Accept British and informal spellings, and words split differently.",
)
ignore_digits = click.option("--ignore-digits", is_flag=True, help="Ignore words with digits.")
calibrator = click.option(
    "--calibrator",
    type=PATH,
    metavar="FILE",
    help="Turn scores into probabilities with this file from asrconf calibrate.",
)
fitted = click.option(
    "--fitted",
    type=PATH,
    multiple=True,
    metavar="DIR",
    help="Add the learned measures that asrconf fit wrote to this folder. May be repeated.",
)
alignments = click.option(
    "--alignment",
    "alignments",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Links from source words to translated words, such as 0-0 2-1, with one line for each "
    "sentence. May be repeated.",
)
reverse_alignments = click.option(
    "--reverse-alignment",
    "reverse_alignments",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Like --alignment, but each pair has the translated word first.",
)
