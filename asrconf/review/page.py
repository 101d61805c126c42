"""One HTML file that holds the transcript, its audio and the code to correct it."""

import base64
import html
import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from asrconf.review import content, tracks
from asrconf.transcript import Utterance

FOLDER = Path(__file__).parent
# The page decodes one part of the audio at a time, so that it answers keys meanwhile.
PART_BYTES = 1 << 19


def write(utterances: Sequence[Utterance], allow_commands: bool) -> Iterator[str]:
    planned, numbers = tracks.plan(utterances)
    data = content.describe(utterances, planned, numbers)
    head, _, tail = _read(FOLDER / "page.html").partition("$audio\n")
    yield Template(head).substitute(
        title=html.escape(data["title"]),
        style=_read(FOLDER / "page.css"),
        data=_as_json(data),
        modules=json.dumps({"imports": dict(_modules())}, indent=0),
    )
    # The audio comes last, so the transcript shows while the browser still reads it.
    for number, sound in tracks.encode(planned, allow_commands):
        yield _binary(f'id="peaks-{number}"', sound.peaks)
        for start in range(0, len(sound.mp3), PART_BYTES):
            yield _binary(f'class="track-{number}"', sound.mp3[start : start + PART_BYTES])
    yield tail


def _as_json(data: object) -> str:
    """JSON that a script element can hold, and that a browser can parse."""
    try:
        spelled = json.dumps(data, separators=(",", ":"), allow_nan=False)
    except ValueError:  # a manifest's own fields may hold NaN
        return _as_json(json.loads(json.dumps(data), parse_constant=lambda _: None))
    # With no "<" in it, no word can close the element.
    return spelled.replace("<", "\\u003c")


def _modules() -> Iterator[tuple[str, str]]:
    """Each script's name and data URL, for an import map. So the page needs no bundler."""
    for path in sorted(FOLDER.glob("scripts/**/*.js")):
        name = path.relative_to(FOLDER).as_posix()
        source = _with_named_imports(_read(path), name).encode()
        yield name, f"data:text/javascript;base64,{base64.b64encode(source).decode()}"


def _with_named_imports(source: str, name: str) -> str:
    """A script that imports others by their names in the map, since a data URL has no folder."""

    def resolve(relative: re.Match[str]) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0]))

    return re.sub(r'(?<= from ")\.[^"]+', resolve, source)


def _binary(attribute: str, part: bytes) -> str:
    return f'<script type="text/plain" {attribute}>{base64.b64encode(part).decode()}</script>\n'


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
