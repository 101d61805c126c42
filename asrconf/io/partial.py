"""The hidden folders in which outputs are made, and clearing away those that a kill left."""

import contextlib
import os
import platform
import re
import shutil
import time
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path

# Where a folder waits, inside a partial one, while a new folder takes its place.
EARLIER = "earlier"
# Whether another machine's process still runs cannot be known, so its files get this long.
GRACE_SECONDS = 24 * 3600

_NAME = re.compile(r"\.asrconf-([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{32}\.partial")
_HOST = f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"


@contextlib.contextmanager
def beside(target: Path) -> Iterator[Path]:
    """A private folder beside the target. It is removed afterwards, as are empty new parents."""
    partial = target.with_name(f".asrconf-{_HOST}-{os.getpid()}-{uuid.uuid4().hex}.partial")
    new_folders = [folder for folder in target.parents if not folder.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # On Windows, a file that was moved out of a private folder would stay private.
        partial.mkdir(0o700 if os.name == "posix" else 0o777)
        yield partial
    finally:
        with contextlib.suppress(OSError):
            _remove(partial)
            for folder in new_folders:
                folder.rmdir()  # which fails unless it is empty


def remove_leftovers(folder: Path) -> None:
    """Remove the partial files of processes that have ended."""
    for path in folder.glob(".asrconf-*.partial"):
        with contextlib.suppress(OSError):
            if name := _NAME.fullmatch(path.name):
                is_old = time.time() - path.lstat().st_mtime > GRACE_SECONDS
                if is_old or (name[1] == _HOST and not _is_running(int(name[2]))):
                    _remove(path)


def _is_running(process: int) -> bool:
    try:
        if os.name == "posix":  # elsewhere this call ends the process
            os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def _remove(partial: Path) -> None:
    if partial.is_symlink() or not partial.is_dir():
        partial.unlink(missing_ok=True)
        return
    for folder in partial.glob(f"{EARLIER}/*"):
        if not (place := partial.with_name(folder.name)).exists():
            folder.rename(place)
    shutil.rmtree(partial)
