"""Lhotse manifests of cuts, of recordings, or of supervisions beside their recordings."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrconf.errors import InputError
from asrconf.io.formats import json_objects
from asrconf.io.formats.fields import Fields, find_audio, is_corrected, language_code, own_fields
from asrconf.io.formats.manifests import clips
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, channel_index, recording_name, words_of


def matches(first: Fields) -> bool:
    return first.has("supervisions", "recording_id", "sources", "tracks")


def read(objects: Iterator[Fields], file: TextFile) -> Iterator[Utterance]:
    recordings, path = None, file.path
    for each in objects:
        if each.has("tracks"):
            raise InputError(f"{each.place}: is a mix of cuts; have Lhotse save its audio first")
        if each.has("sources"):
            yield _locate(Utterance(each.need("id")), each, None, path)
        elif each.has("supervisions"):
            for supervision in each.objects("supervisions", "supervision"):
                yield _supervision(supervision, each.object("recording"), each, path)
        else:
            recordings = _recordings_beside(file) if recordings is None else recordings
            recording = recordings.get(each.need("recording_id"), Fields({}, each.place))
            yield _supervision(each, recording, Fields({}, each.place), path)


def _recordings_beside(file: TextFile) -> dict[str, Fields]:
    other = file.path.with_name(file.path.name.replace("supervisions", "recordings"))
    is_there = other != file.path and other.is_file()
    found = json_objects.read(file.companion(other)) if is_there else ()
    return {recording.need("id"): recording for recording in found}


def _supervision(fields: Fields, recording: Fields, cut: Fields, path: Path) -> Utterance:
    # Inside a cut, a supervision's start is relative to the cut.
    start = (cut.number("start") or 0.0) + (fields.number("start") or 0.0)
    line, seconds, speed = fields.text("text"), fields.number("duration"), _speed(recording)
    layout = {"supervision": fields.others("text", "custom"), "cut": cut.others("supervisions")}
    theirs = clips.known({"gender": fields.values.get("gender")}) | fields.object("custom").values
    utterance = Utterance(
        fields.need("id"),
        None if line is None else words_of(line),
        start=round(start * speed, 8),
        end=None if seconds is None else round((start + seconds) * speed, 8),
        speaker=fields.text("speaker"),
        language=language_code(fields.text("language")),
        recording=fields.text("recording_id"),
        extras={"lhotse": layout, "fields": theirs},
    )
    return _locate(utterance, recording, fields.values.get("channel"), path)


def _speed(recording: Fields) -> float:
    """How much faster Lhotse plays a recording than its file does."""
    speed = 1.0
    for transform in recording.objects("transforms", "transform"):
        if transform.text("name") in ("Speed", "Tempo"):
            if not 0.01 < (factor := transform.object("kwargs").number("factor") or 0.0) < 100:
                raise InputError(f"{transform.place}: has no usable 'factor'")
            speed *= factor
    return speed


def _locate(utterance: Utterance, recording: Fields, channel: object, path: Path) -> Utterance:
    """Find the audio source that holds a supervision's channel."""
    if not (sources := recording.objects("sources", "source")):
        return utterance
    if isinstance(channel, list) and len(channel) == 1:
        channel = channel[0]
    source = next((s for s in sources if channel in (s.get("channels", list) or ())), sources[0])
    held, name = source.get("channels", list) or [], source.need("source")
    return replace(
        utterance,
        audio=f"{name.strip()} |" if source.text("type") == "command" else find_audio(name, path),
        channel=str(held.index(channel) + 1) if len(held) > 1 and channel in held else None,
    )


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    """Lhotse's own cuts or supervisions as they came, and a new cut for any other utterance."""

    def cut_of(utterance: Utterance) -> dict[str, Any] | None:
        layout = Fields(utterance.extras, utterance.id).object("lhotse")
        return layout.object("cut").values if layout.values else None

    for cut, group in itertools.groupby(utterances, cut_of):
        records: Iterable[dict[str, Any]]
        if cut is None:
            records = map(_new_cut, clips.checked(group))
        else:
            stored = (
                (u, Fields(u.extras, u.id).object("lhotse").object("supervision")) for u in group
            )
            records = (_completed(fields.values, each) for each, fields in stored)
            records = [cut | {"supervisions": [*records]}] if cut else records
        yield from map(clips.json_line, records)


def _completed(supervision: dict[str, Any], utterance: Utterance) -> dict[str, Any]:
    custom = own_fields(utterance) | clips.known({"confidence": utterance.confidence})
    custom = {key: value for key, value in custom.items() if key not in supervision}
    line = None if utterance.words is None else utterance.text
    if is_corrected(utterance):  # an alignment spells the words as they were
        supervision = {key: value for key, value in supervision.items() if key != "alignment"}
    return supervision | clips.known({"text": line, "custom": custom or None})


def _new_cut(utterance: Utterance) -> dict[str, Any]:
    name, info = recording_name(utterance), clips.describe(path := clips.file_of(utterance))
    channels = [*range(info.channels)]
    index = channel_index(utterance.channel) if info.channels > 1 else 0
    channel = index if index in channels else channels
    start = round(utterance.start or 0.0, 3)
    seconds = round(min(clips.end_of(utterance), info.seconds) - start, 8)
    supervision = {"id": utterance.id, "recording_id": name, "start": 0.0, "duration": seconds}
    supervision |= {
        "channel": channel,
        "speaker": utterance.speaker,
        "language": utterance.language,
    }
    return {
        "id": utterance.id,
        "start": start,
        "duration": seconds,
        "channel": channel,
        "supervisions": [_completed(clips.known(supervision), utterance)],
        "recording": {
            "id": name,
            "sources": [{"type": "file", "channels": channels, "source": path}],
            "sampling_rate": info.rate,
            "num_samples": round(info.seconds * info.rate),
            "duration": info.seconds,
            "channel_ids": channels,
        },
        "type": "MultiCut" if isinstance(channel, list) else "MonoCut",
    }
