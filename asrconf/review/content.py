"""What the page is told about a transcript. `scripts/state/content.js` gives its types."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrconf.calibration.selection import DEFAULT_THRESHOLD
from asrconf.io.formats import native
from asrconf.io.formats.subtitles import cues
from asrconf.io.recordings import names_for_sharing
from asrconf.review import slots
from asrconf.review.tracks import Track
from asrconf.transcript import Utterance, audio_track, recording_name

# These hold words or their indexes, so the page writes them anew.
_IN_SLOTS = ("gaps", native.APPLIED, native.PROPOSED)


def describe(
    utterances: Sequence[Utterance], tracks: Sequence[Track], numbers: Sequence[int | None]
) -> dict[str, Any]:
    """The page's data. `numbers` gives each utterance's track."""
    names = {recording_name(each) for each in utterances}
    audio = names_for_sharing(utterances)
    lines = [
        _line(each, audio.get(each.audio)) | {"track": number}
        for each, number in zip(utterances, numbers, strict=True)
    ]
    return {
        "title": names.pop() if len(names) == 1 else "transcripts",
        "key": _key(utterances, tracks),
        "firstKey": _first_key(utterances),
        "threshold": DEFAULT_THRESHOLD,
        "trackStarts": [track.start for track in tracks],
        "scoreNames": _pack_scores(lines),
        "lines": lines,
    }


def _line(utterance: Utterance, audio: str | None) -> dict[str, Any]:
    likely = tuple(each for each in utterance.corrections if each.probability is not None)
    record = native.to_record(replace(utterance, words=utterance.words and (), corrections=likely))
    if utterance.audio != audio:  # a manifest's own fields may repeat the path
        spelled = json.dumps(record).replace(json.dumps(utterance.audio), json.dumps(audio))
        record = json.loads(spelled)
    cue = cues.own_text(utterance)
    return {
        "record": {key: value for key, value in record.items() if key not in _IN_SLOTS},
        # Lines that name no recording, as a translation's, are exported together.
        "recording": recording_name(utterance) if utterance.audio or utterance.recording else None,
        "slots": slots.of(utterance),
        "proposals": record.get(native.PROPOSED, []),
        "changes": [change.probability for change in utterance.changes],
        "margins": cue and [cue.around[0], cue.around[-1] if cue.words else ""],
    }


def _pack_scores(lines: Sequence[dict[str, Any]]) -> list[str]:
    """Turn each word's scores into a list, and return their names, which are most of their size."""
    every = (slot for line in lines for slot in line["slots"])
    words = [slot[side] for slot in every for side in ("word", "was") if side in slot]
    names = list(dict.fromkeys(name for word in words for name in word["scores"]))
    for word in words:
        word["scores"] = [word["scores"].get(name) for name in names]
    return names


def _key(utterances: Sequence[Utterance], tracks: Sequence[Track]) -> str:
    """What the edits are stored under. Other flags leave it the same, and other audio does not."""
    places = [
        [
            each.id,
            [word.text for word in each.words or ()],
            [gap.before for gap in each.gaps],
            [[c.before, c.length, [word.text for word in c.was]] for c in each.changes],
        ]
        for each in utterances
    ]
    return _digest([places, [_checksum(track.audio) for track in tracks]])[:16]


def _first_key(utterances: Sequence[Utterance]) -> str:
    """What the first release's page stored its edits under."""
    spellings = [[word.text for word in each.words or ()] for each in utterances]
    return _digest([spellings, [(each.id, each.start, len(each.gaps)) for each in utterances]])[:24]


def _checksum(audio: str) -> str:
    """Of a recording's file, or else its name, as for a command."""
    path, track = audio_track(audio)
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return audio
    with open(path, "rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}#{track}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
