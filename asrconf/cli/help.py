"""The layout of --help: commands and options under headings, and an example for each command."""

from collections.abc import Mapping, Sequence

import click

# An option means the same in every command, so its name is enough to place it.
SECTIONS = {
    "Input": "--also --language --format --encoding --audio --audio-track --channel "
    "--allow-commands",
    "What to flag": "--threshold --budget --glossary --verbatim --by-person",
    "Output": "--output --to --mark --json --summary --fail-above",
    "Filtering a corpus": "--target-wer --min-confidence --rejects --plot",
    "Models": "--preset --scorer --model --calibrator --fitted --device --float32 --cache",
    "Large corpora": "--shard --cluster",
}
_SECTION_OF = {name: title for title, names in SECTIONS.items() for name in names.split()}


class Command(click.Command):
    """A command whose help sorts its options into sections, and ends with its epilog's example."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {t: [] for t in ("Options", *SECTIONS)}
        for option in self.params:
            if isinstance(option, click.Argument):
                continue
            if row := option.get_help_record(ctx):
                sections[_SECTION_OF.get(option.opts[-1], "Options")].append(row)
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  asrconf {self.name} {self.epilog}\n")


class Group(click.Group):
    """The program. `groups` has a list for each heading: commands, with example arguments."""

    def __init__(
        self, about: str, groups: Mapping[str, Sequence[tuple[click.Command, str]]]
    ) -> None:
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__("asrconf", help=about, context_settings=settings)
        self.groups = groups
        for members in groups.values():
            for command, example in members:
                kept = {name: getattr(command, name) for name in ("callback", "params", "help")}
                self.add_command(Command(command.name, epilog=example, **kept))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, members in self.groups.items():
            rows = [(f"{each.name:{width}}", each.get_short_help_str(99)) for each, _ in members]
            with formatter.section(title):
                formatter.write_dl(rows)
