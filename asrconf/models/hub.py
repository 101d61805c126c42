"""Finding a model's files, in a folder or on Hugging Face, and knowing it by their content."""

import errno
import json
import logging
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub as hub
from huggingface_hub import constants, errors

from asrconf.errors import InputError, first_line
from asrconf.models import espnet_files, store


class Pin(NamedTuple):
    revision: str
    weights_sha256: str


# The models that shipped calibrators were fitted for. New weights would not suit those.
PINS = {
    "facebook/wav2vec2-base-960h": Pin(
        "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
        "8aa76ab2243c81747a1f832954586bc566090c83a0ac167df6f31f0fa917d74a",
    ),
    "google-t5/t5-small": Pin(
        "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
        "bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc",
    ),
    "nvidia/parakeet-ctc-0.6b": Pin(
        "ad09ba1cc62743fbc9814de5d2016fca9096485a",
        "a1f5b1d2bc66d4a812a1c8ea48a9aa8678f863e1bd3ecbec3c75abd720897fda",
    ),
    "nvidia/parakeet-tdt-0.6b-v3": Pin(
        "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
        "3a2026366188c8c68598edbbff92f8d11590a08e0ae2e6775544e7b07d6a5e11",
    ),
    "openai/whisper-base": Pin(
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
    "openai/whisper-large-v3-turbo": Pin(
        "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
        "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
    ),
    "openai/whisper-small": Pin(
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    ),
}
# In order of preference. Pickles are read with `weights_only`, which runs no code.
WEIGHTS = ("model.safetensors", "model-*.safetensors", "pytorch_model.bin", "pytorch_model-*.bin")
SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "README.md"]
VOCABULARIES = ("tokenizer.json", "vocab.json", "spiece.model")
# The waits before each new try, when the hub is busy or silent.
RETRY_SECONDS = (2, 10, 30)

# The client's environment variable would come too late if a program imported the client first.
constants.HF_HUB_DISABLE_TELEMETRY = True

log = logging.getLogger(__name__)


def locate(name: str, check: Callable[[Path], object] = bool) -> Path:
    """The folder that holds a model. A model that is already here costs no network call.

    `check` sees a download's config first, and can refuse it before the rest is fetched.
    """
    if Path(name).is_dir():
        return Path(name)
    if espnet_files.is_checkpoint(name) and Path(name).is_file():
        return Path(name).parent
    try:
        folder = _cached(name) or _download(name, check)
    except InputError:
        raise
    except Exception as error:  # each version of the client has its own connection errors
        raise InputError(f"{name}: {_explain(error)}") from None
    _refuse_damage(name, folder)
    return folder


def identity(name: str) -> str:
    """The checksum of a model's weights, or its name if they are not on this machine."""
    if Path(name).is_dir():
        return weights_checksum(weight_files(Path(name))) or name
    if name in PINS:
        return PINS[name].weights_sha256
    try:
        folder = _cached(name)
    except errors.HFValidationError:
        return name
    return weights_checksum(weight_files(folder)) if folder else name


def weights_checksum(files: list[Path]) -> str:
    return "+".join(map(store.checksum, files))


def _revision(name: str) -> str | None:
    return PINS[name].revision if name in PINS else None


def _cached(name: str) -> Path | None:
    if isinstance(meta := hub.try_to_load_from_cache(name, espnet_files.META), str):
        return Path(meta).parent if espnet_files.files_if_any(Path(meta).parent) else None
    config = hub.try_to_load_from_cache(name, "config.json", revision=_revision(name))
    is_whole = isinstance(config, str) and _is_whole(Path(config).parent)
    return Path(str(config)).parent if is_whole else None


def _download(name: str, check: Callable[[Path], object]) -> Path:
    """Fetch a model file by file, since `snapshot_download` waits for the hub with no limit."""
    files = _list_files(name)

    def matching(*patterns: str) -> list[str]:
        return [file for file in files if "/" not in file and any(map(Path(file).match, patterns))]

    def fetch(file: str) -> Path:
        return Path(hub.hf_hub_download(name, file, revision=_revision(name)))

    if espnet_files.META in files:
        log.info("Downloading %s", name)
        return espnet_files.download(files, fetch, check)
    if "config.json" not in files:
        raise InputError(f"{name}: has no config.json; give one of transformers or of ESPnet")
    check(folder := fetch("config.json").parent)
    log.info("Downloading %s", name)
    weights: list[str] = next(filter(None, map(matching, WEIGHTS)), [])
    # Settings come first, so that a folder with its weights in it is whole.
    for file in (*matching(*SETTINGS), *weights):
        fetch(file)
    return folder


def _list_files(name: str) -> list[str]:
    """The names of a model's files. The client retries downloads, but not this call."""
    waits, timeout = iter(RETRY_SECONDS), constants.HF_HUB_DOWNLOAD_TIMEOUT
    while True:
        try:
            model = hub.HfApi().model_info(name, revision=_revision(name), timeout=timeout)
            return [each.rfilename for each in model.siblings or ()]
        except Exception as error:
            if not (trouble := _passing_trouble(error)) or (wait := next(waits, None)) is None:
                raise
            log.info("%s: %s; trying again in %d s", name, trouble, wait)
            time.sleep(wait)


def _passing_trouble(error: BaseException) -> str | None:
    """What went wrong, if waiting may cure it."""
    if "Timeout" in type(error).__name__:  # versions of the client differ in their HTTP library
        return "Hugging Face did not answer in time"
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else 0
    return f"Hugging Face is busy (HTTP {status})" if status == 429 or status >= 500 else None


def _explain(error: BaseException) -> str:
    """Why a download failed, and what to do."""
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if trouble := _passing_trouble(error):
        return f"{trouble}; try again later"
    if status == 401 and hub.get_token():
        return (
            "Hugging Face refused your access token, which may have expired; "
            "a public model needs none, so unset HF_TOKEN and run: hf auth logout"
        )
    if isinstance(error, errors.GatedRepoError):
        return "is gated; accept its terms on Hugging Face, and log in with: hf auth login"
    if status in (401, 404) or isinstance(error, errors.HFValidationError):
        return "no such folder, and no public model of that name on Hugging Face"
    if status:
        return f"Hugging Face refused this model (HTTP {status}); give a folder that holds it"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is too full to download it; free some space, or set HF_HOME"
    return (
        f"not on this machine, and the download failed ({first_line(error)}); "
        "connect to the internet once, or give a folder that holds the model"
    )


def _refuse_damage(name: str, folder: Path) -> None:
    """Refuse downloaded weights whose checksum is not the one that they were published with."""
    for file in weight_files(folder):
        # Where it can link, the hub's cache links a large file to a blob named by its checksum.
        # That blob may be a further link, to a file that is named by another kind of hash.
        blob = file.readlink() if file.is_symlink() else file
        expected = PINS[name].weights_sha256 if name in PINS else blob.name
        if re.fullmatch("[0-9a-f]{64}", expected) and store.checksum(file) != expected:
            raise InputError(
                f"{name}: its weights are damaged; delete {file.resolve()} to download them again"
            )


def _is_whole(folder: Path) -> bool:
    files = weight_files(folder)
    if not files or not any((folder / name).is_file() for name in VOCABULARIES):
        return False
    _, sharded, count = files[0].stem.rpartition("-of-")
    return not sharded or len(files) == int(count)


def weight_files(folder: Path) -> list[Path]:
    if (folder / espnet_files.META).is_file() and (packed := espnet_files.files_if_any(folder)):
        return [packed.weights]
    found = (sorted(filter(Path.is_file, folder.glob(pattern))) for pattern in WEIGHTS)
    return next(filter(None, found), [])


def read_settings(path: Path) -> dict[str, Any]:
    """A model's JSON file, or nothing if the model has no such file."""
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
