"""The matrix as JSON, CSV and Markdown."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from asrconf.evaluation.metrics import Estimate
from asrconf.evaluation.report import COLUMNS
from asrconf.evaluation.report import cell as figure
from asrconf.research.matrix import paper
from asrconf.research.matrix.cells import COMPARISONS, WORDS, Cell
from asrconf.research.matrix.claims import Verdict, paired_estimate, series
from asrconf.research.matrix.paper import BUDGETS, Record, distinct, percent

VERSION = 1
METRICS = ("found_at_10", "found_at_20", "ceiling_at_10", "ceiling_at_20", "ap", "auroc")
# Each is a metric less that of the posterior, on the same resamples.
GAINS = {"gain_at_10": "found_at_10", "gain_at_20": "found_at_20", "gain_in_ap": "ap"}
F1 = {"f1_oracle": "oracle F1", "f1_pseudo": "pseudo-label F1"}
SPEECH_HEAD = "# The cross-model matrix\n"
BY_MEASURE = """The tables below give each measure's errors found at 10% / 20%, with 95% intervals.
A gain is over `posterior` on the same words, and its interval is paired.
"""
TRANSLATION_HEAD = """# Confidence in translations

Found is the percentage of errors among the 10% or 20% least confident; brackets hold 95% intervals.
A number after a measure is its bottleneck, where that is not the first one fitted. After `@` stands
the alignment that carried a score to the source words.
"""

Table = list[list[str]]


def record(cell: Cell, baseline: Cell | None) -> Record:
    """A cell as stored. An undefined metric, as for a generator with no errors, is None."""
    fields: Record = {
        key: getattr(cell, key)
        for key in ("subset", "level", "scorer", "generator", "measure", "wer")
    }
    fields |= {"words": len(cell.ranking.wrong), "wrong": int(cell.ranking.wrong.sum())}
    estimates = cell.estimates
    found = {metric: estimates.get(metric) for metric in (*METRICS, *F1)} | dict.fromkeys(GAINS)
    if baseline:
        for gain, metric in GAINS.items():
            found[gain] = paired_estimate(series(cell, metric) - series(baseline, metric))
    for metric, estimate in found.items():
        values = asdict(estimate).values() if estimate else [None] * 3
        fields |= zip([metric, f"{metric}_low", f"{metric}_high"], values, strict=True)
    return fields | {"gain_over": baseline.scorer if baseline else None}


def as_json(
    records: Sequence[Record], verdicts: Sequence[Verdict], provenance: Mapping[str, Any]
) -> str:
    stored = {
        "version": VERSION,
        "cells": [each for each in records if each["scorer"] not in COMPARISONS],
        # Apart, since readers of this version take every cell's scorer for a model.
        "comparisons": [each for each in records if each["scorer"] in COMPARISONS],
        "claims": [asdict(verdict) for verdict in verdicts],
        "provenance": provenance,
    }
    return json.dumps(stored, indent=1)


def as_csv(records: Sequence[Record]) -> str:
    writer = csv.writer(written := io.StringIO())
    writer.writerow(records[0])
    for each in records:
        # A spreadsheet would run a name that starts like a formula.
        writer.writerow(
            f"'{v}" if isinstance(v, str) and v.startswith(tuple("=+-@\t\r")) else v
            for v in each.values()
        )
    return written.getvalue()


def as_markdown(records: Sequence[Record], verdicts: Sequence[Verdict], resampled: str) -> str:
    is_speech = records[0]["level"] == WORDS
    parts = [SPEECH_HEAD if is_speech else TRANSLATION_HEAD]
    parts += map(_paper_markdown, paper.tables(records, resampled))
    if verdicts:
        rows = [
            [
                "Claim",
                "Subset",
                "Statistic, at 20%" if is_speech else "Statistic",
                "Points",
                "Verdict",
            ]
        ]
        for each in verdicts:
            points = figure("found_at_20", Estimate(each.value, each.low, each.high))
            rows.append([each.claim, each.subset, each.statistic, points, each.verdict])
        parts.append(f"## The paper's claims\n\n{markdown_table(rows)}")
    parts += [BY_MEASURE] if is_speech else []
    for title, rows in by_measure(records):
        escaped = [[*map(_markdown, row)] for row in rows]
        parts.append(f"## {_markdown(title)}\n\n{markdown_table(escaped)}")
    return "\n".join(parts)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    ruled = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in ruled)


def _paper_markdown(table: paper.Table) -> str:
    def pair(entry: paper.Entry | None) -> str:
        if not entry:
            return "-"
        figures = (f"**{each.text}**" if each.is_best else each.text for each in entry.figures)
        text = " / ".join(figures)
        return f"{text} {paper.DAGGER}" if entry.is_diagonal else text

    rows = [[*map(_markdown, (*paper.LABELS, *table.generators))]]
    rows += [[*map(_markdown, row.labels), *map(pair, row.entries)] for row in table.rows]
    return f"## {table.title}\n\n{table.caption}\n\n{markdown_table(rows)}"


def by_measure(records: Sequence[Record]) -> Iterator[tuple[str, Table]]:
    """Titled tables, with intervals, of every measure that the models have."""
    records = [each for each in records if each["scorer"] not in COMPARISONS]
    for subset in distinct(records, "subset"):
        own = [each for each in records if each["subset"] == subset]
        if own[0]["level"] != WORDS:
            yield from (
                _of_translations(own, generator) for generator in distinct(own, "generator")
            )
            continue
        for measure in distinct(own, "measure"):
            chosen = [each for each in own if each["measure"] == measure]
            found = {(each["scorer"], each["generator"]): each for each in chosen}
            columns = {each["generator"]: each for each in chosen}
            rows = [["", *columns]]
            rows.append(["WER", *(percent(each["wer"]) for each in columns.values())])
            ceilings = ([c[f"ceiling_at_{n}"] for n in BUDGETS] for c in columns.values())
            rows.append(["ceiling", *(" / ".join(map(percent, pair)) for pair in ceilings)])
            for scorer in distinct(chosen, "scorer"):
                rows.append([scorer, *(_found(found.get((scorer, name), {})) for name in columns)])
            for scorer in distinct((each for each in chosen if each["gain_over"]), "scorer"):
                gains = (_gain(found.get((scorer, name), {})) for name in columns)
                rows.append([f"{scorer}, gain", *gains])
            yield f"{subset}: {measure}", rows


def _of_translations(records: Sequence[Record], generator: str) -> tuple[str, Table]:
    own = [each for each in records if each["generator"] == generator]
    columns = {key: COLUMNS[key] for key in ("found_at_10", "found_at_20")} | F1 | {"ap": "AP"}
    ceilings = [percent(own[0][f"ceiling_at_{budget}"]) for budget in BUDGETS]
    rows = [["Scorer", "Measure", *columns.values()], ["ceiling", "", *ceilings, "", "", ""]]
    rows += [[r["scorer"], r["measure"], *(_figure(r, key) for key in columns)] for r in own]
    return "{subset} of {generator}: {wrong:,} of {words:,} are wrong".format(**own[0]), rows


def _found(each: Record) -> str:
    if each.get("found_at_10") is None:
        return "-"
    return " / ".join(_figure(each, metric) for metric in ("found_at_10", "found_at_20"))


def _gain(each: Record) -> str:
    if each.get("gain_at_10") is None:
        return "-"
    figures = " / ".join(_figure(each, metric) for metric in ("gain_at_10", "gain_at_20"))
    return figures if each["gain_over"] == each["scorer"] else f"{figures} over {each['gain_over']}"


def _figure(each: Record, metric: str) -> str:
    values = [each[metric + end] for end in ("", "_low", "_high")]
    return figure(metric, None if values[0] is None else Estimate(*values))


def _markdown(text: str) -> str:
    return re.sub(r"[\\|<*_`\[]", r"\\\g<0>", text)
