"""Take the documentation's picture of the review page, part of the way through an interview.

The present one is of the interview MSK0001 and whisper-base's transcript of it, after the keys
`1 ArrowDown:11 1 ArrowDown:9 1 ArrowUp:22`.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from rapidfuzz.distance import Levenshtein

import asrconf
from asrconf import text
from asrconf.transcript import Utterance

NAMES = {"D": "Doctor", "P": "Patient"}
SIZE = {"width": 1280, "height": 800}


def in_turns(transcript: list[Utterance], reference: list[Utterance]) -> str:
    """A transcript's own words, errors and all, in the turns of its reference."""
    words = [word.text for line in transcript for word in line.words or ()]
    said = [(word.text, line.speaker) for line in reference for word in line.words or ()]
    keys = [[text.bare(w).lower() for w in side] for side in (words, [w for w, _ in said])]
    turns, speaker = "", None
    for step in Levenshtein.opcodes(*keys):
        for offset, word in enumerate(words[step.src_start : step.src_end]):
            place = step.dest_start + offset
            if place < step.dest_end and said[place][1] != speaker:
                speaker = said[place][1]
                turns += f"\n{NAMES.get(speaker, speaker)}:"
            turns += f" {word}"
    return f"{turns.strip()}\n"


def photograph(page_file: Path, keys: list[str], out: Path) -> None:
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(viewport=SIZE)
        page.goto(page_file.as_uri())
        page.wait_for_selector("#passage mark")
        for key, _, times in (each.partition(":") for each in keys):
            for _ in range(int(times or 1)):
                page.keyboard.press(key)
        page.screenshot(path=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("transcript", type=Path, help="an engine's text")
    parser.add_argument("reference", type=Path, help="a text with the speakers' turns")
    parser.add_argument("out", type=Path)
    parser.add_argument("keys", nargs="*", help="to press first, such as 1, Enter or ArrowDown:5")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        turns, page_file = Path(folder, "interview.txt"), Path(folder, "review.html")
        sides = map(asrconf.read, (options.transcript, options.reference))
        turns.write_text(in_turns(*sides), encoding="utf-8")
        asrconf.write(page_file, asrconf.flag(options.audio, turns))
        photograph(page_file, options.keys, options.out)


if __name__ == "__main__":
    main()
