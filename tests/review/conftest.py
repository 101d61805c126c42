import shutil
import time

import pytest
from helpers import require
from playwright.sync_api import sync_playwright
from review.samples import scored

from asrconf.pipeline import outputs

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
FIREFOX = {
    # This channel drives a Firefox that Playwright has not patched, through WebDriver BiDi.
    "channel": "moz-firefox",
    # The panel would take the keys that are meant for the page.
    "firefox_user_prefs": {"browser.download.alwaysOpenPanel": False},
}
SECOND_CLICK = """([x, y]) => document.elementFromPoint(x, y).dispatchEvent(
  new MouseEvent("click", { bubbles: true, cancelable: true, detail: 2 }))"""
DOWNLOAD_SECONDS = 20


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package", params=PROGRAMS)
def browser(request, playwright, tmp_path_factory):
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    require(path, f"needs {request.param}")
    downloads = tmp_path_factory.mktemp("downloads")
    options = FIREFOX if request.param == "firefox" else {}
    launched = playwright[request.param].launch(
        executable_path=path, downloads_path=downloads, **options
    )
    launched.downloads = downloads
    yield launched
    launched.close()


class Tab:
    """The page in one tab, as its user sees it."""

    def __init__(self, page, downloads):
        self.page, self.downloads = page, downloads

    def wait(self):
        self.page.wait_for_selector("#passage mark", state="attached")
        return self

    def reload(self):
        self.page.reload()
        return self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def double_click(self, target):
        if self.page.context.browser.browser_type.name != "firefox":
            target.dblclick()
            return
        # Playwright's clicks in Firefox all count as first ones.
        box = target.bounding_box()
        target.click()
        self.second_click(box)

    def second_click(self, box):
        centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        self.page.evaluate(SECOND_CLICK, centre)

    def word(self, text):
        return self.page.locator("#transcript .slot").get_by_text(text, exact=True).first

    def text(self, selector):
        return self.page.text_content(selector)

    @property
    def selection(self):
        return self.page.input_value("#typed")

    def download(self, action):
        """The file that an action saves. Playwright hears of no download in Firefox."""
        earlier, limit = {*self.downloads.iterdir()}, time.monotonic() + DOWNLOAD_SECONDS
        action()
        while time.monotonic() < limit:
            new = {*self.downloads.iterdir()} - earlier
            is_partial = any(path.suffix in (".part", ".crdownload") for path in new)
            if len(new) == 1 and not is_partial and (path := new.pop()).stat().st_size:
                return path
            self.page.wait_for_timeout(20)
        pytest.fail("the page saved no file")

    def export(self, name):
        """What the export dialog's button of this name saves, pressed by keyboard."""
        if not self.page.is_visible("#export"):
            self.press("x")
        button = self.page.get_by_role("button", name=name, exact=True)
        path = self.download(lambda: button.press("Enter"))
        self.press("Escape")
        return path

    def exported(self, name):
        return self.export(name).read_text(encoding="utf-8")


@pytest.fixture
def machine(browser, tmp_path):
    """Makes a browser profile. That is a function, which opens a page of utterances in a tab."""
    contexts, errors = [], []

    def new_profile(**options):
        contexts.append(context := browser.new_context(**options))

        def show(utterances=None, before=None):
            if utterances is not None:
                outputs.write(tmp_path / "review.html", utterances)
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error))
            if before:
                page.add_init_script(before)
            page.goto((tmp_path / "review.html").as_uri())
            return Tab(page, browser.downloads).wait()

        return show

    yield new_profile
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def show(machine):
    return machine()


@pytest.fixture
def talk(tmp_path):
    return scored(tmp_path / "talk.srt")
