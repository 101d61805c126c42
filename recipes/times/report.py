"""Writes the recipe's tables: report.py OUT SPLIT."""

import itertools
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from bench import machine
from subtitles import SPOILERS

from asrconf import text
from asrconf.calibration.wer import Tally
from asrconf.io import formats
from asrconf.pipeline import condensed, verdicts
from asrconf.research.matrix.tables import markdown_table
from asrconf.text.disfluencies import is_filler
from asrconf.text.edits import edits
from asrconf.text.normalising import fold
from asrconf.timing import speech

NEAR_SECONDS = 0.3


def share(count: float, total: float) -> str:
    return f"{count / total:.1%} of {total:,}" if total else "not measured"


def starts_near(path: Path, truth: Sequence[dict]) -> str:
    """The share of the recording's cues that a file starts in time. A missing cue is a miss."""
    if not path.exists():
        return "-"
    starts: dict[str, list[float]] = {}
    for cue in formats.read(path):
        starts.setdefault(cue.text, []).append(cue.start)
    spoken = [cue for cue in truth if cue["truth"] is not None]
    found = ((starts.get(cue["text"]) or [np.inf]).pop(0) - cue["truth"] for cue in spoken)
    return f"{sum(abs(error) <= NEAR_SECONDS for error in found) / len(spoken):.1%}"


def retiming(folders: Sequence[Path]) -> str:
    rows = [["Recording", "Subtitles", "Cues", "As given", "ffsubsync", "asrconf"]]
    for folder, kind in itertools.product(folders, SPOILERS):
        truth = json.loads((folder / "truth.json").read_text())[kind]
        files = [folder / f"{kind}{tool}.srt" for tool in ("", ".ffsubsync", ".asrconf")]
        cells = [starts_near(path, truth) for path in files]
        cells[2] += ", unchanged" * (files[0].read_bytes() == files[2].read_bytes())
        rows.append([folder.name, kind, str(sum(c["truth"] is not None for c in truth)), *cells])
    return markdown_table(rows)


def condensing(folders: Sequence[Path]) -> str:
    rows = [
        ["Recording", "Taken for condensed", "Estimated WER", "If judged as verbatim"]
        + ['Changed cues marked "check meaning"', "Other cues so marked"]
    ]
    for folder in folders:
        cues, true = (formats.read(folder / f"{kind}.jsonl") for kind in ("condensed", "true"))
        truth = json.loads((folder / "truth.json").read_text())["condensed"]
        marked = [verdicts.verdict(cue) == "check meaning" for cue in cues]
        groups = [
            [m for m, t in zip(marked, truth, strict=True) if bool(t["change"]) == is_changed]
            for is_changed in (True, False)
        ]
        told = ["yes" if any(each.omissions for each in own) else "no" for own in (cues, true)]
        rates = (Tally.of(own).wer for own in (cues, map(condensed.as_verbatim, cues)))
        rows.append(
            [folder.name, f"{told[0]}; the true cues: {told[1]}", *(f"{r:.1%}" for r in rates)]
            + [f"{sum(own)} of {len(own)}" for own in groups]
        )
    return markdown_table(rows)


def plain(words: Sequence[str]) -> list[str]:
    return [fold(word) for word in text.speech(words) if word]


def spoiled(clips: Sequence[dict], truth: dict) -> Iterator[list[str]]:
    """The kinds of the planted errors in each clip, which is found by its words alone."""
    for name, own in itertools.groupby(clips, lambda clip: clip["source"]):
        given = truth[name]["words"]
        indexes = [index for index, word in enumerate(text.speech(given)) if word]
        words, at = plain(given), 0
        for clip in own:
            held = plain(clip["text"].split())
            at = next(i for i in range(at, len(words)) if words[i : i + len(held)] == held)
            first, last = indexes[at], indexes[at + len(held) - 1]
            errors = truth[name]["errors"]
            yield [kind for i, kind in errors if first + (kind == "dropped") <= i <= last]
            at += len(held)


def edge_words(ours: str, theirs: str) -> int:
    """The most words that one transcript has beyond the other at its start or its end."""
    ours, theirs = (
        [word for word in plain(text.split(line)) if not is_filler(word, "en")]
        for line in (ours, theirs)
    )
    at_edges = (e for e in edits(ours, theirs, "en") if e.start == 0 or e.end == len(ours))
    sizes = ((len(ours[edit.ours]), len(theirs[edit.theirs])) for edit in at_edges)
    return max((max(pair) for pair in sizes if not min(pair)), default=0)


def spoken_share(folder: Path, clips: Sequence[dict]) -> float:
    """The share of the words' time that lies in clips, so that lost silence does not count."""
    total = kept = 0.0
    for line in formats.read(folder / "flagged.jsonl"):
        spans = [
            (c["source_start"], c["source_end"]) for c in clips if c["source"] == line.recording
        ]
        for start, end in map(speech.span_of, filter(speech.is_placed, line.words)):
            total += end - start
            kept += (end - start) * any(a <= start < b for a, b in spans)
    return kept / total


def cutting(folders: Sequence[Path]) -> str:
    columns = []
    for folder in folders:
        clips = [*map(json.loads, (folder / "clips/metadata.jsonl").read_text().splitlines())]
        truth, summary = (json.loads((folder / f).read_text()) for f in ("truth.json", "cut.json"))
        errors, texts = [*spoiled(clips, truth)], {clip["id"]: clip["text"] for clip in clips}
        heard = formats.read(path) if (path := folder / "whisper-small.jsonl").exists() else []
        edges = [edge_words(texts[each.id], each.text) for each in heard]
        lengths, kinds = [c["duration"] for c in clips], Counter(itertools.chain(*errors))
        loaded = json.loads(path.read_text()) if (path := folder / "loaded.json").exists() else {}
        columns.append(
            {
                "": folder.name,
                "Minutes": f"{summary['seconds'] / 60:.1f}",
                "Planted errors": str(sum(len(each["errors"]) for each in truth.values())),
                "Speech kept": f"{spoken_share(folder, clips):.1%}",
                "Audio kept": f"{sum(lengths) / summary['seconds']:.1%}",
                "Seconds of a clip: least, median, most": ", ".join(
                    f"{each:.1f}" for each in np.percentile(lengths, (0, 50, 100))
                ),
                "Clips with no planted error": share(sum(not own for own in errors), len(clips)),
                "Planted errors left": ", ".join(f"{n} {k}" for k, n in kinds.items()) or "none",
                "whisper-small hears one or two words more or less at an edge": share(
                    sum(0 < count <= 2 for count in edges), len(edges)
                ),
                "It skips or adds a longer run there": share(sum(n > 2 for n in edges), len(edges)),
                **{f"Clips that load in {name}": str(count) for name, count in loaded.items()},
            }
        )
    return markdown_table(
        [[key, *(column.get(key, "-") for column in columns)] for key in columns[0]]
    )


def costs(path: Path) -> str:
    if not path.exists():
        return "Not measured."
    found = json.loads(path.read_text())
    rows = [["Job", "Minutes of audio", "Processor seconds", "Of `flag`'s rate", "Peak memory"]]
    for each in found:
        part = each["seconds"] / each["audio"] / (found[0]["seconds"] / found[0]["audio"])
        figures = f"{each['audio'] / 60:.0f}", f"{each['seconds']:.2f}", f"{part:.1%}"
        rows.append([each["job"], *figures, f"{each['gigabytes']:.2f} GB"])
    return f"{markdown_table(rows)}\n\nMeasured on {machine()}."


if __name__ == "__main__":
    out, split = Path(sys.argv[1]), sys.argv[2]
    subtitled = [out / f"clips-{split}", *[out / "ami"] * (split == "test")]
    tables = {
        "retiming": retiming(subtitled),
        "condensing": condensing(subtitled),
        "cutting": cutting([out / f"{corpus}-{split}" for corpus in ("chapters", "interviews")]),
        "costs": costs(out / "costs.json"),
    }
    print(Path(__file__).with_name("template.md").read_text().format(split=split, **tables), end="")
