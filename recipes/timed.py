"""Runs a command, and keeps its time and peak memory in a JSON file: FILE KEY COMMAND...

Attempts with the same KEY that did not finish are added in, since a step goes on from their work.
It imports nothing heavy, which would count towards the command's memory.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

# A power cut loses at most this much of a step's time.
SAVE_SECONDS = 10


def earlier_attempts(path: Path, key: str) -> dict:
    try:
        record = json.loads(path.read_text())
    except (OSError, ValueError):
        record = {}
    if record.get("key") == key and not record["finished"]:
        return record
    return {"key": key, "seconds": 0.0, "cpu_seconds": 0.0, "gigabytes": 0.0}


def run(path: Path, key: str, command: list[str]) -> int:
    earlier, started = earlier_attempts(path, key), time.monotonic()

    def save(cpu_seconds: float | None = None, gigabytes: float = 0.0, finished: bool = False):
        seconds = time.monotonic() - started
        record = {
            "key": key,
            "finished": finished,
            "seconds": earlier["seconds"] + seconds,
            # A process's own figure is known only at its end.
            "cpu_seconds": earlier["cpu_seconds"] + (cpu_seconds or seconds),
            "gigabytes": max(earlier["gigabytes"], gigabytes),
        }
        new = path.with_name(f"{path.name}.new")
        new.write_text(json.dumps(record))
        new.replace(path)

    path.parent.mkdir(parents=True, exist_ok=True)
    process = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the command as well
    signal.signal(signal.SIGTERM, lambda number, _: os.kill(process.pid, number))
    signal.signal(signal.SIGALRM, lambda *_: save())
    signal.setitimer(signal.ITIMER_REAL, SAVE_SECONDS, SAVE_SECONDS)
    _, ending, usage = os.wait4(process.pid, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    status = os.waitstatus_to_exitcode(ending)
    unit = 1 if sys.platform == "darwin" else 1024
    save(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e9, finished=status == 0)
    if status < 0:
        print(f"{path.with_suffix('')}: ended by {signal.Signals(-status).name}", file=sys.stderr)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    try:
        sys.exit(run(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
