"""Measures what retiming and cutting add to `flag`: costs.py OUT SPLIT CACHE."""

import json
import os
import sys
import time
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import ASRCONF, timed
from subtitles import FRAME_RATES, Cue, moved, write_srt

import asrconf
from asrconf.cutting import clips
from asrconf.cutting.choosing import Lengths
from asrconf.io.audio import RATE, Recording

HOURS = 3
# Segments are cut on a grid of this many samples, so a repeat on it finds the states of the last.
GRID = 320


def clocked(function: Callable[[], Any]) -> tuple[Any, float]:
    started = time.process_time()
    return function(), time.process_time() - started


def shares(out: Path, split: str) -> list[dict]:
    """Each job's own processor time, beside that of `flag` with its model already loaded."""
    flagger, folder = asrconf.Flagger(), out / f"clips-{split}"
    flagger.flag(Path(asrconf.__file__).with_name("sample") / "forecast.ogg", "The weather.")
    audio = folder / "audio.wav"
    result, flag = clocked(lambda: flagger.flag(audio, folder / "everything.srt"))
    _, retime = clocked(lambda: asrconf.write(folder / "timed.srt", asrconf.retime(result)))
    minutes = Recording(audio).seconds / 60
    rows = [{"job": "`retime`", "minutes": minutes, "seconds": retime, "flag_seconds": flag}]
    audio = min((out / f"chapters-{split}/given").glob("*.wav"), key=os.path.getsize)
    result, flag = clocked(lambda: flagger.flag(audio, audio.with_suffix(".txt")))
    recording = Recording(audio)
    _, cut = clocked(lambda: [*clips.cut(result, recording, Lengths())])
    _, whole = clocked(lambda: asrconf.cut(result, out / "timed-clips"))
    same = {"minutes": recording.seconds / 60, "flag_seconds": flag}
    jobs = {"`cut`, apart from writing audio": cut, "`cut`": whole}
    return rows + [{"job": job, "seconds": seconds, **same} for job, seconds in jobs.items()]


def repeat(out: Path, split: str) -> None:
    """Write three hours of one chapter, with subtitles that drift."""
    audio = min((out / f"chapters-{split}/given").glob("*.wav"), key=os.path.getsize)
    flagged = asrconf.read(out / f"chapters-{split}/flagged.jsonl")
    words = [word for line in flagged if line.recording == audio.stem for word in line.words]
    runs = (words[at : at + 10] for at in range(0, len(words), 10))
    cues = [Cue(run[0].start, run[-1].end, " ".join(w.text for w in run), None) for run in runs]
    with wave.open(str(audio)) as source, wave.open(str(out / "long.wav"), "wb") as file:
        length = source.getnframes() // GRID * GRID
        content, count = source.readframes(length), -(-HOURS * 3600 * RATE // length)
        file.setparams(source.getparams())
        for _ in range(count):
            file.writeframes(content)
    repeats = [cue for number in range(count) for cue in moved(cues, number * length / RATE)]
    write_srt(out / "long.srt", moved(repeats, 2.0, FRAME_RATES))
    (out / "long.txt").write_text(" ".join(cue.text for cue in repeats))


def long_runs(out: Path, cache: str) -> list[dict]:
    rows = []
    for job, given, output in (("retime", "srt", "long.synced.srt"), ("cut", "txt", "long-clips")):
        files, before = (out / "long.wav", out / f"long.{given}"), os.times().children_user
        run = timed(*ASRCONF, job, *files, "-o", out / output, "--cache", cache)
        run["seconds"] = os.times().children_user - before
        rows.append({"job": f"`asrconf {job}`", "minutes": 60 * HOURS, **run})
    return rows


if __name__ == "__main__":
    out, split, cache = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
    repeat(out, split)
    # A child's peak memory includes its parent's, so these run before any model is loaded here.
    rows = long_runs(out, cache)
    (out / "costs.json").write_text(json.dumps(shares(out, split) + rows))
    (out / "long.wav").unlink()
