"""Edits between transcripts, what counts as a disfluency, and rewriting in the user's style."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrconf.text.disfluencies import is_disfluent
from asrconf.text.edits import edits
from asrconf.text.rewriting import Style, insert_words, replace_words

LINES = st.lists(st.sampled_from("the cat sat on big mat dog ran far".split()), max_size=25)


def found(ours, theirs):
    ours, theirs = ours.split(), theirs.split()
    return [(" ".join(ours[e.ours]), " ".join(theirs[e.theirs])) for e in edits(ours, theirs, "en")]


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("sales increased a lot", "sales decreased a lot", [("increased", "decreased")]),
        ("we have plans", "we have no plans", [("", "no")]),
        ("turn gold hear today", "turn cold here today", [("gold", "cold"), ("hear", "here")]),
        ("a fisherman cried", "a fisher boy cried", [("fisherman", "fisher boy")]),
        ("going to see 21 colours", "gonna see twenty one colors", []),
        ("the steam roller", "the steamroller", []),
        ("", "all of it", [("", "all of it")]),
    ],
)
def test_edits_are_small_and_ignore_spelling(ours, theirs, expected):
    assert found(ours, theirs) == expected


@given(LINES, LINES)
def test_the_edits_turn_one_transcript_into_the_other(ours, theirs):
    words = list(ours)
    for edit in reversed([*edits(ours, theirs, "en")]):
        words[edit.ours] = theirs[edit.theirs]
    assert words == theirs


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("so | uh um | we", True),
        ("so | we we | we did", True),
        ("use cases | use cases | and", True),
        ("and | rec | recently", True),
        ("so | it is | it was", True),
        ("so | you know uh | we", True),
        ("have | no | plans", False),
        ("have | no | nothing", False),
        ("it | is not | is it", False),
        ("and | he | heard", False),
        ("son | of the king | of the land", False),
    ],
)
def test_what_an_editor_may_leave_out(line, verdict):
    before, tokens, after = (part.split() for part in line.split("|"))
    assert is_disfluent(tokens, before, after, "en") is verdict


def test_fillers_are_english():
    assert not is_disfluent(["um"], ["geht"], ["geld"], "de")


def test_a_negation_is_no_false_start_in_another_language():
    assert not is_disfluent(["nie"], ["kommt"], ["niedriger"], "de")


def rewritten(line, new, goes_on=False):
    """A line with the words between its bars replaced."""
    before, old, after = (part.split() for part in line.split("|"))
    style = Style()
    style.learn([*before, *old, *after])
    previous, following = "".join(before[-1:]), "".join(after[:1])
    if old:
        result = replace_words(previous, old, following, new.split(), style)
    else:
        result = insert_words(previous, following, new.split(), style, goes_on)
    words = [*before[:-1], result.previous, *result.words, result.following, *after[1:]]
    return " ".join(filter(None, words))


@pytest.mark.parametrize(
    ("line", "new", "expected"),
    [
        ('He said, | "Gold!" | Then', "cold", 'He said, "cold!" Then'),
        ("It was. | Gold, | too", "cold", "It was. Cold, too"),
        ("IT TURNS | GOLD. |", "cold", "IT TURNS COLD."),
        ("it turns | gold | now", "Cold", "it turns cold now"),
        ("So | eye | went", "i", "So I went"),
        ("Ask | Ockonjo | now", "okonjo", "Ask Okonjo now"),
        ("Not | <i>a tall</i>, | no", "at all", "Not <i>at all</i>, no"),
        ("Not | <i>a</i> tall, | no", "tell", "Not <i>tell</i>, no"),
        ("It is, | very. | Yes", "", "It is. Yes"),
        ("Yes. | Well, | we did", "", "Yes. We did"),
        ("It | <i>so | is</i>", "", "It <i>is</i>"),
        ("It <i>is | so</i> | now", "", "It <i>is</i> now"),
        ('It is | "so" | now', "", "It is now"),
        ("We have || plans", "no", "We have no plans"),
        ("Yes. || Expect snow", "then", "Yes. Then expect snow"),
        ("Yes. || Okonjo did", "then", "Yes. Then Okonjo did"),
        ("We went. ||", "home", "We went home."),
        ("|| <i>It is</i>", "so", "<i>So it is</i>"),
    ],
)
def test_a_change_keeps_the_style_around_it(line, new, expected):
    assert rewritten(line, new) == expected


def test_words_can_end_the_sentence_before():
    assert rewritten("We went. || Then", "home", goes_on=True) == "We went home. Then"
