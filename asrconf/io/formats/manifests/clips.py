"""What writers of manifests share: each utterance as a span of an audio file."""

import functools
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

from asrconf.errors import InputError
from asrconf.io import audio
from asrconf.transcript import Seconds, Utterance, audio_track, is_command


def checked(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """The utterances, unless one lacks its audio or the times that tell it from the next."""
    latest: dict[tuple[str, str | None], tuple[Seconds, bool]] = {}
    for each in utterances:
        if not each.audio:
            raise InputError(f"needs audio, and {each.id} names none; give it with --audio")
        if audio_track(each.audio)[1]:
            raise InputError(f"cannot name the audio track of {each.id}; save that track as a file")
        key, own = (each.audio, each.channel), (each.start or 0.0, each.end is None)
        if other := latest.get(key):
            # Only the last of a recording's utterances can run to its end.
            if min(own, other, key=lambda span: (span[0], not span[1]))[1]:
                raise InputError(
                    f"needs times for the lines of {each.audio}, such as {each.id}; "
                    "asrconf flag finds them"
                )
            own = max(own, other)
        latest[key] = own
        yield each


def file_of(utterance: Utterance) -> str:
    if not utterance.audio or is_command(utterance.audio):
        raise InputError(f"needs an audio file, and {utterance.id} names a command")
    return os.path.abspath(utterance.audio)


def end_of(utterance: Utterance) -> Seconds:
    return describe(file_of(utterance)).seconds if utterance.end is None else utterance.end


def describe(path: str) -> audio.AudioInfo:
    return _describe(path, os.path.isfile(path) and os.stat(path).st_mtime_ns)


@functools.lru_cache(maxsize=64)
def _describe(path: str, version: int) -> audio.AudioInfo:
    return audio.describe(path)


def json_line(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


def known(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}
