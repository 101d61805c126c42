"""Times whole `asrconf flag` processes: speed.py TRANSCRIPTS -o OUT. Needs an idle machine."""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import wave
from pathlib import Path

from asrconf import formats
from asrconf.audio import RATE, Recording
from asrconf.files import write_whole

CLIPS = 150


def measure(preset: str, *inputs: Path) -> dict[str, object]:
    command = [sys.executable, "-m", "asrconf", "flag", *inputs, "--preset", preset]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--device", "cpu"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"asrconf flag failed on {inputs[0]}")
    unit = 1 if sys.platform == "darwin" else 1024
    seconds = time.perf_counter() - started
    return {"preset": preset, "seconds": seconds, "gigabytes": usage.ru_maxrss * unit / 1e9}


def machine() -> str:
    facts = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", facts.read_text() if facts.exists() else "")
    return f"{os.cpu_count()} cores of {named[1] if named else platform.machine()}"


if __name__ == "__main__":
    utterances = formats.read(Path(sys.argv[1]))[:CLIPS]
    with tempfile.TemporaryDirectory() as scratch:
        clips, joined, lines = (Path(scratch, name) for name in ("a.jsonl", "b.wav", "b.txt"))
        formats.write(clips, utterances)
        lines.write_text("\n".join(utterance.text for utterance in utterances), encoding="utf-8")
        with wave.open(str(joined), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            for utterance in utterances:
                recording = Recording(str(utterance.audio))
                samples = recording.read(0, recording.seconds).clip(-1, 1)
                file.writeframes((samples * 32767).astype("<i2").tobytes())
            length = {"audio_seconds": file.getnframes() / RATE}
        label = f"{len(utterances)} test clips"
        runs = [measure(preset, clips) | {"input": label} for preset in ("fast", "default", "best")]
        runs.append(measure("default", joined, lines) | {"input": "the same, as one recording"})
    report = {"machine": machine(), "runs": [run | length for run in runs]}
    write_whole(Path(sys.argv[3]), [json.dumps(report, indent=1)])
