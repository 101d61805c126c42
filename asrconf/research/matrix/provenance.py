"""What a matrix was made from: versions, models, seeds and data."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HFValidationError

from asrconf.evaluation.metrics import BOOTSTRAP_SEED
from asrconf.io.files import parse_json, read_text
from asrconf.models import espnet_files, hub, store
from asrconf.research import fitting
from asrconf.research.telephone import DEGRADATION
from asrconf.transcript import GENERATOR, Utterance, audio_track, scorers_of, source_side

# The packages that can move a figure.
PACKAGES = (
    "asrconf annoy av espnet jiwer librosa numpy onnxruntime scipy torch transformers".split()
)
# Every model on the hub has one of these at its root.
ROOT_FILES = ("config.json", espnet_files.META)


def describe(
    scored: Sequence[Utterance],
    subsets: Mapping[str, Sequence[Utterance]],
    resampled: str,
    rounds: int,
) -> dict[str, Any]:
    """The facts as they stand on this machine. One that cannot be found here is None."""
    generators = (each.extras.get(GENERATOR) for each in scored)
    models = [*scorers_of(scored), *(name for name in generators if isinstance(name, str))]
    return {
        "versions": {"python": platform.python_version()} | {p: _version(p) for p in PACKAGES},
        "bootstrap": {"over": resampled, "resamples": rounds, "seed": BOOTSTRAP_SEED},
        "autoencoders": {"seed": fitting.SEED},
        "models": {name: _model(name) for name in dict.fromkeys(models)},
        "subsets": {name: _subset(utterances) for name, utterances in subsets.items()},
    }


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _model(name: str) -> dict[str, Any]:
    """A model's revision and weights, and if asrconf trained it its settings, seed and data."""
    checksum, record = hub.identity(name), Path(name, "training.json")
    if files := espnet_files.files_if_any(Path(name)):
        checksum = store.checksum(files.weights)
    return {
        "revision": _revision(name),
        "weights_sha256": None if checksum == name else checksum,
        "training": parse_json(read_text(record), record) if record.is_file() else None,
    }


def _revision(name: str) -> str | None:
    if Path(name).is_dir():
        return None
    if name in hub.PINS:
        return hub.PINS[name].revision
    try:
        found = [huggingface_hub.try_to_load_from_cache(name, file) for file in ROOT_FILES]
    except HFValidationError:  # a folder on another machine
        return None
    return next((Path(file).parent.name for file in found if isinstance(file, str)), None)


def _subset(utterances: Sequence[Utterance]) -> dict[str, Any]:
    """A subset's size and checksums, which do not depend on where its files lie."""
    texts = [
        [each.id, each.speaker, each.start, each.end, source_side(each).text, each.text]
        for each in utterances
    ]
    files = dict.fromkeys(Path(audio_track(each.audio)[0]) for each in utterances if each.audio)
    has_audio = files and all(map(os.path.isfile, files))
    changes = (each.extras[DEGRADATION] for each in utterances if DEGRADATION in each.extras)
    return {
        "utterances": len(utterances),
        "speakers": len({each.speaker for each in utterances if each.speaker}),
        "text_sha256": _checksum(texts),
        "audio_sha256": _checksum([*map(store.checksum, files)]) if has_audio else None,
        "degradations": [*{_checksum(each): each for each in changes}.values()],
    }


def _checksum(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
