"""Writes RESULTS.md from a speed run's folder."""

import json
import statistics
import sys
from pathlib import Path

from bench import machine

from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import rank
from asrconf.io import formats
from asrconf.io.audio import Recording
from asrconf.io.files import write_whole
from asrconf.research.matrix.tables import markdown_table

SIDES = {
    "peer": "faster-whisper",
    "default": "`default`",
    "best": "`best`",
}


def median(runs: list[dict[str, float]], key: str) -> float:
    return statistics.median(run[key] for run in runs)


def workload(out: Path, name: str, title: str, seconds: float, reference: Path) -> str:
    measured = json.loads((out / f"{name}.times.json").read_text())
    peer = median(measured["times"]["peer"], "seconds")
    rows = [["", "runs", "seconds", "times real time", "times the peer", "peak memory", "AP"]]
    for side, runs in measured["times"].items():
        wall, times = median(runs, "seconds"), [run["seconds"] for run in runs]
        spread = f" ({min(times):.1f} to {max(times):.1f})" if len(runs) > 1 else ""
        ap = rank(read_labelled(out / f"{name}.{side}.jsonl", reference)).metrics().get("ap", 0)
        speeds = f"{wall:.1f}{spread}", f"{seconds / wall:.1f}", f"{peer / wall:.2f}"
        memory = f"{median(runs, 'gigabytes'):.2f} GB"
        rows.append([SIDES[side], str(len(runs)), *speeds, memory, f"{ap:.3f}"])
    if turbo := measured.get("turbo"):
        rate = turbo["audio"] / turbo["seconds"]
        speeds = f"{turbo['seconds']:.1f}", f"{rate:.1f}", f"{rate * peer / seconds:.2f}"
        side = f"faster-whisper with large-v3-turbo, on the first {turbo['audio']} s"
        rows.append([side, "1", *speeds, f"{turbo['gigabytes']:.2f} GB", ""])
    trials = " and ".join(f"{time:.1f} s {kind}" for kind, time in measured["trials"].items())
    return (
        f"## {title}\n\n{seconds / 60:.1f} minutes. The peer ran its {measured['pipeline']} "
        f"pipeline, after a short trial took {trials}.\n\n{markdown_table(rows)}"
    )


def details(out: Path) -> str:
    facts = json.loads((out / "details.json").read_text())
    whole = json.loads((out / "clips.times.json").read_text())["times"]["default"]
    growth = [median(whole, key) / facts["tenth"][key] for key in ("seconds", "gigabytes")]
    million = "{seconds:.0f} s and {gigabytes:.1f} GB".format(**facts["million"])
    cost = json.loads((out / "hours.json").read_text())
    hours = "{hours:.1f} hours, take {gigabytes:.2f} GB at most".format(**cost)
    seconds, operations, rate, kept = facts["stages"].values()
    reached = operations / seconds["encoder"] / rate
    rows = [["Stage", "share of the time"]]
    for stage, time in sorted(seconds.items(), key=lambda pair: -pair[1]):
        rows.append([stage, f"{time / sum(seconds.values()):.1%}"])
    return f"""## Start-up and scale

- `asrconf demo`, a 9 s clip, takes {facts["demo"]:.1f} s from start to end.
- Ten times the clips take {growth[0]:.1f} times the time and {growth[1]:.2f} times the memory.
- The talks, joined and repeated for {hours}.
- `evaluate` takes {million} for a million scored words.

## Time by stage

`default` on clips, on one thread, where a large int8 product runs at {rate / 1e9:.0f} billion
operations a second. The encoder as a whole reaches {reached:.0%} of that. Skipping silence
leaves it {kept:.0%} of the audio.

{markdown_table(rows)}"""


if __name__ == "__main__":
    out = Path(sys.argv[1])
    clips = formats.read(out / "clips.jsonl")
    head = f"""# Speed

`recipes/speed/run.sh` wrote this page, on {machine()}. Times are
medians of whole processes, start-up included. The peer is faster-whisper with whisper-base, int8,
greedy, with word times. It transcribes, whereas asrconf checks the transcript that the peer wrote.
AP is on those words, by the peer's own probability or by ours. It is a check and no measure of
quality: Parakeet was probably trained on the clips, and the calibrator may have seen the talk.
"""
    title, seconds = f"{len(clips)} Common Voice test clips", sum(each.end for each in clips)
    parts = [
        workload(out, "clips", title, seconds, out / "test.jsonl"),
        workload(
            out, "long", "One whole talk", Recording(out / "long.wav").seconds, out / "long.txt"
        ),
    ]
    write_whole(out / "RESULTS.md", ["\n".join([head, *parts, details(out)])])
    print(out / "RESULTS.md")
