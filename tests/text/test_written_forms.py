"""Written forms are judged as wholes, by their value."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrconf import text
from asrconf.evaluation.labels import LabelRule, align
from asrconf.text.edits import edits, unmatched_runs
from asrconf.text.figures import in_notation, whole_speech
from asrconf.text.normalising import readings


def spoken(line, language="en"):
    return [word for word in whole_speech(text.split(line), language) if word]


def found(written, said, language="en"):
    ours, theirs = (
        spoken(f"so it was {written} in all", language),
        f"so it was {said} in all".split(),
    )
    return [(ours[e.ours], " ".join(theirs[e.theirs])) for e in edits(ours, theirs, language)]


SAME = """
$7.7 billion = seven point seven billion dollars
$7.7 billion = seven point seven billion
$7.7B = seven point seven billion dollars
$5 to $10 million = five to ten million dollars
$10-15 = ten to fifteen dollars
$3.50 = three fifty
$3.50 = three dollars and fifty cents
$1,500 = fifteen hundred bucks
€20 = twenty euros
1 ,000 = a thousand
2 .6 % = two point six percent
5%-7% = five to seven percent
.5% = point five percent
-5 = minus five
2.5 = two and a half
1/2 = a half
2 3/4 = two and three quarters
120/80 = one twenty over eighty
April 9, 1962 = april the ninth nineteen sixty two
9 April = the ninth of april
1803 = eighteen oh three
2005 = two thousand five
3/4/2021 = march fourth twenty twenty one
3/4/2021 = the third of april twenty twenty one
2019-03-08 = march eighth twenty nineteen
555-0142 = five five five oh one four two
555-0142 = triple five zero one four two
(212) 555-0142 = two one two five five five oh one four two
10-15 = ten to fifteen
10:00 AM = ten a m
10:45 p.m. = quarter to eleven p m
10am = ten a m
20mm = twenty millimetres
5 kg = five kilos
5 mg = five milligrams
5mg/day = five milligrams per day
18°C = eighteen degrees celsius
Q4 = q four
COVID-19 = covid nineteen
FBI = f b i
example.com/help = example dot com slash help
ann.lee@example.org = ann dot lee at example dot org
"""


@pytest.mark.parametrize("case", SAME.strip().splitlines())
def test_a_right_form_passes_however_it_was_said(case):
    written, said = case.split(" = ")
    assert found(written, said) == []
    counts = align(spoken(written), said.split(), "en").counts
    assert counts.total() == counts["equal"]


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [
        ("de", "1.000.000", "eine million"),
        ("de", "2,5 %", "zwei komma fünf prozent"),
        ("it", "2,5", "due virgola cinque"),
        ("es", "3,5%", "tres coma cinco por ciento"),
        ("fr", "2 000", "deux mille"),
        ("ru", "2", "двух"),
        ("hr", "5", "pet"),
        ("el", "5", "πέντε"),
    ],
)
def test_numbers_in_other_languages(language, written, said):
    assert found(written, said, language) == []


OTHER = """
13 = one point three = 1.3
25% = two point five percent = 2.5%
7.3% = three point seven percent = 3.7%
$20 = twenty pounds = £20
415 = four hundred and fifty five = 455
400 = four hundred and five = 405
50 = fifty five = 55
8 = twenty two = 22
1,500 = two thousand five hundred = 2,500
1984 = nineteen forty eight = 1948
1803 = eighteen oh four = 1804
10:15 = ten fifty = 10:50
10-15 = ten to fifty = 10-50
555-0142 = five five five oh one two four = 555-0124
21st = twenty third = 23rd
$3.50 = three fifteen = $3.15
50mg = fifteen milligrams = 15mg
5 = five million = 5 million
"""


@pytest.mark.parametrize("case", OTHER.strip().splitlines())
def test_a_wrong_figure_is_one_edit_with_no_gap_and_is_mended_in_its_own_notation(case):
    written, said, mended = case.split(" = ")
    assert found(written, said) == [([written], said)]
    assert not [*unmatched_runs(f"so {said} then".split(), ["so", written, "then"], "en")]
    assert in_notation(said.split(), written, "en") == mended


def test_the_reading_is_chosen_where_the_figure_stands():
    said = "in nineteen twenty we sold one thousand nine hundred and twenty".split()
    assert not [*edits("in 1920 we sold 1920".split(), said, "en")]


@given(st.integers(0, 10**6), st.integers(0, 10**6), st.sampled_from(["", "%", " mg"]))
def test_two_numbers_are_alike_only_if_their_digits_are(one, other, unit):
    said = " ".join(readings(f"{other:,}", "en")[0]) + {"%": " percent", " mg": " mg"}.get(unit, "")
    assert (found(f"{one:,}{unit}", said) == []) == (one == other)


@pytest.mark.parametrize(
    ("written", "reference"),
    [("I'd go", "I would go"), ("we cannot", "we can't"), ("alright", "all right")]
    + [("it hurts okay and then", "it hurts and then")],
)
def test_a_difference_of_style_is_no_error_when_lenient(written, reference):
    lenient, strict = (
        align(written.split(), reference.split(), "en", LabelRule(each)) for each in (True, False)
    )
    assert (any(lenient.wrong), any(strict.wrong)) == (False, True)
