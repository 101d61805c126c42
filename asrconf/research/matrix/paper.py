"""The paper's table, and its intervals in the same shape, before they are set in any markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from asrconf.research.matrix.cells import COMPARISONS, ENGINE, FUSED, PRESET, WORDS

Record = dict[str, Any]  # a cell as stored

MEASURES = ("posterior", "dec-auto-posterior")
BUDGETS = (10, 20)
LABELS = ("Subset", "Measure", "Scorer")
OWN_CONFIDENCE = "own confidence"
DAGGER = "\N{DAGGER}"


@dataclass(frozen=True)
class Figure:
    text: str
    is_best: bool = False


@dataclass(frozen=True)
class Entry:
    """A figure for each budget, or one for both. On the diagonal a model judges its own words."""

    figures: Sequence[Figure]
    is_diagonal: bool = False


@dataclass(frozen=True)
class Row:
    labels: tuple[str, str, str]  # as in `LABELS`; empty for one that goes on from above
    entries: Sequence[Entry | None]


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    generators: Sequence[str]
    rows: Sequence[Row]


def tables(records: Sequence[Record], resampled: str) -> Iterator[Table]:
    """Yield the table of errors found, and that of their intervals. Translations have neither."""
    speech = [each for each in records if each["level"] == WORDS]
    shown = [each for each in speech if _measure(each)]
    if not shown:
        return
    generators = distinct(shown, "generator")
    points: list[Row] = []
    intervals: list[Row] = []
    for subset in distinct(shown, "subset"):
        own = [each for each in shown if each["subset"] == subset]
        points += _counts(subset, own, generators)
        for number, (labels, row) in enumerate(_rows(own, generators)):
            points.append(Row(("", *labels), [_found(c, own) if c else None for c in row]))
            first = "" if number else subset
            intervals.append(Row((first, *labels), [_intervals(c) if c else None for c in row]))
    yield Table(
        "Errors found",
        "The percentage of each generator's wrong words that are among a scorer's 10% / 20% least "
        "confident words. Generators are columns. The best of a column in each subset is bold, and "
        f"{DAGGER} marks a model that judges its own output.",
        generators,
        points,
    )
    caption = f"The 95% intervals of the errors found, from a bootstrap over {resampled}."
    yield Table("Intervals", caption, generators, intervals)


def distinct(records: Iterable[Record], key: str) -> list[str]:
    return list(dict.fromkeys(each[key] for each in records))


def percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _measure(each: Record) -> str | None:
    """The heading that a cell stands under, if the table shows it."""
    if each["scorer"] in COMPARISONS:
        return OWN_CONFIDENCE if each["scorer"] == ENGINE else PRESET
    return each["measure"] if each["measure"] in MEASURES and each["scorer"] != FUSED else None


def _scorer(each: Record) -> str:
    if each["scorer"] == ENGINE:
        return "the generator"
    return each["measure"] if each["scorer"] == PRESET else each["scorer"]


def _rows(
    records: Sequence[Record], generators: Sequence[str]
) -> Iterator[tuple[tuple[str, str], list[Record | None]]]:
    """Each row's measure and scorer, and its cell for each generator."""
    for measure in (*MEASURES, OWN_CONFIDENCE, PRESET):
        cells = {(_scorer(r), r["generator"]): r for r in records if _measure(r) == measure}
        for number, scorer in enumerate(dict.fromkeys(scorer for scorer, _ in cells)):
            row = [cells.get((scorer, generator)) for generator in generators]
            yield ("" if number else measure, scorer), row


def _counts(subset: str, records: Sequence[Record], generators: Sequence[str]) -> Iterator[Row]:
    """The rows that say how hard each column is."""
    columns = [next((r for r in records if r["generator"] == name), None) for name in generators]

    def row(first: str, title: str, texts: Callable[[Record], list[str]]) -> Row:
        entries = [Entry([*map(Figure, texts(each))]) if each else None for each in columns]
        return Row((first, title, ""), entries)

    yield row(subset, "WER", lambda each: [percent(each["wer"])])
    yield row("", "wrong words", lambda each: [f"{each['wrong']:,}"])
    yield row("", "ceiling", lambda each: [percent(each[f"ceiling_at_{n}"]) for n in BUDGETS])


def _is_diagonal(cell: Record) -> bool:
    return cell["scorer"] == cell["generator"] and cell["scorer"] not in COMPARISONS


def _found(cell: Record, subset: Sequence[Record]) -> Entry:
    column = [each for each in subset if each["generator"] == cell["generator"]]
    figures = []
    for key in (f"found_at_{budget}" for budget in BUDGETS):
        best = max(each[key] or 0 for each in column)
        # What is printed alike is bold alike.
        figures.append(Figure(text := percent(cell[key]), best > 0 and text == percent(best)))
    return Entry(figures, _is_diagonal(cell))


def _intervals(cell: Record) -> Entry:
    bounds = ([cell[f"found_at_{n}_{end}"] for end in ("low", "high")] for n in BUDGETS)
    texts = ("-" if None in pair else "\N{EN DASH}".join(map(percent, pair)) for pair in bounds)
    return Entry([*map(Figure, texts)], _is_diagonal(cell))
