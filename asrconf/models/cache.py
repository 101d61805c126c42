"""Encoder states and transcripts on disk, so that no model encodes a clip twice."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy

from asrconf.io.files import write_whole
from asrconf.models.base import Encoded, Model, Sentence, Source
from asrconf.transcript import Word

# Raise this when a model's encoding or decoding changes.
VERSION = 2


def encode(model: Model, clips: Sequence[Source], folders: Sequence[Path | None]) -> list[Encoded]:
    """Encode each clip, or read its states from its cache folder if it has one."""
    paths = [folder and _path(model, s, folder) for s, folder in zip(clips, folders, strict=True)]
    known = [bool(path and path.is_file()) for path in paths]
    new = [source for source, is_known in zip(clips, known, strict=True) if not is_known]
    fresh = iter(model.encode_batch(new) if new else ())
    batch = []
    for source, path, is_known in zip(clips, paths, known, strict=True):
        if path and is_known:
            arrays = safetensors.numpy.load(path.read_bytes())
            encoded = replace(Encoded.of(source, arrays["states"]), frames=arrays.get("frames"))
        else:
            encoded = next(fresh)
        if path and not is_known:
            arrays = {"states": np.ascontiguousarray(encoded.states)}
            arrays |= {} if encoded.frames is None else {"frames": encoded.frames}
            write_whole(path, [safetensors.numpy.save(arrays)])
        batch.append(replace(encoded, stored=path))
    return batch


def _path(model: Model, source: Source, folder: Path) -> Path:
    content = ascii(source).encode() if isinstance(source, Sentence) else source.tobytes()
    key = hashlib.sha256(content).hexdigest()[:32]
    return folder / _fingerprint(model) / f"{key}.safetensors"


def decode(model: Model, batch: Sequence[Encoded]) -> None:
    """Fill in the model's own transcript of each clip."""
    fresh = []
    for encoded in batch:
        if (path := _transcript_path(encoded)) and path.is_file():
            encoded.decoded = tuple(Word(*word) for word in json.loads(path.read_bytes()))
        else:
            fresh.append(encoded)
    transcripts = model.within_memory(model.generate, fresh)
    for encoded, decoded in zip(fresh, transcripts, strict=True):
        encoded.decoded = decoded
        if path := _transcript_path(encoded):
            write_whole(
                path, [json.dumps([[w.text, w.start, w.end, w.confidence] for w in decoded])]
            )


def _transcript_path(encoded: Encoded) -> Path | None:
    return encoded.stored and encoded.stored.with_suffix(f".{encoded.language}.json")


def _fingerprint(model: Model) -> str:
    """A hash that changes when the model's weights or settings do."""
    files = [file.stat() for file in model.weight_files]
    facts = [VERSION, model.name, model.decoding, [(f.st_size, f.st_mtime_ns) for f in files]]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]
