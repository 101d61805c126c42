"""The help."""

import re
import shlex
from collections import defaultdict

import click
import pytest

from asrconf.cli import cli


def parse(line):
    name, *arguments = shlex.split(line, comments=True)
    cli.commands[name].make_context(name, arguments)


@pytest.mark.parametrize("name", cli.commands)
def test_each_command_shows_an_example_that_it_takes(run, name):
    *_, title, example = run(name, "--help").out.splitlines()
    assert title == "Example:"
    parse(example.removeprefix("  asrconf "))


def test_commands_and_options_stand_under_headings(run):
    assert re.search(r"\nCorpora:\n  cut +Cut", run("--help").out)
    assert re.search(r"\nWhat to flag:\n  --threshold P ", run("flag", "--help").out)


def test_no_option_is_a_switch_in_one_command_and_takes_a_value_in_another():
    kinds = defaultdict(set)
    for command in cli.commands.values():
        for option in command.params:
            if isinstance(option, click.Option):
                kinds[option.opts[-1]].add(option.is_flag)
    assert [name for name, own in kinds.items() if len(own) > 1] == []
