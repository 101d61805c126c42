"""No work is lost: across reloads, tabs, recordings, machines and releases."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import write_audio
from playwright.sync_api import expect
from review.samples import CUES

from asrconf.io import formats
from asrconf.transcript import Change

FIRST_RELEASE = Path(__file__).with_name("first_release")
SECOND_RELEASE = Path(__file__).parents[1] / "released/edc1cbc"
RESULT = Path(__file__).parents[1] / "released/ec9f888/result.jsonl"
BLOCKED = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""
STORE = "stored => { localStorage.clear(); Object.assign(localStorage, stored); }"
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
FULL = """for (let size = 1 << 22, count = 0; size >= 1; count++) {
  try { localStorage.setItem(count, "x".repeat(size)); } catch { size >>= 1; }
}"""


def test_a_reload_keeps_decisions_typing_settings_and_undo(show, talk):
    tab = show(talk)
    tab.page.select_option("#order", "time")
    tab.page.focus("#card")
    tab.press("1", "1", "e")
    tab.type("cool")
    tab.reload()
    assert (tab.selection, tab.page.input_value("#order")) == ("Thanks.", "time")
    assert "The <i>weather,</i> said\nJohn, is cool uh." in tab.exported("SRT")
    tab.press("u", "u")
    assert tab.exported("SRT") == CUES.replace("whether", "weather")


def test_typing_outlives_a_hidden_tab_that_is_closed_without_notice(show, talk):
    silent = """for (const name of ["beforeunload", "pagehide"]) {
      addEventListener(name, (event) => event.stopImmediatePropagation(), true);
    }"""
    tab = show(talk, before=silent)
    tab.press("Shift+ArrowLeft", "e")
    tab.type("about fif")
    tab.page.evaluate(HIDE)
    tab.reload().type("ty")
    tab.press("Enter")
    assert "Ask jon about\nfifty inches." in tab.exported("SRT")


def test_two_tabs_keep_each_others_work(show, talk):
    one, other = show(talk), show()
    other.press("ArrowDown", "1")
    one.page.bring_to_front()
    one.press("1")
    expect(one.page.locator("#status")).to_contain_text("2 of 5")
    expect(other.page.locator("#status")).to_contain_text("2 of 5")
    assert show().exported("SRT") == CUES.replace("15", "fifty").replace("Jon", "John")


def test_edits_belong_to_their_recording(show, talk, sample, tmp_path):
    def take(volume, flags=True):
        audio = str(write_audio(tmp_path / "take.wav", volume * sample.samples))
        unflagged = [tuple(replace(w, flagged=False) for w in each.words) for each in talk]
        pairs = zip(talk, unflagged, strict=True)
        return show([replace(u, audio=audio, words=u.words if flags else w) for u, w in pairs])

    take(1).press("1")
    assert take(0.5).exported("SRT") == CUES
    assert take(1, flags=False).exported("SRT") == CUES.replace("15", "fifty")


@pytest.mark.parametrize("storage", [BLOCKED, FULL], ids=["blocked", "full"])
def test_with_no_storage_a_progress_file_carries_the_work(machine, talk, storage):
    tab = machine()(talk, before=storage)
    is_asking = """() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))"""
    tab.press("1", "1")
    assert tab.page.is_visible("#unsaved")
    assert tab.page.evaluate(is_asking)
    progress = tab.download(lambda: tab.click("Save progress to a file"))
    assert not tab.page.evaluate(is_asking)

    elsewhere = machine()()
    elsewhere.press("x")
    elsewhere.page.set_input_files("#progress-file", __file__)
    expect(elsewhere.page.locator("#export-message")).to_contain_text("no progress file")
    elsewhere.page.set_input_files("#progress-file", progress)
    expect(elsewhere.page.locator("#export-message")).to_contain_text("Loaded 2 new edits")
    assert elsewhere.selection == "gold"
    assert elsewhere.reload().exported("SRT") == CUES.replace("15", "fifty").replace("Jon", "John")


def test_the_first_releases_edits_are_picked_up(show):
    tab = show(formats.read(RESULT))
    stored = json.loads((FIRST_RELEASE / "storage.json").read_text())
    tab.page.evaluate(STORE, stored)
    assert tab.reload().text("#status").startswith("3 of 4 checked")
    assert tab.exported("Text") == (FIRST_RELEASE / "corrected.txt").read_text()


def test_edits_outlive_fix_and_a_growing_folder_or_else_are_listed(show, talk, sample, tmp_path):
    tab = show(talk)
    tab.press("1", "1", "1")
    first, second, third = talk
    words = list(first.words)
    words[1], words[5] = replace(words[1], text="<i>weather,</i>"), replace(words[5], text="bold")
    fixed = replace(first, words=tuple(words), changes=(Change(1, 1, first.words[1:2], 0.9),))
    audio = str(write_audio(tmp_path / "a.wav", sample.samples / 2))
    tab = show([replace(third, id="a", recording="a", audio=audio), fixed, second, third])
    assert tab.text("#pending-notice span") == "1 edit has no place in this transcript."
    tab.click("Show")
    assert "jon is gold uh thanks → “cold”" in tab.text("#lost")
    tab.click("Go there")
    assert tab.selection == "bold"
    tab.press("x")
    tab.page.select_option("#scope", "current")
    expected = CUES.replace("15", "fifty").replace("Jon", "John").replace("whether", "weather")
    assert tab.exported("SRT") == expected.replace("gold", "bold")


def test_two_peoples_work_is_joined_with_a_choice_where_they_differ(machine, talk):
    mine, theirs = machine()(talk), machine()()
    theirs.press("e")
    theirs.type("sixty")
    theirs.press("Enter", "d", "u", "ArrowDown", "1")
    export = theirs.export("Native file")
    mine.page.bring_to_front()
    mine.press("1", "1", "x")
    mine.page.set_input_files("#progress-file", export)
    expect(mine.page.locator("#conflicts li")).to_contain_text("Keep “fifty”Take “sixty”")
    mine.page.get_by_role("button", name="Take “sixty”").click()
    both = CUES.replace("Jon", "John")
    assert mine.exported("SRT") == both.replace("15", "sixty").replace("gold", "cold")
    mine.press("u", "u")
    assert mine.exported("SRT") == both.replace("15", "fifty")
    assert not mine.page.is_visible("#pending-notice")


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
@pytest.mark.parametrize("name", ["browser-storage.json", "progress.json", "corrected.jsonl"])
def test_the_second_releases_edits_are_picked_up(show, name):
    tab = show(formats.read(SECOND_RELEASE / "result.jsonl"))
    if name == "browser-storage.json":
        stored = json.loads((SECOND_RELEASE / name).read_text())
        tab.page.evaluate(STORE, stored)
    else:
        tab.page.set_input_files("#progress-file", SECOND_RELEASE / name)
        expect(tab.page.locator("#message")).to_contain_text("Loaded")
    # That release's export does not tell that a gap was left out.
    checked = 2 if name == "corrected.jsonl" else 3
    assert tab.reload().text("#status").startswith(f"{checked} of 4 checked")
    assert tab.exported("Text").startswith("The weather will turn cold in the north tonight.\n")
