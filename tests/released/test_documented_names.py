"""The commands, options and Python names that the manual shows all exist."""

import dataclasses
import inspect
import re
import shlex
from pathlib import Path

import pytest

import asrconf
from asrconf.cli import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The other pages also show the options of recipes and of other programs.
MANUAL = ["usage", "subtitles", "corpora", "python", "formats", "review"]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_each_command_line_is_accepted(page):
    content = page.read_text(encoding="utf-8").replace("\\\n", "")
    for line in re.findall(r"(?m)(?:^|\| )asrconf ([a-z][^|\n]*)", code_in(content)):
        line = re.sub(r"\[(--[^]]*)]\.*", "", line)  # a synopsis has options in brackets
        name, *arguments = shlex.split(re.sub(r'"\$[^"]*/\d+"', "1/2", line), comments=True)
        # A lone - would read standard input.
        cli.commands[name].make_context(name, ["a" if each == "-" else each for each in arguments])


def code_in(content):
    return "\n".join(re.findall(r"(?s)```sh\n(.*?)```", content))


@pytest.mark.parametrize("name", MANUAL)
def test_each_option_exists(name):
    options = [option for command in cli.commands.values() for option in command.params]
    known = {"--help", *(flag for each in options for flag in (*each.opts, *each.secondary_opts))}
    shown = re.findall(r"`(--[a-z][a-z0-9-]+)", (ROOT / f"docs/{name}.md").read_text("utf-8"))
    assert set(shown) <= known


def test_python_keeps_its_documented_names():
    models = "preset scorers calibrator device"
    job = "audio transcript sample_rate threshold budget language glossary also verbatim by_person"
    documented = {
        asrconf.Flagger: models,
        asrconf.Flagger.flag: f"{job} resume progress",
        asrconf.flag: f"{job} resume progress {models}",
        asrconf.fix: "flagged min_probability",
        asrconf.retime: "flagged",
        asrconf.cut: "flagged folder format min_seconds max_seconds min_confidence target_wer",
        asrconf.read: "path format encoding",
        asrconf.write: "path utterances format mark",
        asrconf.evaluate: "scored reference lenient ignore_digits",
        asrconf.Word: "text start end confidence flagged scores alternatives",
        asrconf.Gap: "start end heard before probability",
        asrconf.Utterance: "id words audio start end speaker language gaps changes",
    }
    for function, names in documented.items():
        assert set(names.split()) <= set(inspect.signature(function).parameters), function
    first = [field.name for field in dataclasses.fields(asrconf.Utterance)][:5]
    assert first == ["id", "words", "audio", "start", "end"]
