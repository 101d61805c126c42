"""Where an ESPnet model's files lie: in an experiment folder, or packed as the zoo ships them.

A packed model has a `meta.yaml` at its root, which names its config and its checkpoint.
"""

from collections.abc import Callable, Collection
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from asrconf.errors import InputError
from asrconf.io.files import read_yaml

META, CONFIG = "meta.yaml", "config.yaml"
# An experiment folder's checkpoints, in order of preference.
WEIGHTS = ("model.safetensors", "valid.*.ave*.pth", "valid.*.best.pth", "latest.pth", "*epoch.pth")


class Files(NamedTuple):
    config: Path
    weights: Path


def is_checkpoint(name: str) -> bool:
    return PurePath(name).suffix == ".pth"


def is_model(folder: Path) -> bool:
    return (folder / META).is_file() or bool(_configs(folder))


def find(path: Path) -> Files:
    """The files of a checkpoint, of an experiment folder, or of a model's root."""
    if path.is_file():
        return Files(path.with_name(CONFIG), path)
    if (path / META).is_file():
        return Files(*(_packed_file(name, path) for name in packed_names(path)))
    if len(configs := _configs(path)) != 1:
        example = f", such as {configs[0].parent}" if configs else ""
        raise InputError(f"{path}: holds {len(configs)} ESPnet experiments; give one{example}")
    for pattern in WEIGHTS:
        if found := [*filter(Path.is_file, configs[0].parent.glob(pattern))]:
            return Files(configs[0], max(found, key=lambda file: (len(file.name), file.name)))
    raise InputError(f"{path}: has no weights; looked for {', '.join(WEIGHTS)}")


def files_if_any(path: Path) -> Files | None:
    """As `find`, for a path that may hold another kind of model, or only part of one."""
    try:
        return find(path)
    except InputError:
        return None


def named_file(name: str, folder: Path) -> Path:
    """Find a file that a YAML file in `folder` names.

    The name starts from wherever ESPnet was run, or is absolute and of the machine that it ran on.
    """
    parts, above = PurePath(name).parts, [folder, *folder.absolute().parents]
    places = [folder / PurePath(name).name, *(root / name for root in (*above, Path()))]
    if PurePath(name).is_absolute():
        tails = [PurePath(*parts[first:]) for first in range(1, len(parts) - 1)]
        places[1:1] = [root / tail for root in above for tail in tails]
    if found := next(filter(Path.is_file, places), None):
        return found
    raise InputError(f"{folder}: its settings name {name}, which is missing; copy it there")


def download(
    listed: Collection[str], fetch: Callable[[str], Path], check: Callable[[Path], object]
) -> Path:
    """Fetch what scoring needs of a packed model's `listed` files, and return its root.

    `check` sees the root once the config is there, and can refuse the model.
    """
    root = fetch(META).parent
    config, weights = packed_names(root)

    def needed(name: str) -> Path:
        if (plain := str(PurePosixPath(name))) not in listed:
            raise InputError(f"{root}: its settings name {name}, which its publisher left out")
        return fetch(plain)

    settings = read_yaml(needed(config))
    check(root)
    subwords = settings.get("bpemodel") if settings.get("token_type", "bpe") == "bpe" else None
    card = "README.md" if "README.md" in listed else None
    # The weights come last, so that a folder with its weights in it is whole.
    for name in (card, subwords, settings.get("token_list"), weights):
        if isinstance(name, str):
            needed(name)
    return root


def _configs(folder: Path) -> list[Path]:
    return [*folder.glob(CONFIG)] or sorted(folder.glob(f"exp*/asr_*/{CONFIG}"))


def _packed_file(name: str, root: Path) -> Path:
    if PurePath(name).is_absolute():  # as ESPnet's own downloader rewrites it
        return named_file(name, root)
    if not (root / name).is_file():
        raise InputError(f"{root / META}: names {name}, which is missing; download it again")
    return root / name


def packed_names(root: Path) -> tuple[str, str]:
    """The names of a packed model's config and checkpoint."""
    meta = read_yaml(root / META)
    try:
        return str(meta["yaml_files"]["asr_train_config"]), str(meta["files"]["asr_model_file"])
    except (KeyError, TypeError):
        held = meta["files"] if isinstance(meta.get("files"), dict) else {}
        raise InputError(
            f"{root / META}: names {', '.join(map(str, held)) or 'no files'}; asrconf takes only "
            "ESPnet's ASR models, which have an asr_model_file and an asr_train_config"
        ) from None
