"""The matrix as JSON, CSV, Markdown and LaTeX."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from asrconf.evaluation.claims import Verdict
from asrconf.evaluation.matrix import MEASURES, Cell
from asrconf.evaluation.metrics import Estimate
from asrconf.evaluation.report import cell as figure

VERSION = 1
METRICS = ("found_at_10", "found_at_20", "ceiling_at_10", "ceiling_at_20", "ap", "auroc")
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}

Record = dict[str, Any]
Table = list[list[str]]


def record(cell: Cell) -> Record:
    """A metric that is undefined, as for a generator with no errors, is None."""
    fields: Record = {
        key: getattr(cell, key) for key in ("subset", "scorer", "generator", "measure", "wer")
    }
    fields |= {"words": len(cell.ranking.wrong), "wrong": int(cell.ranking.wrong.sum())}
    estimates = cell.estimates
    for metric in METRICS:
        values = asdict(estimates[metric]).values() if metric in estimates else [None] * 3
        fields |= zip([metric, f"{metric}_low", f"{metric}_high"], values, strict=True)
    return fields


def as_json(records: Sequence[Record], verdicts: Sequence[Verdict]) -> str:
    claims = [asdict(verdict) for verdict in verdicts]
    return json.dumps({"version": VERSION, "cells": records, "claims": claims}, indent=1)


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


def as_markdown(records: Sequence[Record], verdicts: Sequence[Verdict]) -> str:
    parts = [
        "# The cross-model matrix\n\nRows are scorers and columns are generators. A cell gives the "
        "percentage of errors found among the 10% / 20% least confident words (95% intervals).\n"
    ]
    if verdicts:
        rows = [["Claim", "Subset", "Statistic, at 20%", "Points", "Verdict"]]
        for each in verdicts:
            points = figure("found_at_20", Estimate(each.value, each.low, each.high))
            rows.append([each.claim, each.subset, each.statistic, points, each.verdict])
        parts.append(f"## The paper's claims\n\n{markdown_table(rows)}")
    for title, rows in _tables(records):
        escaped = [[*map(_markdown, row)] for row in rows]
        parts.append(f"## {_markdown(title)}\n\n{markdown_table(escaped)}")
    return "\n".join(parts)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    ruled = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(row)} |\n" for row in ruled)


def as_latex(records: Sequence[Record]) -> str:
    parts = []
    for title, rows in _tables(records):
        head, *body = (" & ".join(map(_latex, row)) + " \\\\\n" for row in rows)
        parts.append(
            f"\\begin{{table*}}\n\\centering\\scriptsize\n\\caption{{{_latex(title)}}}\n"
            f"\\begin{{tabular}}{{l{'c' * (len(rows[0]) - 1)}}}\n\\hline\n{head}\\hline\n"
            f"{''.join(body)}\\hline\n\\end{{tabular}}\n\\end{{table*}}\n"
        )
    return "\n".join(parts)


def distinct(records: Iterable[Record], key: str) -> list[str]:
    return list(dict.fromkeys(each[key] for each in records))


def _tables(records: Sequence[Record]) -> Iterator[tuple[str, Table]]:
    for subset in distinct(records, "subset"):
        for measure in MEASURES:
            chosen = [r for r in records if (r["subset"], r["measure"]) == (subset, measure)]
            if not chosen:
                continue
            found = {(each["scorer"], each["generator"]): each for each in chosen}
            columns = {each["generator"]: each for each in chosen}
            rows = [["", *columns]]
            rows.append(["WER", *(_percent(each["wer"]) for each in columns.values())])
            ceilings = ([c[f"ceiling_at_{n}"] for n in (10, 20)] for c in columns.values())
            rows.append(["ceiling", *(" / ".join(map(_percent, pair)) for pair in ceilings)])
            for scorer in distinct(chosen, "scorer"):
                rows.append([scorer, *(_found(found.get((scorer, name), {})) for name in columns)])
            yield f"{subset}: {measure}", rows


def _found(each: Record) -> str:
    if each.get("found_at_10") is None:
        return "-"
    return " / ".join(
        figure(metric, Estimate(*(each[metric + end] for end in ("", "_low", "_high"))))
        for metric in ("found_at_10", "found_at_20")
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _markdown(text: str) -> str:
    return re.sub(r"[\\|<*_`\[]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    return re.sub(r"[\\~^&%$#_{}]", lambda match: LATEX.get(match[0], f"\\{match[0]}"), text)
