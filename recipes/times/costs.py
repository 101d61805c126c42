"""Measures what retiming and cutting add to `flag`: costs.py CHAPTERS -o OUT."""

import json
import os
import resource
import sys
import time
import wave
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from subtitles import FRAME_RATES, Cue, moved, write_srt

import asrconf
from asrconf.cutting import clips
from asrconf.cutting.choosing import Lengths
from asrconf.io.audio import RATE, Recording
from asrconf.transcript import Utterance, shift

HOURS = 3
CUE_WORDS = 10


def measured(job: str, seconds: float, function: Callable[[], Any], rows: list[dict]) -> Any:
    started, result = time.process_time(), function()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    spent = time.process_time() - started
    rows.append({"job": job, "audio": seconds, "seconds": spent, "gigabytes": gigabytes})
    return result


def subtitle(audio: Path, path: Path) -> None:
    """Write a chapter's words as cues that drift."""
    flagged = asrconf.read(audio.parents[1] / "flagged.jsonl")
    words = [word for line in flagged if line.recording == audio.stem for word in line.words]
    runs = (words[at : at + CUE_WORDS] for at in range(0, len(words), CUE_WORDS))
    cues = [Cue(run[0].start, run[-1].end, " ".join(w.text for w in run), None) for run in runs]
    write_srt(path, moved(cues, 2.0, FRAME_RATES))


def repeated(cues: list[Utterance], audio: Path, path: Path) -> list[Utterance]:
    """Write a recording over and over, and return its scored cues for all of that time."""
    with wave.open(str(audio)) as source, wave.open(str(path), "wb") as file:
        content, length = source.readframes(source.getnframes()), source.getnframes() / RATE
        starts = [number * length for number in range(int(HOURS * 3600 / length) + 1)]
        file.setparams(source.getparams())
        for _ in starts:
            file.writeframes(content)

    def later(each: Any, by: float) -> Any:
        return replace(each, start=each.start + by, end=each.end + by)

    return [
        replace(
            later(cue, FRAME_RATES * start),
            audio=str(path),
            words=tuple(replace(shift(w, start), scores=dict(w.scores)) for w in cue.words),
            gaps=tuple(later(gap, start) for gap in cue.gaps),
            corrections=tuple(later(each, start) for each in cue.corrections),
        )
        for start in starts
        for cue in cues
    ]


if __name__ == "__main__":
    audio, output = min(Path(sys.argv[1]).glob("*.wav"), key=os.path.getsize), Path(sys.argv[3])
    subtitle(audio, srt := output.with_name("drifting.srt"))
    flagger, recording, rows = asrconf.Flagger(), Recording(audio), list[dict]()
    flagger.flag(Path(asrconf.__file__).with_name("sample") / "forecast.ogg", "The weather.")
    seconds, folder = recording.seconds, output.with_name("timed-clips")
    cues = measured("`flag`", seconds, lambda: flagger.flag(audio, srt), rows)
    measured("`retime`", seconds, lambda: asrconf.retime(cues), rows)
    job = "`cut`, apart from writing audio"
    measured(job, seconds, lambda: [*clips.cut(cues, recording, Lengths())], rows)
    output.write_text(json.dumps(rows))  # in case the long part is stopped
    long = repeated(cues, audio, path := output.with_name("long.wav"))
    seconds = Recording(path).seconds
    measured("`retime`", seconds, lambda: asrconf.retime(long), rows)
    measured("`cut`", seconds, lambda: asrconf.cut(long, folder), rows)
    path.unlink()
    output.write_text(json.dumps(rows))
