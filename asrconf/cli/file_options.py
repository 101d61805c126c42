"""The options that settle how files are read and written."""

import codecs
from collections.abc import Callable
from typing import Any

import click

from asrconf.io import formats
from asrconf.pipeline import outputs


def _known_encoding(context: click.Context, option: click.Parameter, name: str | None) -> Any:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is no encoding such as utf-8 or cp1250") from None
    return name and codecs.lookup(name).name


_READING = [
    click.option(
        "--format",
        type=click.Choice(list(formats.READERS), case_sensitive=False),
        metavar="NAME",
        help="The transcript's format, such as text, srt or ctm. Default: detect it.",
    ),
    click.option(
        "--encoding",
        callback=_known_encoding,
        metavar="NAME",
        help="The transcript's encoding, such as cp1250. Default: detect it.",
    ),
    click.option(
        "--audio-track",
        "track",
        type=click.IntRange(1, 999),
        metavar="N",
        help="Use the file's Nth audio track. Default: the one that a player would use.",
    ),
    click.option(
        "--channel", metavar="NAME", help="The audio channel that the words are on, such as A or 2."
    ),
]
_WRITING = [
    click.option(
        "--to",
        type=click.Choice(outputs.FORMATS, case_sensitive=False),
        metavar="NAME",
        help="The format of - or of a file whose name does not tell, such as srt or lhotse.",
    ),
    click.option(
        "--mark/--no-mark",
        default=None,
        help="Whether subtitles and documents show the flags. Default: they do, except after fix "
        "and --undo.",
    ),
]


def add(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `to`, `mark`, and the fields of `ReadOptions` as keywords."""
    for option in reversed(_WRITING):
        command = option(command)
    return add_reading(command)


def add_reading(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_READING):
        command = option(command)
    return command
