"""Running commands as the steps of an experiment that can be resumed."""

import functools
import hashlib
import importlib.metadata
import itertools
import json
import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from asrconf import parallel
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.models import store
from asrconf.transcript import audio_track, is_command

# These options say where a step runs, which is no reason to run it again.
PLACES = ("--cache", "--cluster", "--device")

log = logging.getLogger(__name__)


class Steps:
    """Runs each step in its own process, so that a model that crashes takes no other with it.

    A finished step leaves a stamp beside its first output. The stamp holds the step's duration,
    and a hash of its arguments, of the files that they name, and of the audio that those list.
    """

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = jobs
        self._running: set[subprocess.Popen[bytes]] = set()
        # No file changes once a step has read it.
        self._checksums = functools.cache(_checksums)

    def run(self, command: Sequence[str], also_reads: Iterable[Path] = ()) -> int:
        """Run a command unless its `-o` outputs are up to date, and return its exit status."""
        pairs = [pair for pair in itertools.pairwise(command) if pair[0] not in PLACES]
        outputs = [Path(argument) for before, argument in pairs if before == "-o"]
        inputs = [Path(argument) for before, argument in pairs if before != "-o" and argument]
        facts = [
            importlib.metadata.version("asrconf"),
            [argument for _, argument in pairs if argument not in PLACES],
            [checksum for path in (*inputs, *also_reads) for checksum in self._checksums(path)],
        ]
        key = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        stamp = outputs[0].with_name(f"{outputs[0].name}.done")
        if all(map(Path.exists, (stamp, *outputs))) and key.encode() in stamp.read_bytes():
            return 0
        stamp.unlink(missing_ok=True)
        log.info("Making %s", outputs[0])
        started = time.monotonic()
        status = self._execute(command)
        if status == 0:
            write_whole(stamp, [json.dumps({"key": key, "seconds": time.monotonic() - started})])
        elif status < 0:
            log.error("%s: its step was ended by %s", outputs[0], signal.Signals(-status).name)
        return status

    def successes(self, work: Callable[[str], bool], names: Sequence[str]) -> list[str]:
        """Do the work for each name, `jobs` at a time, and return the names that succeed."""
        if self.jobs == 1:
            return [*filter(work, names)]
        pool = ThreadPoolExecutor(self.jobs)
        try:
            return [*itertools.compress(names, [*pool.map(work, names)])]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for process in [*self._running]:
                process.terminate()

    def _execute(self, command: Sequence[str]) -> int:
        # Steps that run side by side share the cores, and cannot each animate a progress bar.
        sharing = {"OMP_NUM_THREADS": str(max(1, parallel.THREADS // self.jobs)), "TERM": "dumb"}
        environment = {**os.environ, **sharing} if self.jobs > 1 else None
        with subprocess.Popen(command, env=environment) as process:
            self._running.add(process)
            try:
                return process.wait()
            finally:
                process.terminate()
                self._running.discard(process)


def _checksums(path: Path) -> list[str]:
    """The checksums of a file, of a folder's files, or of a listing and its audio."""
    files = sorted(path.iterdir()) if os.path.isdir(path) else [path, *_audio(path)]
    return [store.checksum(file) for file in dict.fromkeys(files) if os.path.isfile(file)]


def _audio(listing: Path) -> Iterator[Path]:
    try:
        utterances = formats.read(listing) if listing.suffix == ".jsonl" else []
    except InputError:  # the step itself will say what is wrong
        return
    for each in utterances:
        if each.audio and not is_command(each.audio):
            yield Path(audio_track(each.audio)[0])
