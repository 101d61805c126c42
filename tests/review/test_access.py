"""Hearing and reading the page: its player, its scripts of writing, and its names and colours."""

from dataclasses import replace
from pathlib import Path

import pytest
from helpers import require
from playwright.sync_api import expect
from review.samples import scored

from asrconf.transcript import Change, Gap, Utterance, Word

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
AUDIO = "document.querySelector('audio')"
UNDERLINES = """(words) => words.map((word) => {
  const { textDecorationLine, textDecorationStyle, borderBottomStyle } = getComputedStyle(word);
  return [word.textContent, [textDecorationLine, textDecorationStyle, borderBottomStyle].join()];
})"""
FAULTS = """async () => (await axe.run()).violations.flatMap(
  (fault) => fault.nodes.map((node) => `${fault.id}: ${node.html}`))"""


def test_the_text_follows_the_audio(show, talk):
    tab = show(talk)
    page = tab.page
    tab.press("ArrowDown", "Space")
    page.wait_for_function(f"{AUDIO}.played.length && {AUDIO}.paused")
    # "Jon," lasts from 1.5 to 2 s, and the recording to 8.5 s.
    assert page.evaluate(f"{AUDIO}.played.start(0)") == pytest.approx(0.7, abs=0.1)
    assert 2.7 < page.evaluate(f"{AUDIO}.currentTime") < 8

    tab.press("-", "-")
    tab.word("said").click()
    page.wait_for_function("document.querySelector('.playing')?.textContent === 'Jon,'")
    tab.press("p")
    assert page.evaluate(f"{AUDIO}.playbackRate") == 0.5
    assert tab.selection == "said"
    tab.press("End", "b")
    page.wait_for_function(f"{AUDIO}.currentTime >= 4 && {AUDIO}.currentTime < 5")
    expect(page.locator("#play")).to_have_text("Pause")


def test_keys_act_on_the_word_being_heard_once_the_click_is_long_past(show, talk):
    tab = show(talk)
    tab.press("-", "-")
    tab.word("is").click()
    tab.press("e")
    assert tab.selection == "is"
    tab.word("The").click()
    tab.page.wait_for_function(f"{AUDIO}.currentTime < 2 && !{AUDIO}.paused")
    tab.page.evaluate(f"{AUDIO}.currentTime = 5")
    expect(tab.page.locator("#passage mark")).not_to_have_text("The")
    tab.press("d")
    deleted = tab.text("#passage mark del")
    assert tab.page.evaluate(f"{AUDIO}.paused")
    assert deleted in talk[2].text.split()
    assert deleted not in tab.exported("Text").splitlines()[2]


def test_renaming_and_the_field_take_the_word_being_heard_too(show, talk):
    tab = show([replace(each, speaker=name) for each, name in zip(talk, "AAB", strict=True)])

    def play_the_last_cue():
        tab.press("Home", "p")
        tab.page.wait_for_function(f"{AUDIO}.currentTime < 2 && !{AUDIO}.paused")
        tab.page.evaluate(f"{AUDIO}.currentTime = 5")
        expect(tab.page.locator("#facts")).to_contain_text("· B")

    tab.press("-", "-")
    play_the_last_cue()
    tab.press("s")
    assert tab.page.input_value("#speaker-name") == "B"
    tab.press("Escape")
    play_the_last_cue()
    tab.page.click("#typed")
    assert tab.page.evaluate(f"{AUDIO}.paused")
    assert tab.selection in talk[2].text.split()


def test_words_that_could_not_be_checked_are_no_errors(show, talk):
    covered = replace(talk[1].words[0], unchecked="cross-talk")
    tab = show([replace(talk[1], words=(covered,)), talk[2]])
    assert tab.page.locator("#queue .label").all_text_contents() == ["15"]
    tab.word("Thanks.").click()
    assert "could not be checked: people talk at once" in tab.text("#facts")
    assert not tab.page.locator(".unchecked.doubt").count()


def test_a_phone_shows_every_alternative_whole(machine, tmp_path):
    others = ("hydrochlorothiazide", "hydroxychloroquine", "hydrocortisone cream")
    lines = scored(tmp_path / "talk.txt", "Take hydro daily.", {"hydro": (0.2, *others)})
    page = machine(viewport={"width": 375, "height": 667})(lines).page
    for name in others:
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)


def test_a_long_transcript_is_all_there_and_the_strip_finds_its_way(show):
    def line(number):
        words = tuple(Word(f"w{number}x{i}", confidence=0.2, flagged=i == 3) for i in range(10))
        return Utterance(str(number), words, recording="talk")

    tab = show([*map(line, range(600))])
    tab.press("End")
    expect(tab.word("w599x9")).to_be_in_viewport()
    tab.page.locator("#strip").click()
    assert tab.selection in ("w299x3", "w300x3")
    expect(tab.word(tab.selection)).to_be_in_viewport()
    expect(tab.page.locator("#queue [aria-selected=true]")).to_be_in_viewport()
    assert tab.page.locator("#queue [role=option]").count() < 40

    for pane in ("#transcript", "#queue"):
        tab.page.eval_on_selector(pane, "pane => { pane.scrollTop = 0 }")
        expect(tab.page.locator(pane).get_by_text("w1x3", exact=True)).to_be_in_viewport()
    # A narrow window goes down the queue while the transcript is hidden.
    tab.page.set_viewport_size({"width": 360, "height": 720})
    tab.click("Queue")
    tab.press(*["ArrowDown"] * 5)
    expect(tab.page.locator("#queue [aria-selected=true]")).to_be_in_viewport()
    tab.click("Transcript")
    expect(tab.word(tab.selection)).to_be_in_viewport()


def test_right_to_left_text(show, tmp_path):
    content = "iPhone هو هاتف جديد جدا.\n"
    tab = show(scored(tmp_path / "talk.txt", content, {"هو": (0.2,)}))
    lefts = [tab.word(word).bounding_box()["x"] for word in content.split()]
    assert lefts == sorted(lefts, reverse=True)
    before, after = (
        tab.page.get_by_title(f"Take in the word {side}").bounding_box()["x"]
        for side in ("before", "after")
    )
    assert before > after
    assert tab.page.locator(".paragraph .time").bounding_box()["x"] > lefts[0]
    tab.press("ArrowLeft", "Shift+ArrowLeft")
    assert tab.selection == "هاتف جديد"
    # The D key, on an Arabic keyboard.
    tab.page.dispatch_event("#card", "keydown", {"key": "ي", "code": "KeyD"})
    assert tab.exported("Text") == "iPhone هو جدا.\n"


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 360)])
def test_controls_have_names_and_nothing_is_told_by_colour_alone(machine, talk, theme, width):
    require(AXE.is_file(), "needs axe-core: run npm install")
    fixed = replace(talk[2], changes=(Change(0, 1, (Word("Mask"),), 0.9),))
    lines = [replace(talk[0], speaker="Host", gaps=(Gap(1, 1.1, "she", 2),)), talk[1], fixed]
    tab = machine(color_scheme=theme, viewport={"width": width, "height": 720})(lines)
    page = tab.page
    tab.press("1")
    assert "Jon,. name" in tab.text("#announcement")
    shown = dict(page.locator(".words .slot").evaluate_all(UNDERLINES))
    kinds = ["The", "Jon,", "gold", "Mask Ask", "15 fifty", ""]
    assert len({shown[kind] for kind in kinds}) == len(kinds)

    page.add_script_tag(path=AXE)
    assert page.evaluate(FAULTS) == []
    for key in ("f", "s", "g", "x", "?"):
        tab.press(key)
        assert page.is_visible("dialog[open]")
        assert page.evaluate(FAULTS) == []
        tab.press("Escape")
