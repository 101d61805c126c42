"""Encoder states and transcripts on disk, so that no model hears a clip twice."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.torch

from asrconf.audio import RATE
from asrconf.files import write_whole
from asrconf.models.base import Encoded, Model
from asrconf.transcript import Word

# Raise this when a model's encoding or decoding changes.
VERSION = 1


def encode(model: Model, samples: np.ndarray, folder: Path | None) -> Encoded:
    """`model.encode`, remembered in `folder` if there is one."""
    if not folder:
        return model.encode(samples)
    key = hashlib.sha256(samples.tobytes()).hexdigest()[:32]
    path = folder / _fingerprint(model) / f"{key}.safetensors"
    if path.is_file():
        states = safetensors.torch.load(path.read_bytes())["states"].to(model.device)
        return Encoded(states, len(samples) / RATE, stored=path)
    encoded = model.encode(samples)
    write_whole(path, [safetensors.torch.save({"states": encoded.states.contiguous()})])
    return replace(encoded, stored=path)


def listen(model: Model, batch: Sequence[Encoded]) -> None:
    """Fill in the model's own transcript of each clip."""
    fresh = []
    for encoded in batch:
        if (path := _transcript_path(encoded)) and path.is_file():
            encoded.heard = tuple(Word(*word) for word in json.loads(path.read_bytes()))
        else:
            fresh.append(encoded)
    for encoded, heard in zip(fresh, model.generate(fresh) if fresh else (), strict=True):
        encoded.heard = heard
        if path := _transcript_path(encoded):
            write_whole(path, [json.dumps([[w.text, w.start, w.end, w.confidence] for w in heard])])


def _transcript_path(encoded: Encoded) -> Path | None:
    return encoded.stored and encoded.stored.with_suffix(f".{encoded.language}.json")


def _fingerprint(model: Model) -> str:
    """Changes when the model's weights or settings do."""
    files = [file.stat() for file in model.weight_files]
    facts = [VERSION, model.name, model.decoding, [(f.st_size, f.st_mtime_ns) for f in files]]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]
