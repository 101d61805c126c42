"""Running asrconf's commands as the steps of an experiment that can be resumed."""

import functools
import hashlib
import importlib.metadata
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from asrconf.errors import SOME_FAILED
from asrconf.io.files import write_whole
from asrconf.models import store


class Steps:
    """Each step has its own process, so a model that crashes takes no other with it."""

    def __init__(self) -> None:
        self.is_complete = True
        # No file changes once a step has read it.
        self._checksum = functools.cache(store.checksum)

    def run(
        self, arguments: Sequence[str], inputs: Iterable[Path], outputs: Sequence[Path]
    ) -> bool:
        """Make the outputs, unless the same arguments and inputs did. False if that fails."""
        command = [*arguments, *(f"--output={path}" for path in outputs)]
        files = [file for path in inputs for file in (path, *sorted(path.glob("*")))]
        checksums = [self._checksum(file) for file in files if file.is_file()]
        version = importlib.metadata.version("asrconf")
        key = hashlib.sha256(json.dumps([version, command, checksums]).encode()).hexdigest()
        stamp = outputs[0].with_name(f"{outputs[0].name}.done")
        if all(path.exists() for path in (stamp, *outputs)) and stamp.read_text() == key:
            return True
        stamp.unlink(missing_ok=True)
        status = subprocess.run([sys.executable, "-P", "-m", "asrconf", *command]).returncode
        if status:
            self.is_complete = False
        else:
            write_whole(stamp, [key])
        return status in (0, SOME_FAILED)
