"""Whole editing jobs in a browser, which end by reading what the page exported."""

import json
import zipfile
from dataclasses import replace

import pytest
from helpers import read_lines, words
from review.samples import CUES, scored, write_video

from asrconf.evaluation.references import read_review
from asrconf.io import formats
from asrconf.transcript import Change, Correction, Gap, Utterance, Word, shift

FINISHED = """1
00:00:00,000 --> 00:00:04,000
The <i>weather,</i> said
Acme Inc., is very cold.

2
00:00:05,000 --> 00:00:08,000
Ask Acme Inc. for
fifty inches.

"""
MEETING = """Minutes of the call

Host   0:00
We so the beens in May. Beens like sun.

Guest   0:04
And the has beens?

Host   0:07
Later.
"""


def test_subtitles_by_keyboard_alone(show, talk, run, tmp_path):
    tab = show(talk)
    assert tab.page.locator("#queue .severity").all_text_contents() == ["number", "name"]
    assert tab.text("#status") == "0 of 5 checked · about 4.8 errors left"
    assert "<" not in tab.text("#transcript") + tab.text("#card") + tab.text("#queue")
    assert tab.word("whether,").evaluate("word => getComputedStyle(word).fontStyle") == "italic"

    tab.press("1", "a", "e")
    tab.type("Acme Inc.")
    assert "as “Acme Inc.”" in tab.text("#every-label")
    tab.press("Enter", "1", "1", "d")
    # A correction stays when it is confirmed again.
    tab.press("ArrowUp", "Enter", "ArrowUp", "Enter")
    assert tab.selection == "cold"
    tab.press("Shift+I")
    tab.type("very")
    tab.press("Enter", "ArrowRight", "d", "u", "Shift+U")
    assert tab.text("#status") == "5 of 5 checked · about 0.6 errors left"

    assert tab.exported("SRT") == FINISHED
    tab.export("Native file").rename(done := tmp_path / "done.jsonl")
    for suffix, name in {"srt": "SRT", "vtt": "WebVTT", "txt": "Text"}.items():
        assert run("convert", done, f"done.{suffix}").status == 0
        assert (tmp_path / f"done.{suffix}").read_text() == tab.exported(name)
    labelled = read_review(done)
    assert words(labelled.utterances) == words(talk)
    assert [labelled.wrong[0][index] for index in (1, 3, 5, 6)] == [True] * 4


@pytest.mark.parametrize("width", [1280, 360])
def test_a_meeting_by_mouse_alone(machine, tmp_path, width):
    meeting = scored(tmp_path / "talk.txt", MEETING, {"so": (0.2, "sow"), "May.": (0.3,)})
    tab = machine(viewport={"width": width, "height": 720})(meeting)
    page = tab.page
    # What was typed is saved on a click elsewhere, whether in the text or in the queue.
    tab.double_click(tab.word("Later."))
    tab.type("Sooner")
    tab.word("sun.").click()
    tab.click("Take in the word before")
    page.fill("#typed", "love the sun.")
    if width < 700:
        tab.click("Queue")
    page.locator("#queue").get_by_text("so", exact=True).click()
    tab.click("sow")
    tab.click("Delete")
    tab.click("Undo")
    tab.click("Keep")
    if width < 700:
        tab.click("Transcript")

    tab.click("Guest")
    page.fill("#speaker-name", "Grower")
    tab.click("Rename in every turn")
    tab.click("Find")
    page.fill("#query", "beens")
    page.fill("#replacement", "beans")
    assert page.locator("#matches ins").all_text_contents() == ["beans", "Beans", "beans"]
    page.locator("#matches input").last.uncheck()
    tab.click("Replace 2")

    assert page.evaluate("document.documentElement.scrollWidth") <= width
    tab.click("Export")
    expected = MEETING.replace("Guest", "Grower").replace("Later", "Sooner")
    expected = expected.replace("so the beens", "sow the beans").replace(
        "Beens like", "Beans love the"
    )
    assert tab.download(lambda: tab.click("Text")).read_text() == expected


def test_a_double_click_or_a_held_key_decides_once(show, tmp_path):
    doubts = {f"word{letter}": (0.2, "other") for letter in "abcdefghijkl"}
    tab = show(scored(tmp_path / "talk.txt", "\n".join(doubts), doubts))

    def hold(key):
        for _ in range(3):
            tab.page.keyboard.down(key)
        tab.page.keyboard.up(key)

    for name in ("Keep", "other", "Delete"):
        tab.double_click(tab.page.get_by_role("button", name=name, exact=True))
    for key in ("Enter", "1", "d", "e"):
        hold(key)
    tab.type("typed")
    hold("Enter")
    tab.page.focus("[data-command=remove]")
    hold("Enter")
    assert tab.text("#status").startswith("8 of 12 checked")
    assert (
        tab.exported("Text").split()
        == "worda other wordd other typed wordi wordj wordk wordl".split()
    )


def test_a_double_click_that_closes_a_dialog_does_not_reach_the_page(machine, talk):
    tab = machine(viewport={"width": 360, "height": 720})(talk)
    keep = tab.page.locator("#confirm").bounding_box()
    tab.click("Help")
    tab.click("Close")
    tab.second_click(keep)
    assert tab.text("#status").startswith("0 of 5 checked")


def test_typing_goes_on_after_a_click_on_a_control(show, talk):
    tab = show(talk)
    tab.press("ArrowDown", "e")
    tab.type("Da")
    tab.click("Listen")
    tab.type("vi")
    tab.page.click("#every")
    tab.type("d")
    tab.press("Enter")
    assert tab.exported("SRT") == CUES.replace("Jon", "David").replace("jon", "David")


def test_what_is_selected_is_what_changes(show, tmp_path):
    first, second, third = scored(tmp_path / "talk.srt", doubts={"Ask": (0.2,), "jon": (0.3,)})
    tab = show([replace(first, gaps=(Gap(1, 1.1, "she", 2, 0.5),)), second, third])
    # Finding a word checks nothing, and Enter goes on to the next match.
    tab.press("f")
    tab.type("jon")
    tab.press("Enter", "Enter")
    assert (tab.selection, tab.text("#confirm span")) == ("Jon,", "Next match")
    # Nor does a look at what was heard in a gap.
    tab.page.locator(".words .gap").click()
    tab.press("e")
    assert tab.selection == "she"
    tab.double_click(tab.word("jon"))
    assert tab.text("#status").startswith("0 of 2 checked")
    tab.type("John")
    tab.press("Enter")

    tab.word("gold").hover(position={"x": 1, "y": 8})
    tab.page.mouse.down()
    tab.word("Thanks.").hover()
    tab.page.mouse.up()
    assert tab.selection == "gold uh. Thanks."
    tab.press("Delete", "ArrowLeft", "f")
    assert tab.page.input_value("#query") == "is"
    tab.press("Escape")
    assert tab.exported("Text") == "The whether, said Jon, is.\nAsk John for 15 inches.\n"

    tab.page.locator(".words .gap").click()
    tab.press("Enter")
    assert tab.text("#queue [aria-selected=true] small") == "left out"


def test_subtitles_are_finished_with_speakers_times_and_a_video(show, tmp_path):
    late = CUES.replace("00:00:04,000 --> 00:00:05,000", "00:00:04,700 --> 00:00:05,000")
    first, second, third = scored(tmp_path / "talk.srt", late, doubts={})
    tab = show([first, replace(second, words=(shift(second.words[0], -0.7),)), third])
    page = tab.page
    assert tab.text(".faults") == "23 characters a second · starts 0.7 s late"
    tab.press("w", "t")
    assert not page.locator(".faults").count()
    tab.press("Shift+Period", "Shift+Period", "Shift+Comma", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    tab.press("c", "g")
    tab.type("Guest")
    tab.press("Enter", "End")
    page.fill("#start", "5,2")
    tab.press("Enter")
    # The last cue is in the middle of the waveform, at 160 pixels a second.
    box = page.locator("#waveform").bounding_box()
    end, middle = box["x"] + box["width"] / 2 + 1.4 * 160, box["y"] + box["height"] / 2
    page.mouse.move(end, middle)
    page.mouse.down()
    page.mouse.move(end - 80, middle)
    page.mouse.up()
    dragged = page.input_value("#end")
    assert float(dragged[2:]) == pytest.approx(7.5, abs=0.02)

    page.set_input_files("#video-file", write_video(tmp_path / "talk.webm"))
    page.wait_for_function("document.querySelector('video').currentTime === 7")
    assert tab.text("#caption") == "Ask jon for\n15 inches."
    assert tab.reload().exported("SRT") == (
        "1\n00:00:00,000 --> 00:00:02,000\nThe <i>whether,</i> said Jon,\n\n"
        "2\n00:00:02,000 --> 00:00:04,000\nGuest: is gold uh.\n\n"
        "3\n00:00:04,000 --> 00:00:05,100\nThanks.\n\n"
        f"4\n00:00:05,200 --> 00:00:{dragged[2:].replace('.', ',')}\nAsk jon for\n15 inches.\n\n"
    )


def test_cues_that_are_all_late_are_moved_as_retime_moves_them(show, run, tmp_path):
    late = "".join(
        f"{n + 1}\n00:00:{2 * n + 12},000 --> 00:00:{2 * n + 13},800\nWe sow beans.\n\n"
        for n in range(5)
    )
    cues = [
        replace(cue, words=tuple(shift(word, -2) for word in cue.words))
        for cue in scored(tmp_path / "talk.srt", late)
    ]
    formats.write(tmp_path / "talk.jsonl", cues)
    assert run("retime", "talk.jsonl", "-o", "retimed.srt").status == 0
    tab = show(cues)
    assert tab.text("#shift-notice span") == "The cues are 2.0 s late."
    assert tab.page.locator(".faults").all_text_contents() == ["starts 2.0 s late"] * 5
    tab.click("Move them to their speech")
    assert not tab.page.locator(".faults, #shift-notice:visible").count()
    assert tab.reload().exported("SRT") == (tmp_path / "retimed.srt").read_text() != late
    tab.press("u")
    assert tab.exported("SRT") == late


def test_the_changes_of_fix_are_accepted_reverted_or_left(show, tmp_path):
    first, second, third = scored(tmp_path / "talk.srt", doubts={})
    the, whether, said, jon, is_, gold, uh = first.words
    first = replace(
        first,
        words=(
            the,
            replace(whether, text="<i>weather,</i>"),
            said,
            is_,
            replace(gold, text="gold."),
        ),
        changes=(
            Change(1, 1, (whether,), 0.7),
            Change(3, 0, (jon,), 0.8),
            Change(4, 1, (gold, uh), 0.9),
        ),
        corrections=(Correction(0, 1, "a proposal", 0, 1),),
        expected_errors=2.5,
    )
    tab = show([first, second, replace(third, expected_errors=0.5)])
    assert "a proposal" not in (tmp_path / "review.html").read_text()
    assert "removed by fix, 80% likely right" in tab.text("#facts")
    tab.click("Revert to “Jon,”")
    tab.click("Accept")
    assert tab.exported("SRT") == CUES.replace("whether", "weather").replace(" uh", "")

    done = tab.export("Native file").rename(tmp_path / "done.jsonl")
    corrected = formats.read(done)
    assert corrected[0].changes == (Change(5, 1, (gold, uh), 0.9),)
    assert corrected[0].words[5].text == "gold."
    assert [each.expected_errors for each in corrected] == [None, None, 0.5]
    assert not corrected[0].corrections
    labelled = read_review(done)
    assert labelled.utterances[0].text == "The <i>whether,</i> said Jon, is gold uh."
    # Nobody confirmed that "uh" was wrong, so it is no real correction.
    assert sum(sum(map(bool, each)) for each in labelled.wrong) - labelled.drawn_wrong == 1


def test_gaps_invented_text_and_the_threshold(show, tmp_path):
    first, second, third = scored(tmp_path / "talk.srt", doubts={"gold": (0.6, "cold")})
    looped = replace(second.words[0], flagged=True, confidence=0.01, invented="loop")
    tab = show(
        [
            replace(first, gaps=(Gap(1, 1.1, "she", 2, 0.8),)),
            replace(second, words=(looped,)),
            replace(third, gaps=(Gap(10, 11, "bye", 5, 0.7),)),
        ]
    )
    assert "repeats" in tab.text("#facts")
    tab.press("d")
    assert "words may be missing, 20% likely right as it is" in tab.text("#facts")
    tab.press("1", "1")
    assert "All checked" in tab.text("#outlook")
    tab.page.fill("#threshold", "70")
    assert tab.text("#outlook") == "Checking 1 more doubt should leave about 1.1 errors."
    tab.press("1")
    assert tab.exported("SRT") == (
        "1\n00:00:00,000 --> 00:00:04,000\nThe <i>whether,</i> she said\nJon, is cold uh.\n\n"
        "2\n00:00:05,000 --> 00:00:08,000\nAsk jon for\n15 inches.\n\n"
        "3\n00:00:10,000 --> 00:00:11,000\nBye\n\n"
    )


def test_a_folder_gives_a_file_for_each_recording(show, talk, tmp_path):
    def copy(name, number):
        return [
            replace(u, id=f"{number}{u.id}", recording=name, audio=f"{number}.ogg") for u in talk
        ]

    tab = show([*copy("take", 1), *copy("take", 2), *copy("../Übung", 3)])
    assert tab.text("h1") == "take and 1 more"
    tab.press("1")
    with zipfile.ZipFile(tab.export("SRT")) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert files == {
        "take.corrected.srt": CUES.replace("15", "fifty"),
        "take-2.corrected.srt": CUES,
        "_Übung.corrected.srt": CUES,
    }
    tab.press("x")
    tab.page.select_option("#scope", "all")
    assert len(read_lines(tab.export("Native file"))) == 9


def test_calibrate_takes_the_export_alone(show, run, tmp_path):
    def word(index):
        is_wrong = index % 2 == 1
        scores = {"m:posterior": -index % 7 - 9.0 * is_wrong - 7}
        spelling, confidence = ("bad", 0.1) if is_wrong else ("fine", 1.0)
        return Word(spelling, index, index + 1, confidence, is_wrong, scores, ("good",))

    tab = show([Utterance("a", tuple(map(word, range(60))), calibrated=True)])
    tab.press("a", "1")
    tab.export("Native file").rename(tmp_path / "done.jsonl")
    assert "60 words, 30 of them wrong" in run("calibrate", "done.jsonl", "-o", "mine.json").out
    assert json.loads((tmp_path / "mine.json").read_text())["scorers"] == ["m"]


def test_an_export_can_be_reviewed_again(show, talk, tmp_path):
    speakers = [replace(u, speaker=str(i // 2), extras={}) for i, u in enumerate(talk)]
    tab = show(speakers)
    tab.press("1")
    tab = show(formats.read(tab.export("Native file").rename(tmp_path / "first.jsonl")))
    assert tab.text("#status").startswith("0 of 4 checked")
    tab.press("1", "x")
    tab.page.check("#name-turns")
    assert tab.exported("Text") == (
        "Speaker 0: The <i>whether,</i> said John, is gold uh.\nThanks.\n"
        "Speaker 1: Ask jon for fifty inches.\n"
    )
    lines = read_lines(tab.export("Native file"))
    assert [line["extras"]["review"]["checked"] for line in lines] == [[3], [], [3]]
    assert lines[2]["extras"]["review"]["words"][3]["text"] == "15"


def test_text_stays_text(show):
    hostile = "</script><img/src=x/onerror=window.ran=1><!--$data"
    word = Word(hostile, 0, 1, 0.1, True, alternatives=(f"{hostile}2",))
    fields = {"speaker": hostile, "language": hostile, "gaps": (Gap(1, 2, hostile, 1),)}
    extras = {"fields": {hostile: float("nan")}}
    tab = show([Utterance(hostile, (word,), recording=hostile, extras=extras, **fields)])
    assert tab.word(hostile).is_visible()
    tab.press("1", "1", "s", "Enter", "f")
    tab.page.fill("#query", "script")
    tab.page.fill("#replacement", hostile)
    tab.press("Enter")
    assert "<img" not in tab.exported("WebVTT")
    assert tab.page.evaluate("[window.ran ?? null, document.images.length]") == [None, 0]
