"""Writes RESULTS.md from the scored test sets and the calibrators in a run's folder."""

import sys
from collections.abc import Iterator
from pathlib import Path

import costly
import tasks
from ablation import ablation
from sets import ENGLISH, LANGUAGES, Run, Set, by_clip
from tables import judged, section, share

from asrconf.evaluation.metrics import estimate
from asrconf.evaluation.report import COLUMNS, OURS, cell, rank
from asrconf.io.files import write_whole
from asrconf.transcript import ENGINE_CONFIDENCE

HEAD = """# Quality of the presets

`recipes/quality/run.sh` wrote this page. [Evaluation](../../docs/evaluation.md#the-quality-recipe)
describes the data, the labels and the metrics. Rows are of test splits, from plain text, with
`default` and no option, unless they say otherwise. Words with digits are judged. "turbo" is
whisper-large-v3-turbo. Brackets hold 95% intervals.
"""
METRICS = ["found_at_10", "ap", "auroc", "nce", "ece"]


def ranking_rows(run: Run, data: Set, with_engine: bool) -> Iterator[list[str]]:
    """A row for each preset, and for the engine's own confidence if the set has it."""
    ways = [(f"`{preset}`", preset, False, OURS) for preset in run.presets(data)]
    if len(rank(run.flagged(data), ENGINE_CONFIDENCE).wrong):
        ways += [("`default`, with the engine's", "default", True, OURS)] * with_engine
        ways.append(("the engine's own", "default", False, ENGINE_CONFIDENCE))
    title = f"{data.title}, WER {run.flagged(data).wer:.1%}"
    for name, preset, engine, score in ways:
        figures = estimate(rank(by_clip(run.flagged(data, preset, engine)), score))
        yield [title, name, *(cell(metric, figures.get(metric)) for metric in METRICS)]
        title = ""


def ranking(run: Run, title: str, lead: str, sets: list[Set]) -> str:
    rows = [["Transcripts", "Confidence", *(COLUMNS[metric] for metric in METRICS)]]
    rows += [row for data in sets for row in ranking_rows(run, data, sets is ENGLISH)]
    return section(title, lead, rows)


def flags(run: Run) -> str:
    rows = [["Transcripts", "flagged", "errors found", "precision", "wrong / expected"]]
    for data in (*ENGLISH, *LANGUAGES):
        words = [(word, wrong) for _, _, word, wrong in judged(run.flagged(data))]
        expected = sum(1 - word.confidence for word, _ in words)
        rows.append(
            [
                data.title,
                f"{sum(word.flagged for word, _ in words) / len(words):.1%}",
                share(word.flagged for word, wrong in words if wrong),
                share(wrong for word, wrong in words if word.flagged),
                f"{sum(wrong for _, wrong in words)} / {expected:.0f}",
            ]
        )
    lead = "A wrong word that is marked as unchecked counts as not found."
    return section("The default flags", lead, rows)


def sections(run: Run) -> Iterator[str]:
    yield from (HEAD, flags(run))
    yield from (each(run) for each in (costly.planted, costly.figures, costly.references))
    lead = "`best` adds Parakeet TDT, which may have been trained on the Common Voice clips."
    yield ranking(run, "Ranking and calibration", lead, ENGLISH)
    lead = (
        "TDT scores these alone, and may have been trained on the clips. Each language is judged "
        "by a calibrator that was fitted on English and four others. The transcripts are "
        "whisper-small's in German, Spanish and Russian, and whisper-base's in the rest."
    )
    yield ranking(run, "Other languages", lead, LANGUAGES)
    yield from (each(run) for each in (costly.other_scripts, costly.scenes, *tasks.SECTIONS))
    yield ablation(run)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_whole(folder / "RESULTS.md", ["\n".join(sections(Run(folder)))])
    print(folder / "RESULTS.md")
