"""Model families, told apart by a model's config."""

import importlib
import os
import re
from pathlib import Path

from asrconf.errors import InputError, extra, first_line
from asrconf.models import espnet_files, hub
from asrconf.models.base import Model

# The end of an architecture's name, to its family; the first wins. Families are slow to import.
FAMILIES = {
    "ParakeetForCTC": "parakeet.ctc.ParakeetCTC",
    "ParakeetForTDT": "parakeet.tdt.ParakeetTDT",
    "WhisperForConditionalGeneration": "whisper.model.Whisper",
    "ForCTC": "wav2vec2.model.CTC",
    "ESPnetASRModel": "espnet.model.ESPnet",
    "T5ForConditionalGeneration": "translation.model.Translator",
    "MarianMTModel": "translation.model.Translator",
}

# ONNX Runtime reads this as it is imported. Without it, it stores a device id and reports usage.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def load(name: str, device: str = "auto", float32: bool = False) -> Model:
    """Load a model by its Hugging Face name, folder or checkpoint, in int8 where that is faster."""
    check_device(device)
    try:
        folder = hub.locate(name, check=lambda folder: _family(name, folder).check_download(folder))
        return _family(name, folder)(name, folder, device, float32)
    except InputError:
        raise
    except Exception as error:  # a damaged model can fail anywhere in three libraries
        raise InputError(
            f"{name}: the model cannot be loaded ({first_line(error)}); "
            "if its files are damaged, fetch them again"
        ) from error


def check_device(device: str) -> None:
    if not re.fullmatch(r"auto|cpu|cuda(:[0-9]{1,2})?", device):
        raise InputError(f"unknown device {device!r}; give auto, cpu, cuda, or a GPU as in cuda:1")


def _family(name: str, folder: Path) -> type[Model]:
    config = hub.read_settings(folder / "config.json")
    architecture = (config.get("architectures") or ["no architecture"])[0]
    if not config.get("architectures") and espnet_files.is_model(folder):
        architecture = "ESPnetASRModel"
    family = next((path for end, path in FAMILIES.items() if architecture.endswith(end)), None)
    if not family:
        known = ", ".join(FAMILIES)
        raise InputError(f"{name}: its config.json names {architecture}; asrconf takes {known}")
    module, _, class_name = family.rpartition(".")
    with extra("research" if module.startswith("espnet") else "torch", name):
        return getattr(importlib.import_module(f"{__name__}.{module}"), class_name)
