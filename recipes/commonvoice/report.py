"""Writes RESULTS.md from the scored sets and the calibrator in a recipe's folder."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.selection import select_flags
from asrconf.calibration.wer import Tally
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.metrics import difference, estimate
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import COLUMNS, OURS, cell, rank, tally
from asrconf.io.files import write_whole
from asrconf.research.matrix.tables import markdown_table
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance

SETS = {
    "commonvoice-test": "Common Voice test",
    "speechocean762-test": "speechocean762 test",
    "commonvoice-dev": "Common Voice dev",
}
METRICS = ["found_at_10", "found_at_20", "ap", "auroc", "nce", "ece"]
HEAD = """# Quality of whisper-base as a scorer

`recipes/commonvoice/run.sh` wrote this page. [Evaluation](../../docs/evaluation.md) describes the
data, the metrics and the rows. Brackets hold 95% intervals.
"""


def text_only(utterance: Utterance) -> Utterance:
    words = [
        replace(word, scores={k: v for k, v in word.scores.items() if k != ENGINE_CONFIDENCE})
        for word in utterance.words or ()
    ]
    return replace(utterance, words=tuple(words))


def apply(labelled: Labelled, calibrator: Path, engine: bool = True) -> Labelled:
    fitted = Calibrator.load(calibrator)
    calibrated = [calibrate(u if engine else text_only(u), fitted) for u in labelled.utterances]
    return replace(labelled, utterances=list(select_flags(calibrated)))


def quality(labelled: Labelled, calibrator: Path, generator: str) -> tuple[str, list[str]]:
    """One generator's table, and its row for the table of flags."""
    own = rank(labelled, ENGINE_CONFIDENCE)
    baseline = estimate(own)
    rows = [["Confidence", *(COLUMNS[metric] for metric in METRICS), "AP over its own"]]
    rows.append([f"{generator}'s own", *(cell(m, baseline.get(m)) for m in METRICS), ""])
    for name, engine in {"`whisper-base`": True, "`whisper-base`, text only": False}.items():
        ours = rank(apply(labelled, calibrator, engine), OURS)
        if len(ours.wrong) != len(own.wrong):
            sys.exit(f"{name} and {generator} do not score the same words")
        figures, gain = estimate(ours), difference(ours, own).get("ap")
        rows.append([name, *(cell(m, figures.get(m)) for m in METRICS), cell("ap", gain)])
    ceiling = baseline.get("ceiling_at_10")
    facts = f"WER {labelled.wer:.1%}; {own.wrong.sum():,.0f} of {len(own.wrong):,} words are wrong"
    facts += f"; 10% of the words can hold {ceiling.value:.0%} of them." if ceiling else "."
    section = f"### {generator}'s transcripts\n\n{facts}\n\n{markdown_table(rows)}"
    return section, flags(generator, apply(labelled, calibrator))


def flags(generator: str, calibrated: Labelled) -> list[str]:
    counts, summary = tally(calibrated), Tally.of(calibrated.utterances)
    flagged, hits = counts["flagged"], counts["flagged_wrong"]
    return [
        generator,
        f"{flagged / counts['words']:.1%}",
        f"{hits / max(flagged, 1):.0%}",
        f"{counts['wrong']} / {summary.expected_wrong:.0f}",
        f"{hits} / {summary.expected_flagged_wrong:.0f}",
    ]


def sections(out: Path) -> Iterator[str]:
    yield HEAD
    calibrator = out / "whisper-base.json"
    for name, title in SETS.items():
        reference = out / name / "reference.jsonl"
        if not reference.exists():
            continue
        correct = read_labelled(reference.with_suffix(".scored.jsonl"), reference)
        size = f"{len(correct.utterances):,} clips, {correct.reference_words:,} words"
        yield f"## {title}\n\n{size}.\n"
        rows = [["Transcripts", "flagged", "of those, wrong"]]
        rows[0] += ["wrong / expected", "covered / expected"]
        for generator in ("whisper-tiny", "whisper-base", "whisper-small", "wav2vec2"):
            if (scored := out / name / f"{generator}.scored.jsonl").exists():
                labelled = read_labelled(scored, reference)
                section, row = quality(labelled, calibrator, generator)
                rows.append(row)
                yield section
        rows.append(flags("references", apply(correct, calibrator)))
        yield f"### Flags at the default threshold\n\n{markdown_table(rows)}"


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_whole(folder / "RESULTS.md", ["\n".join(sections(folder))])
    print(folder / "RESULTS.md")
