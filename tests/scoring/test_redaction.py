"""Placeholders stand for speech, which nothing may spell out."""

from pathlib import Path

import pytest
from helpers import flagged

import asrconf
from asrconf import text

SAID = "We met Margaret Okonjo and Tobias at the clinic in the north on Friday morning."
WRITTEN = "We met {} at the clinic in the north on Friday morning."
PLACEHOLDERS = [
    *("[REDACTED]", "[name]", "[NAME 1] and [NAME 2]", "[ __ ]", "(name removed)", "<PERSON>"),
    *("XXX", "xxxx,", "****", "M***", "M*t", "████", "____", "###", "PERSON_1", "REDACTED"),
]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_no_output_spells_out_what_a_placeholder_hides(hears, run, placeholder):
    hears.sentence = SAID
    Path("a.txt").write_text(written := WRITTEN.format(placeholder) + "\n", encoding="utf-8")
    Path("other.txt").write_text(SAID)
    outputs = ["b.txt", "b.jsonl", "b.csv"]
    options = [part for name in outputs for part in ("-o", name)]
    result = run("fix", "talk.ogg", "a.txt", "--also", "other.txt", *options)
    files = [Path(name).read_text(encoding="utf-8") for name in outputs]
    assert files[0] == written
    for content in (result.out, result.err, *files):
        assert not any(name in content.lower() for name in ("margaret", "okonjo", "tobias"))
    fixed = asrconf.read("b.jsonl")
    assert (flagged(fixed), fixed.estimated_wer < 0.05) == ([], True)


def test_a_placeholder_on_a_line_of_its_own_hides_a_whole_turn(hears):
    hears.sentence = SAID
    result = asrconf.flag("talk.ogg", "We met\n[redacted]\nin the north on Friday morning.")
    assert not any(each.gaps or each.corrections for each in result)


def test_an_error_elsewhere_is_still_mended(hears):
    hears.sentence = SAID
    result = asrconf.flag("talk.ogg", WRITTEN.format("[name]").replace("morning", "warning"))
    assert asrconf.fix(result)[0].text == WRITTEN.format("[name]")


@pytest.mark.parametrize(
    "line",
    ["[music] so", "[inaudible 0:12]", "[00:01:02]", "[Ann]: so", "SPEAKER_01 so", "**in bold** so"]
    + ["*really* so", "<i>so</i>", "(laughs)", "5 * 3", "Exxon", "(in my view)"],
)
def test_sounds_labels_and_emphasis_hide_nothing(line):
    assert not any(text.placeholders(text.split(line)))


def test_evaluate_counts_no_error_at_a_placeholder_on_either_side(hears):
    hears.sentence = SAID
    redacted = WRITTEN.format("[names]")
    for written, reference in ((redacted, SAID), (SAID, redacted)):
        assert asrconf.evaluate(asrconf.flag("talk.ogg", written), reference)["wer"] == 0
