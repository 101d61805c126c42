"""The options by which `flag`, `fix` and `convert` judge, filter and sum up their results."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from asrconf.calibration.glossary import Glossary
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.selection import FlagRule
from asrconf.calibration.wer import Tally
from asrconf.cli import options
from asrconf.io.reading import ReadOptions
from asrconf.pipeline.delivery import Delivery
from asrconf.transcript import Utterance

# The exit status when the estimated WER is above --fail-above.
TOO_MANY_ERRORS = 4

glossary = click.option(
    "--glossary", type=options.PATH, metavar="FILE", help="Names and terms, one a line."
)
verbatim = click.option(
    "--verbatim", is_flag=True, help="Report left-out fillers, repeats and false starts as gaps."
)
by_person = click.option(
    "--by-person", is_flag=True, help="A person wrote it, so expect few errors if few are blatant."
)
summary = click.option(
    "--summary",
    type=options.PATH,
    metavar="FILE",
    help="Write counts and the estimated WER as JSON.",
)
_OPTIONS = [
    options.threshold,
    options.budget,
    glossary,
    verbatim,
    by_person,
    summary,
    click.option(
        "--fail-above",
        type=options.Share(),
        metavar="5%",
        help=f"Exit with status {TOO_MANY_ERRORS} if the estimated WER is above this.",
    ),
    click.option(
        "--target-wer",
        type=options.Share(),
        metavar="2%",
        help="Write the most audio whose estimated WER is under this.",
    ),
    options.min_confidence,
    click.option(
        "--rejects", type=options.PATH, metavar="FILE", help="Write the rest here, with reasons."
    ),
    click.option(
        "--plot", type=options.PATH, metavar="FILE", help="Plot the hours kept against their WER."
    ),
    options.calibrator,
    options.allow_commands,
]


def add(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the keywords that `Settings` takes, with those of `file_options`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Settings:
    """The shared options as records. Making it refuses bad ones before any work is done."""

    def __init__(
        self, paths: Sequence[Path], given: dict[str, Any], changes: Path | None = None
    ) -> None:
        def take(*names: str) -> dict[str, Any]:
            return {name: given[name] for name in names}

        self.rule = FlagRule(given["threshold"], given["budget"])
        self.calibrator: Path | None = given["calibrator"]
        self.reading = ReadOptions(**take("format", "encoding", "track", "channel"))
        self.delivery = Delivery(
            paths,
            changes=changes,
            **take("to", "min_confidence", "target_wer", "rejects", "plot"),
            **take("summary", "fail_above", "allow_commands"),
        )
        self.delivery.check([self.calibrator, given["glossary"]])
        terms = given["glossary"] and Glossary.read(given["glossary"])
        self.conventions = Conventions(terms, given["verbatim"], given["by_person"])

    def exit_if_above(self, utterances: Iterable[Utterance]) -> None:
        limit = self.delivery.fail_above
        if limit is not None and (wer := Tally.of(utterances).wer or 0.0) > limit:
            line = f"the estimated WER, {wer:.1%}, is above {100 * limit:g}%"
            click.echo(f"asrconf: error: {line}", err=True)
            raise SystemExit(TOO_MANY_ERRORS)
