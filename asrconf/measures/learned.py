"""The measures that are fitted on a model's states, and the folder that stores them."""

import functools
import hashlib
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import safetensors.torch

from asrconf.errors import InputError
from asrconf.files import parse_json, read_text, write_whole
from asrconf.measures import Measure, autoencoder, neighbours
from asrconf.measures.states import States
from asrconf.models.base import Model

VERSION = 1
MANIFEST = "measures.json"
# Each file, with the states that it is fitted on and the measures that use it.
PARTS: dict[str, tuple[str, list[Any]]] = {
    "decoder.safetensors": ("decoder", [autoencoder.dec_auto, autoencoder.dec_auto_posterior]),
    "encoder.safetensors": ("encoder", [autoencoder.enc_auto, autoencoder.enc_auto_posterior]),
    "encoder.ann": ("encoder", [neighbours.enc_distance]),
    "sentence.ann": ("sentence", [neighbours.enc_sentence_distance]),
}


def fit(model: Model, states: Mapping[str, States], bottleneck: float, folder: Path) -> None:
    """Nothing in the folder changes until all is fitted. The manifest comes last."""
    parts = {}
    with tempfile.TemporaryDirectory(prefix="asrconf-") as scratch:
        for name, (kind, _) in PARTS.items():
            path, source = Path(scratch, name), states[kind]
            if path.suffix == ".ann":
                neighbours.build(source, path)
            else:
                safetensors.torch.save_file(autoencoder.fit(source, bottleneck).state_dict(), path)
            parts[name] = {"states": source.count, "width": source.width, "sha256": _digest([path])}
        for name in PARTS:
            with Path(scratch, name).open("rb") as file:
                write_whole(folder / name, iter(functools.partial(file.read, 1 << 20), b""))
    manifest = {
        "version": VERSION,
        "model": model.name,
        "weights_sha256": _digest(model.weight_files),
        "bottleneck": bottleneck,
        "parts": parts,
    }
    write_whole(folder / MANIFEST, [json.dumps(manifest, indent=1)])


def load(folder: Path, models: Sequence[Model]) -> tuple[Model, dict[str, Measure]]:
    """The measures in a folder, and which of the models they were fitted for."""
    path = folder / MANIFEST
    manifest = parse_json(read_text(path), path)
    try:
        if manifest["version"] > VERSION:
            raise InputError(f"{path}: has format version {manifest['version']}; upgrade asrconf")
        owners = [m for m in models if _digest(m.weight_files) == manifest["weights_sha256"]]
        if not owners:
            raise InputError(
                f"{folder}: was fitted for other weights, those of {manifest['model']}; "
                f"run asrconf fit for {models[0].name}"
            )
        measures: dict[str, Measure] = {}
        for name, (_, functions) in PARTS.items():
            part = _load_part(folder / name, manifest["parts"][name], owners[0])
            measures |= {
                f.__name__.replace("_", "-"): functools.partial(f, part) for f in functions
            }
    except (KeyError, TypeError) as error:
        raise InputError(f"{path}: not what asrconf fit writes ({error!r})") from None
    return owners[0], measures


def _load_part(path: Path, facts: Mapping[str, Any], model: Model) -> object:
    # Annoy trusts its file, and would crash on a damaged one.
    if not path.is_file() or _digest([path]) != facts["sha256"]:
        raise InputError(f"{path}: is missing or damaged; run asrconf fit again")
    if path.suffix == ".ann":
        return neighbours.Index(path, facts["width"])
    weights = safetensors.torch.load(path.read_bytes())
    network = autoencoder.Autoencoder(*weights["widen.weight"].shape)
    network.load_state_dict(weights)
    return network.requires_grad_(False).to(model.device)


def _digest(paths: Sequence[Path]) -> str:
    digests = []
    for path in paths:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return "+".join(digests)
