"""What `fix` may change, however sure it is."""

from dataclasses import replace

import pytest

from asrconf.pipeline import fixing
from asrconf.transcript import Correction, Gap, Utterance, Word


def proposed(line, heard, seconds=0.0):
    """A line with a sure correction of the words between its bars."""
    before, old, after = (part.split() for part in line.split("|"))
    words = tuple(
        Word(word, n, n + 1, 0.99, scores={} if word[0] == "[" else {"a:b": 1.0})
        for n, word in enumerate([*before, *old, *after])
    )
    correction = Correction(1.0, 1.0 + seconds, heard, len(before), len(old), {}, 0.99)
    return Utterance("a", words, audio="a.wav", corrections=(correction,))


def is_changed(*utterances):
    return any(each.changes for each in fixing.fix_all(utterances))


@pytest.mark.parametrize(
    ("line", "heard"),
    [
        ("it will turn | gold | tonight", "cold"),
        ("| Whether | is cold", "weather"),
        ("snow on || hills", "the"),
        ("snow on | a | the hills", ""),
        ("we met | Ockonjo | there", "okonjo"),
    ],
)
def test_a_slip_of_the_ear_is_mended(line, heard):
    assert is_changed(proposed(line, heard))


@pytest.mark.parametrize(
    ("line", "heard"),
    [
        ("it | does | need it", "doesn't"),
        ("we have || plans", "no"),
        ("we have | no | plans", ""),
        ("sales | increased | then", "decreased"),
        ("about $7.7 billion || in all", "dollars"),
        ("take 5 | mg | daily", "milligrams"),
        ("up 2 || .6", "point"),
        ("about | fifteen | inches", "fifty"),
        ("we met | Anna | there", "margaret"),
        ("| Anna | was there", "tobias"),
        ("we met [name] | an | left", "and"),
        ("| Gold. |", "cold"),
        ("we went ||", "home"),
        ("| So | we went", ""),
        ("we went || today", "to the clinic in town"),
        ("we | went to the clinic | today", ""),
    ],
)
def test_all_else_is_left_for_a_person(line, heard):
    assert not is_changed(proposed(line, heard))


@pytest.mark.parametrize(
    ("line", "heard"), [("it was | large | then", "immense"), ("snow on || hills", "the")]
)
def test_another_sound_or_an_added_word_needs_a_surer_correction(line, heard):
    sure = proposed(line, heard)
    likely = replace(sure, corrections=(replace(sure.corrections[0], probability=0.8),))
    assert (is_changed(sure), is_changed(likely)) == (True, False)


def test_hearing_nothing_is_no_reason_to_delete():
    assert not is_changed(proposed("snow on | a | the hills", "", seconds=0.4))


def test_nothing_changes_beside_a_word_that_was_not_heard():
    line = proposed("it will turn | gold | tonight", "cold")
    assert not is_changed(replace(line, words=(*line.words[:-1], Word("tonight", confidence=0.1))))


def test_a_text_that_condenses_the_speech_is_left_alone():
    line = proposed("snow on || hills", "the")
    gaps = (Gap(0, 1, "well you see", 0, 0.9), Gap(1, 2, "as it were", 2, 0.9))
    assert not is_changed(line, replace(line, id="b", corrections=(), gaps=gaps))
