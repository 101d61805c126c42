import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrconf import text
from asrconf.text.aligning import match
from asrconf.text.edits import Difference, differences
from asrconf.text.languages import identify
from asrconf.text.normalising import fold, normalise, readings
from asrconf.text.restyling import restyle
from asrconf.text.spelling import american, sound_key


@pytest.mark.parametrize(
    ("line", "units"),
    [
        ("z.\u00a0B. so\u2009weit", ["z.", "B.", "so", "weit"]),
        ("¿Qué? — 🙂", ["¿Qué?", "—", "🙂"]),
        ("「今日」はOK。", ["「今", "日」", "は", "OK。"]),
        ("น้ำ", ["น้", "ำ"]),
    ],
)
def test_split(line, units):
    assert text.split(line) == units


@given(st.text())
def test_split_loses_only_spaces(line):
    assert "".join("".join(text.split(line)).split()) == "".join(line.split())


@given(st.text())
def test_join_finds_each_word_again(line):
    words = text.split(line)
    joined, places = text.join(words)
    assert [joined[start:end] for start, end in places] == words
    assert len(text.speech(words)) == len(words)


@pytest.mark.parametrize(
    ("line", "spoken"),
    [
        ("[music playing] Hello, (laughs) you", "Hello you"),
        ("( gate creaking ) Hello. (door slams) Who (my aunt) came?", "Hello Who my aunt came"),
        ("(I think so) Ann left. (or nearly) and", "I think so Ann left or nearly and"),
        ("Thus: the beans", "Thus the beans"),
        ("SPEAKER 1: yes >> no", "yes no"),
        ("Ann Lee: {\\an8}<i>Don't</i> go - 🙂", "Don't go"),
        ("00:01:02 it is (in my view) 3:30", "it is in my view 3:30"),
        ("he said: go", "he said go"),
    ],
)
def test_speech_leaves_out_what_is_not_said(line, spoken):
    assert " ".join(filter(None, text.speech(text.split(line)))) == spoken


@pytest.mark.parametrize(
    ("word", "spoken"),
    [
        ("£13.60", "thirteen pounds sixty"),
        ("$1", "one dollar"),
        ("1,000", "one thousand"),
        ("21st", "twenty first"),
        ("1984", "nineteen eighty four"),
        ("1980s", "nineteen eighties"),
        ("3.5%", "three point five percent"),
        (".5%", "point five percent"),
        ("0.5", "zero point five"),
        ("2.5s", "two point five s"),
        ("No.5", "no five"),
        ("...5", "five"),
        ("$0.35", "thirty five cents"),
        ("$.50", "fifty cents"),
        ("$0.01", "one cent"),
        ("£0.01", "one penny"),
        ("7:05", "seven oh five"),
        ("Mr.", "mister"),
        ("e-mail", "e mail"),
        ("Don’t", "don't"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("खेलने।", "खेलने"),
        ("—", ""),
    ],
)
def test_usual_reading(word, spoken):
    assert " ".join(readings(word, "en")[0]) == spoken


def test_reading_follows_the_other_transcript():
    like = ["send", "one", "hundred", "five", "by", "email"]
    assert normalise(["105", "e-mail"], "en", like) == [("one", "hundred", "five"), ("email",)]


def test_numbers_in_other_languages():
    assert readings("21", "de")[0] == ("einundzwanzig",)
    assert readings("21", "xx")[0] == ("21",)


@given(
    st.text() | st.from_regex(r"[$£]?\d{1,40}([.,:]\d{1,4})?(st|s|%)?"),
    st.sampled_from(["en", "de", "ja"]),
)
def test_any_word_has_a_reading_of_clean_tokens(word, language):
    options = readings(word, language)
    assert options
    assert all(token.split() == [token] for option in options for token in option)


def test_match_finds_near_misses_and_absences():
    found = match(
        ["the", "whether", "is", "truly", "thirty", "six"], ["The", "weather", "is", "36."], "en"
    )
    assert [each.decoded for each in found] == [(0,), (1,), (2,), (), (3,), (3,)]
    assert [each.similarity == 1 for each in found] == [True, False, True, False, True, True]


@pytest.mark.parametrize("line", ["WELL I MET FATIMA IN ROME", "well, i met fatima... in rome!"])
def test_restyle_ignores_the_users_style(line):
    words, heard = (
        [fold(word) for word in line.split()],
        ["Well,", "I", "met", "Fatma", "in", "Rome."],
    )
    styled = restyle(words, heard, match(words, heard, "en"), "en")
    assert " ".join(styled) == "Well, I met Fatima in Rome."


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("Yeah.", "en"),
        ("Sayonara Award", "en"),
        ("H I N I C H", "en"),
        ("Q4 2021", "en"),
        ("We met at the café in Zürich.", "en"),
        ("Dieses Fahrrad ist nicht meins.", "de"),
        ("No me la da porque no quiere.", "es"),
        ("Я не знаю, что это такое.", "ru"),
        ("我不知道这是什么", "zh"),
        ("これは私の本ではありません", "ja"),
        ("Habari za asubuhi, ninafurahi kukutana nawe leo hapa sokoni.", "sw"),
        ("ฉันไม่รู้", "th"),
    ],
)
def test_a_texts_language(line, language):
    assert identify(text.split(line)) == language


def test_differences_leave_out_conventions():
    words = "Its colour at Bath Stone is Smyth's".split()
    found = differences(words, "it's uh color at bathstone is smith's".split(), "en")
    assert found == [None] * 6 + [Difference(("smyth's",), ("smith's",), (6,))]
    assert sound_key("smyth's") == sound_key("smiths") != sound_key("smits")


@pytest.mark.parametrize("pair", ["four for", "hour hor", "rise rize", "filled filed", "tour tor"])
def test_other_words_are_no_british_spellings(pair):
    assert len(set(map(american, pair.split()))) == 2
