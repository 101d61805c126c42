"""Transcripts that a program holds in memory: text, file objects and engines' results."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import orjson

from asrconf.errors import InputError
from asrconf.io import streams
from asrconf.io.folders import TRANSCRIPT_SUFFIXES
from asrconf.io.inputs import Transcript
from asrconf.transcript import Utterance, Word

# A second line, or the start of JSON or XML. "[music] Hello" is neither.
_FILE_CONTENT = re.compile(r"""\S\s*?[\r\n]\s*\S|\A\s*(?:(?:\[\s*)?\{\s*["']|<\?xml|<tt\b)""")


def to_transcript(value: Any, folder: Path) -> Transcript:
    """A path, one line of words, or utterances. Other content is saved as a file in `folder`."""
    if isinstance(value, os.PathLike):
        return Path(value)
    if isinstance(value, str) and not _FILE_CONTENT.search(value):
        is_named = value.lower().endswith((".jsonl", *TRANSCRIPT_SUFFIXES))
        return Path(value) if is_named or os.path.exists(value) else value
    if isinstance(value, str | bytes | bytearray | memoryview) or hasattr(value, "read"):
        return streams.save(value, folder / streams.name_of(value, "transcript"))
    if isinstance(value, Utterance):
        return [value]
    if not isinstance(value, Mapping) and not hasattr(value, "model_dump"):
        value = _segments(value)
        if isinstance(value, list) and all(isinstance(each, Utterance) for each in value):
            return value
    return streams.save(_as_json(value), folder / "transcript")


def _segments(value: Any) -> list[Any] | dict[str, Any]:
    """A list of utterances or dicts, or else Whisper's JSON for an engine's segments."""
    language = None
    if isinstance(value, tuple) and len(value) == 2 and hasattr(value[1], "language_probability"):
        value, language = value[0], value[1].language  # all that faster-whisper returns
    if not isinstance(value, Iterable):
        raise _wrong_type(type(value).__name__)
    items = list(value)
    if any(all(isinstance(each, kind) for each in items) for kind in (Utterance, Mapping)):
        return items
    for each in items:
        if isinstance(each, Utterance | Word) or not hasattr(each, "text"):
            raise _wrong_type(f"{type(value).__name__} of {type(each).__name__}")
    return {"segments": items, "language": language}


def _as_json(value: Any) -> str:
    def plain(unknown: Any) -> Any:
        for method in ("_asdict", "model_dump", "tolist"):  # named tuples, pydantic, arrays
            if hasattr(unknown, method):
                return getattr(unknown, method)()
        return dict(unknown) if isinstance(unknown, Mapping) else vars(unknown)

    try:
        return orjson.dumps(value, plain, orjson.OPT_NON_STR_KEYS).decode()
    except TypeError as error:
        raise InputError(f"the transcript is no engine's result ({error})") from None


def _wrong_type(name: str) -> InputError:
    return InputError(
        "a transcript is a path, text, bytes, a file object, an engine's result or utterances, "
        f"not {name}"
    )
