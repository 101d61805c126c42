"""What the page is told about a transcript. `scripts/state/content.js` gives its types."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from asrconf.calibration.selection import select_flags
from asrconf.io.formats import native
from asrconf.io.formats.subtitles import cues
from asrconf.io.recordings import names_for_sharing
from asrconf.review import decisions, slots, ties
from asrconf.review.tracks import Track
from asrconf.timing import describing, speech
from asrconf.timing.syncing import sync
from asrconf.transcript import Utterance, audio_track, recording_name

# These hold words or their indexes, so the page writes them anew.
_IN_SLOTS = ("gaps", "omissions", native.APPLIED, native.PROPOSED)


def describe(
    utterances: Sequence[Utterance], tracks: Sequence[Track], numbers: Sequence[int | None]
) -> dict[str, Any]:
    """The page's data. `numbers` gives each utterance's track."""
    checksums = {audio: _checksum(audio) for audio in {track.audio for track in tracks}}
    audio, sources = names_for_sharing(utterances), _sources(utterances, checksums)
    lines = [
        _line(each, audio.get(each.audio))
        | {"track": number, "source": sources[_recording(each)]["id"], **timing}
        for each, number, timing in zip(
            _with_flags(utterances), numbers, _timings(utterances), strict=True
        )
    ]
    return {
        "title": _title(utterances),
        "key": _key(utterances, [checksums[t.audio] or t.audio for t in tracks]),
        "firstKey": _first_key(utterances),
        "sources": list(sources.values()),
        "trackStarts": [track.start for track in tracks],
        "scoreNames": _pack_scores(lines),
        "lines": lines,
    }


def _title(utterances: Sequence[Utterance]) -> str:
    names = list(dict.fromkeys(map(recording_name, utterances))) or ["transcript"]
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"


def _with_flags(utterances: Sequence[Utterance]) -> Sequence[Utterance]:
    """An export has no flags, so for a second review its unchecked words are flagged anew."""
    is_flagged = any(word.flagged for each in utterances for word in each.words or ())
    if is_flagged or not any(map(decisions.is_reviewed, utterances)):
        return utterances
    return list(select_flags(utterances))


def _recording(utterance: Utterance) -> tuple[str | None, str]:
    """Its audio and its name. Lines that name no recording, as a translation's, belong together."""
    is_named = utterance.audio or utterance.recording
    return utterance.audio, recording_name(utterance) if is_named else ""


def _sources(
    utterances: Sequence[Utterance], checksums: dict[str, str | None]
) -> dict[tuple[str | None, str], dict[str, Any]]:
    """Each recording's name, and the id that ties edits to it wherever its file is moved."""
    recordings: dict[tuple[str | None, str], list[Utterance]] = {}
    for each in utterances:
        recordings.setdefault(_recording(each), []).append(each)
    sources, taken = {}, set()
    for (audio, name), lines in recordings.items():
        checksum = checksums.get(audio or "")
        # With no audio at hand, only its words tell a recording from another of the same name.
        known = checksum or [name, [ties.scored_words(slots.of(each)) for each in lines]]
        identity = _digest(known)[:16]
        while identity in taken:  # a folder may hold two copies of one file
            identity = _digest([identity, name])[:16]
        taken.add(identity)
        sources[audio, name] = {"id": identity, "name": name, "hasAudio": bool(checksum)}
    return sources


def _timings(utterances: Sequence[Utterance]) -> Iterator[dict[str, Any]]:
    """Where `retime` would put each cue that it moves. A recording's first says how it is off."""
    for lines in speech.by_recording(utterances):
        timings: list[dict[str, Any]] = [{} for _ in lines]
        if any("cue" in each.extras and speech.spoken_words(each) for each in lines):
            synced = sync(lines)
            for cue in (cue for cue in synced.cues if cue.new != (cue.start, cue.end)):
                for index in cue.lines:
                    timings[index]["belongs"] = cue.new and [round(time, 3) for time in cue.new]
            if not all(each.is_in_step for each in synced.stretches):
                timings[0]["shift"] = next(describing.sentences(synced))
        yield from timings


def _line(utterance: Utterance, audio: str | None) -> dict[str, Any]:
    likely = tuple(each for each in utterance.corrections if each.probability is not None)
    record = native.to_record(replace(utterance, words=utterance.words and (), corrections=likely))
    if utterance.audio != audio:  # a manifest's own fields may repeat the path
        spelled = json.dumps(record).replace(json.dumps(utterance.audio), json.dumps(audio))
        record = json.loads(spelled)
    cue, places = cues.own_text(utterance), slots.of(utterance)
    ties.add(places, utterance)
    return {
        "record": {key: value for key, value in record.items() if key not in _IN_SLOTS},
        "recording": _recording(utterance)[1] or None,
        "slots": places,
        "proposals": record.get(native.PROPOSED, []),
        "omissions": record.get("omissions", []),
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


def _key(utterances: Sequence[Utterance], checksums: Sequence[str]) -> str:
    """A digest of the slots and the audio. The second release stored its edits under it."""
    places = [
        [
            each.id,
            [word.text for word in each.words or ()],
            [gap.before for gap in each.gaps],
            [[c.before, c.length, [word.text for word in c.was]] for c in each.changes],
        ]
        for each in utterances
    ]
    return _digest([places, checksums])[:16]


def _first_key(utterances: Sequence[Utterance]) -> str:
    """What the first release's page stored its edits under."""
    spellings = [[word.text for word in each.words or ()] for each in utterances]
    return _digest([spellings, [(each.id, each.start, len(each.gaps)) for each in utterances]])[:24]


def _checksum(audio: str) -> str | None:
    """The checksum of a recording's file. A command or a missing file has none."""
    path, track = audio_track(audio)
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, "rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}#{track}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
