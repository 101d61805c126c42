"""What the recipes that time things share."""

import os
import platform
import re
import subprocess
import sys
import time
import wave
from collections.abc import Iterable
from pathlib import Path

from asrconf.io.audio import RATE, Recording
from asrconf.transcript import Utterance

ASRCONF = [sys.executable, "-m", "asrconf"]


def timed(*command: object) -> dict[str, float]:
    """The seconds and the peak memory of a whole process. It needs an idle machine."""
    started = time.perf_counter()
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return {"seconds": time.perf_counter() - started, "gigabytes": usage.ru_maxrss * unit / 1e9}


def machine() -> str:
    facts = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    named = re.search(r"model name\s*: (.*)", facts)
    vnni = " with VNNI" if "_vnni" in facts else " without VNNI"
    return f"{os.cpu_count()} cores of {named[1] if named else platform.machine()}{vnni}"


def join_audio(utterances: Iterable[Utterance], path: Path, most: float = 1e9) -> list[float]:
    """Write clips end to end until `most` seconds are reached. Returns their edges."""
    edges = [0.0]
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for utterance in utterances:
            if edges[-1] >= most:
                break
            recording = Recording(str(utterance.audio))
            samples = recording.read(0, recording.seconds).clip(-1, 1)
            file.writeframes((samples * 32767).astype("<i2").tobytes())
            edges.append(file.getnframes() / RATE)
    return edges
