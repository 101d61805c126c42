"""Print how long a folder's review pages take to open, and to answer each kind of key."""

import argparse
import shutil
import statistics
from pathlib import Path

from bench import machine
from playwright.sync_api import Browser, Page, sync_playwright

from asrconf.research.matrix.tables import markdown_table

OPENINGS = 3
PATIENCE_MILLISECONDS = 180_000
# What is timed, after the keys that lead up to it. Escape follows.
KEYS = {
    "next doubt": ([], ["ArrowDown"] * 20),
    "next word": ([], ["ArrowRight"] * 20),
    "decide": (["ArrowDown"], ["Enter", "1", "d"] * 7),
    "split, join": (["ArrowDown", "ArrowRight"], ["c", "j"] * 10),
    "move a time": ([], [",", "."] * 10),
    "undo": ([], ["u"] * 20),
    "type": (["e"], [*"thequickbrownfoxjump"]),
    "search": (["f"], [*"there", *["Backspace"] * 5] * 2),
}
# A timer that is set in a frame's callback runs once that frame is drawn.
STOPWATCH = """
const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
addEventListener("keydown", ({ timeStamp }) => {
  window.answered = drawn().then(() => performance.now() - timeStamp);
}, true);
window.opened = new Promise((resolve) => {
  addEventListener("load", () => drawn().then(() => resolve(performance.now())));
});
"""


def opened(browser: Browser, path: Path) -> tuple[Page, float]:
    """The page in a fresh profile, and the seconds until all of it was read and drawn."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.add_init_script(STOPWATCH)
    page.goto(path.absolute().as_uri())
    seconds = page.evaluate("window.opened") / 1000
    page.wait_for_selector("#passage mark")
    return page, seconds


def answers(page: Page, before: list[str], keys: list[str]) -> list[float]:
    """The milliseconds from each key's press to the frame that answers it."""
    times = []
    for key in [*before, *keys, "Escape"]:
        page.keyboard.press(key)
        times.append(page.evaluate("window.answered"))
        page.wait_for_timeout(80)
    return times[len(before) : -1]


def row(browser: Browser, path: Path) -> list[str]:
    openings = []
    for _ in range(OPENINGS):
        for context in browser.contexts:
            context.close()
        page, seconds = opened(browser, path)
        openings.append(seconds)
    # From here on each doubt plays as it comes up, as it does for an editor.
    page.keyboard.press("Space")
    page.wait_for_function("document.querySelector('audio').currentTime > 0")
    timed = [answers(page, *keys) for keys in KEYS.values()]
    cells = [f"{statistics.median(times):.0f} / {max(times):.0f}" for times in timed]
    name = f"{browser.browser_type.name.title()} {browser.version.partition('.')[0]}"
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    return [name, path.stem.replace("-", " "), size, f"{statistics.median(openings):.1f} s", *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    pages = sorted(parser.parse_args().folder.glob("*.html"))

    rows = []
    with sync_playwright() as playwright:
        for engine, programs, channel in (
            (playwright.chromium, ("chromium", "chromium-browser"), None),
            (playwright.firefox, ("firefox-esr", "firefox"), "moz-firefox"),
        ):
            if not (program := next(filter(None, map(shutil.which, programs)), None)):
                raise SystemExit(f"needs {programs[0]}")
            browser = engine.launch(executable_path=program, channel=channel)
            rows += [row(browser, path) for path in pages]
            browser.close()
    print(
        f"# The review page\n\n`recipes/review/run.sh` wrote this page, on {machine()}.\n"
        "The browsers ran headless, with no GPU. The transcript is made up, with 5% of its words\n"
        "flagged. Opening lasts until the whole file is read and drawn: the median of\n"
        f"{OPENINGS} times. A key's time lasts until its frame is drawn: the median and the\n"
        "longest of about 20 presses, in milliseconds. Each doubt plays as it comes up.\n"
    )
    print(markdown_table([["browser", "transcript", "size", "opens in", *KEYS], *rows]), end="")


if __name__ == "__main__":
    main()
