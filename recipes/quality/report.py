"""Writes RESULTS.md from the scored test sets and the calibrators in a run's folder."""

import sys
from collections.abc import Iterator
from pathlib import Path

import tasks
from reporting import joined, planted, right_alternatives
from sets import CALIBRATORS, CALL, ENGLISH, LANGUAGES, WHISPER_BASE, Run, Set, by_clip

from asrconf.calibration.wer import Tally
from asrconf.evaluation.metrics import difference, estimate
from asrconf.evaluation.report import COLUMNS, OURS, cell, rank, tally
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.tables import markdown_table
from asrconf.transcript import ENGINE_CONFIDENCE

HEAD = """# Quality of the presets

`recipes/quality/run.sh` wrote this page. [Evaluation](../../docs/evaluation.md#the-quality-recipe)
describes the data, the labels and the metrics. Rows are from plain text unless they say otherwise.
Brackets hold 95% intervals.
"""
METRICS = ["found_at_10", "ap", "auroc", "nce", "ece"]


def quality(run: Run, data: Set, presets: dict[str, str]) -> str:
    """One set's table. `presets` maps each row's name to the preset whose calibrator it takes."""
    labelled = run.flagged(data, "best")
    has_own = len(rank(labelled, ENGINE_CONFIDENCE).wrong) > 0
    shared = [ENGINE_CONFIDENCE] * has_own
    rows = [["Confidence", *(COLUMNS[m] for m in METRICS), *["AP over the engine's"] * has_own]]
    for engine in (False, True)[: 1 + has_own]:
        for name, preset in presets.items():
            result = by_clip(run.flagged(data, preset, engine))
            ours = rank(result, OURS, shared)
            figures, own = estimate(ours), rank(result, ENGINE_CONFIDENCE, [OURS])
            gain = [cell("ap", difference(ours, own).get("ap"))] if has_own else []
            name += ", with the engine's" * engine
            rows.append([name, *(cell(m, figures.get(m)) for m in METRICS), *gain])
    if has_own:
        baseline = estimate(own)
        rows.insert(1, ["the engine's own", *(cell(m, baseline.get(m)) for m in METRICS), ""])
    return (
        f"### {data.title}\n\nWER {labelled.wer:.1%}; "
        f"{ours.wrong.sum():,.0f} of {len(ours.wrong):,} "
        f"words are wrong; 10% of the words can hold {figures['ceiling_at_10'].value:.0%} of them."
        f"\n\n{markdown_table(rows)}"
    )


def flags(run: Run) -> str:
    rows = [["Transcripts", "Preset", "flagged", "of those, wrong", "wrong / expected"]]
    for data in ENGLISH:
        for preset in CALIBRATORS:
            result = run.flagged(data, preset)
            counts, expected = tally(result), (1 - rank(result).confidence).sum()
            flagged, wrong = counts["flagged"], counts["flagged_wrong"]
            shares = f"{flagged / counts['words']:.1%}", f"{wrong / flagged:.0%}"
            rows.append([data.title, f"`{preset}`", *shares, f"{counts['wrong']} / {expected:.0f}"])
    return f"## Flags at the default threshold\n\n{markdown_table(rows)}"


def alternatives(run: Run) -> str:
    reference = run.out / f"{WHISPER_BASE.corpus}-test" / "reference.jsonl"
    sentence = right_alternatives(run.flagged(WHISPER_BASE, "best"), reference)
    return f"## Alternatives\n\n{WHISPER_BASE.title}, with `best`. {sentence}\n"


def long_recording(run: Run) -> str:
    labelled = run.flagged(CALL, "default")
    whole = run.flag(formats.read(run.out / "joined/call.scored.jsonl"), "default")
    clips, recording = rank(labelled), rank(joined(whole, labelled))
    figures = estimate(clips)["ap"], estimate(recording)["ap"], difference(recording, clips)["ap"]
    rows = [["AP clip by clip", "AP as one recording", "change"], [cell("ap", f) for f in figures]]
    counts = Tally.of(whole)
    lead = (
        "The earnings call's test clips joined without pauses, untimed, with `default`. As one "
        f"recording, {counts.flagged / counts.words:.1%} of turbo's words are flagged, and its WER "
        f"of {labelled.wer:.1%} is estimated at {counts.wer:.1%}."
    )
    return f"## A long recording\n\n{lead}\n\n{markdown_table(rows)}"


def sections(run: Run) -> Iterator[str]:
    yield from (HEAD, "## English\n")
    for data in ENGLISH:
        yield quality(run, data, {f"`{preset}`": preset for preset in CALIBRATORS})
    yield "## Other languages\n\nTDT scores these alone, in every preset.\n"
    for data in LANGUAGES:
        yield quality(run, data, {"TDT": "best"})
    yield flags(run)
    yield from (section(run) for section in tasks.SECTIONS)
    yield from (alternatives(run), long_recording(run), planted(run.out, "Parakeet"))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_whole(folder / "RESULTS.md", ["\n".join(sections(Run(folder)))])
    print(folder / "RESULTS.md")
