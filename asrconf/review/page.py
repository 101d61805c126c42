"""One HTML file that holds the transcript, its audio and the code to correct it."""

import base64
import hashlib
import html
import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template
from typing import Any

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.formats import clock, native
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.subtitles import cues
from asrconf.io.formats.text import plain
from asrconf.review import tracks
from asrconf.transcript import Utterance, recording_name

FOLDER = Path(__file__).parent
SCRIPTS = ("transcript.js", "export.js", "player.js", "review.js")


def write(utterances: Sequence[Utterance], allow_commands: bool) -> Iterator[str]:
    planned, numbers = tracks.plan(utterances)
    names = {recording_name(each) for each in utterances}
    title = names.pop() if len(names) == 1 else "transcripts"
    data = _data(utterances) | {"title": title, "tracks": numbers}
    data["trackStarts"] = [track.start for track in planned]
    # With no "<" in it, no word can close the script element.
    content = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    head, _, tail = _read("page.html").partition("$audio\n")
    yield Template(head).substitute(title=html.escape(title), style=_read("review.css"))
    for number, sound in tracks.encode(planned, allow_commands):
        yield f'<script type="text/plain" id="track-{number}">'
        yield f"{base64.b64encode(sound).decode()}</script>\n"
    yield Template(tail).substitute(data=content, script="\n".join(map(_read, SCRIPTS)))


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _data(utterances: Sequence[Utterance]) -> dict[str, Any]:
    records = [native.to_record(each) for each in utterances]
    words = [word for record in records for word in record["words"] or ()]
    # Scores go along for `asrconf calibrate`, with each name written once.
    names = list(dict.fromkeys(name for word in words for name in word["scores"]))
    for word in words:
        word["scores"] = [word["scores"].get(name) for name in names]
    spellings = [[word.text for word in each.words or ()] for each in utterances]
    identity = json.dumps(
        [spellings, [(each.id, each.start, len(each.gaps)) for each in utterances]]
    )
    return {
        "key": hashlib.sha256(identity.encode()).hexdigest()[:24],
        "utterances": records,
        "spaces": [text.separators(line) for line in spellings],
        "surroundings": [plain.surroundings(each) for each in utterances],
        "scoreNames": names,
        "tag": cues.TAG,
        "cues": {kind: _cues(utterances, kind) for kind in ("srt", "vtt")},
    }


def _cues(utterances: Sequence[Utterance], kind: str) -> list[list[dict[str, Any]]] | None:
    numbers = itertools.count(1)
    try:
        return [[*_lay_out(each, kind, numbers)] for each in utterances]
    except InputError:  # a transcript with no times cannot become subtitles
        return None


def _lay_out(utterance: Utterance, kind: str, numbers: Iterator[int]) -> Iterator[dict[str, Any]]:
    own = cues.own_layout(utterance, kind)
    label = cues._label(utterance, Fields(utterance.extras, utterance.id).object("cue"), kind)
    for first, start, end, spellings, around in cues._contents(utterance, kind):
        number, before = next(numbers), own.text("before") or ""
        if kind == "vtt" and number == 1 and not before.startswith("WEBVTT"):
            before = f"WEBVTT\n\n{before}".strip()
        name = own.text("name") or (str(number) if kind == "srt" else "")
        times = f"{clock.exact(start)} --> {clock.exact(end)}"
        timing = (
            f"{times.replace('.', ',') if kind == 'srt' else times} {own.text('settings') or ''}"
        )
        around[0] = "\n".join([*filter(None, [name, timing.strip()]), label + around[0]])
        around[-1] += "\n\n" if spellings else "\n"
        around[-1] += f"{after}\n\n" if (after := own.text("after")) else ""
        cue = {"before": before and f"{before}\n\n", "span": (start, end), "first": first}
        yield cue | {"spellings": spellings, "around": around}
