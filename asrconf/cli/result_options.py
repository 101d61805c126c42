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
    "--glossary",
    type=options.INPUT,
    metavar="FILE",
    help="A file of names and terms to expect, one on each line.",
)
verbatim = click.option(
    "--verbatim",
    is_flag=True,
    help="Also report fillers, repeats and false starts that were left out.",
)
by_person = click.option(
    "--by-person", is_flag=True, help="The transcript was written or checked by a person."
)
summary = click.option(
    "--summary",
    type=options.PATH,
    metavar="FILE",
    help="Write the counts and the estimated word error rate (WER) to this JSON file.",
)
target_wer = click.option(
    "--target-wer",
    type=options.Share(),
    metavar="WER",
    help="Keep as much audio as possible with an estimated WER below this, such as 2%.",
)
rejects = click.option(
    "--rejects",
    type=options.PATH,
    metavar="FILE",
    help="Write the utterances that were not kept to this file, each with its reason.",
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
        metavar="WER",
        help=f"Exit with status {TOO_MANY_ERRORS} if the estimated WER is above this, such as 5%.",
    ),
    target_wer,
    options.min_confidence,
    rejects,
    click.option(
        "--plot",
        type=options.PATH,
        metavar="FILE",
        help="Plot how many hours each target WER would keep, as PNG, SVG or PDF.",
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
        self,
        paths: Sequence[Path],
        given: dict[str, Any],
        changes: Path | None = None,
        mark: bool = True,
        delivery: Delivery | None = None,
    ) -> None:
        """An option that a command lacks has its default. `delivery` replaces the usual one."""

        def take(*names: str) -> dict[str, Any]:
            return {name: given[name] for name in names if name in given}

        self.rule = FlagRule(**take("threshold", "budget"))
        self.calibrator: Path | None = given.get("calibrator")
        self.reading = ReadOptions(**take("format", "encoding", "track", "channel"))
        self.delivery = delivery or Delivery(
            paths,
            changes=changes,
            mark=mark if given["mark"] is None else given["mark"],
            as_json=given.get("as_json", False),
            **take("to", "min_confidence", "target_wer", "rejects", "plot"),
            **take("summary", "fail_above", "allow_commands"),
        )
        self.delivery.check([self.calibrator, given.get("glossary")])
        terms = given.get("glossary") and Glossary.read(given["glossary"])
        self.conventions = Conventions(terms, **take("verbatim", "by_person"))

    def exit_if_above(self, utterances: Iterable[Utterance]) -> None:
        limit = self.delivery.fail_above
        if limit is not None and (wer := Tally.of(utterances).wer or 0.0) > limit:
            line = f"the estimated WER, {wer:.1%}, is above {100 * limit:g}%"
            click.echo(f"asrconf: error: {line}", err=True)
            raise SystemExit(TOO_MANY_ERRORS)
