"""Writing results to disk as they come, so that a killed run can resume."""

import functools
import hashlib
import importlib.metadata
import json
import logging
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from asrconf.errors import InputError, first_line
from asrconf.io.files import STANDARD
from asrconf.io.formats import native
from asrconf.io.formats.fields import Fields
from asrconf.runner.job import Item, Job, Outcome, Progress, Run
from asrconf.transcript import Utterance, audio_track

log = logging.getLogger(__name__)


def journal_beside(outputs: Sequence[Path]) -> Path | None:
    """The journal of a command that writes these outputs."""
    first = next((path.absolute() for path in outputs if path != STANDARD), None)
    return first and first.with_name(f".{first.name}.progress")


class Journal:
    """A file with a line for each finished item, under a hash of it, its audio and the job."""

    def __init__(self, path: Path, job: Job, run: Run) -> None:
        self.path = path
        self._run, self._has_failed = run, False
        self._job = repr([importlib.metadata.version("asrconf"), job, job.file_facts()])

    def run(self, items: Sequence[Item], progress: Progress | None = None) -> Iterator[Outcome]:
        """Yield the outcomes that the file holds, and run and record the rest."""
        keys = [self._key(item) for item in items]
        places = self._index()
        left = [item for item, key in zip(items, keys, strict=True) if key not in places]
        if len(left) < len(items):
            log.info("Resuming: %d of %d items are done", len(items) - len(left), len(items))
        fresh = self._run(left, progress) if left else iter(())
        for key in keys:
            if key in places:
                with self.path.open("rb") as file:
                    file.seek(places[key])
                    line = file.readline()
                yield self._parse(line)
                continue
            if not isinstance(outcome := next(fresh), InputError):
                self._append(f"{key}{json.dumps([*map(native.to_record, outcome)])}\n")
            yield outcome

    def _index(self) -> dict[str, int]:
        """Where each finished item's results start in the file."""
        places, end = dict[str, int](), 0
        if not self.path.exists():
            return places
        with self.path.open("r+b") as file:
            if not re.fullmatch(rb"[0-9a-f]{32}\[|[0-9a-f]{0,32}", file.read(33)):
                raise InputError(f"{self.path}: is not a progress file; delete or move it")
            file.seek(0)
            for line in file:
                if line.endswith(b"\n"):  # a kill may have cut the last one short
                    places[line[:32].decode(errors="replace")], end = end + 32, end + len(line)
            file.truncate(end)
        return places

    def _append(self, line: str) -> None:
        """Record an item. If that fails the run goes on, since the outputs may be elsewhere."""
        if self._has_failed:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # It holds the transcript and survives a kill, so only its owner may read it.
            with open(self.path, "ab", opener=functools.partial(os.open, mode=0o600)) as file:
                file.write(line.encode())
        except OSError as error:
            self._has_failed = True
            message = "%s: cannot be written (%s), so a killed run would not resume from here"
            log.warning(message, self.path, first_line(error))

    def _parse(self, line: bytes) -> list[Utterance]:
        try:
            return [native.from_record(Fields(each, str(self.path))) for each in json.loads(line)]
        except (TypeError, ValueError):
            raise InputError(f"{self.path}: is damaged; delete it to start afresh") from None

    def _key(self, item: Item) -> str:
        try:
            facts = os.stat(audio_track(item[0].audio or "")[0])
            audio = [facts.st_size, facts.st_mtime_ns]
        except (OSError, ValueError):
            audio = []
        return hashlib.sha256(ascii([self._job, item, audio]).encode()).hexdigest()[:32]
