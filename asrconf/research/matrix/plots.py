"""The matrix as a heat map, and as curves of errors found against words checked."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from asrconf.errors import extra
from asrconf.research.matrix.cells import COMPARISONS, ENGINE, FUSED, PRESET, WORDS, Cell
from asrconf.research.matrix.paper import BUDGETS, MEASURES, OWN_CONFIDENCE
from asrconf.scoring.linking import ATTENTION
from asrconf.transcript import ScoreName

with extra("research"):
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

# The paper's comparison. The tables hold the other measures.
LINES = dict(zip(MEASURES, ("-", "--"), strict=True))
# These tell a researcher's own measures apart.
MARKERS = "os^Dv*"
# Each format, with the metadata that leaves the date out, so that equal plots are equal files.
FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}
# Names are text, not TeX.
matplotlib.rcParams["text.parse_math"] = False
# Publishers refuse Type 3 fonts, which are the default.
matplotlib.rcParams["pdf.fonttype"] = 42
matplotlib.rcParams["svg.hashsalt"] = "asrconf"


def files(cells: Sequence[Cell]) -> Iterator[tuple[str, bytes]]:
    """The name and content of both plots in each format."""
    models = [cell for cell in cells if cell.scorer not in COMPARISONS]
    for name, figure in (("matrix", heat_map(models)), ("curves", curves(cells))):
        for suffix, metadata in FORMATS.items():
            figure.savefig(written := io.BytesIO(), format=suffix, dpi=120, metadata=metadata)
            yield f"{name}.{suffix}", written.getvalue()


def heat_map(cells: Sequence[Cell]) -> Figure:
    if cells[0].level != WORDS:
        return _heat_by_measure(cells)
    subsets, scorers, generators = (
        _distinct(cells, key) for key in ("subset", "scorer", "generator")
    )
    measures = [measure for measure in LINES if measure in _distinct(cells, "measure")]
    measures += _custom_measures(cells)
    values = np.full((len(subsets), len(measures), len(scorers), len(generators)), np.nan)
    for cell in cells:
        if cell.measure in measures:
            grid = values[subsets.index(cell.subset), measures.index(cell.measure)]
            found = cell.ranking.metrics().get("found_at_20", np.nan)
            grid[scorers.index(cell.scorer), generators.index(cell.generator)] = 100 * found
    size = (
        len(measures) * (2 + 0.8 * len(generators)) + 1,
        len(subsets) * (1.6 + 0.5 * len(scorers)),
    )
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(len(subsets), len(measures), squeeze=False)
    diagonal = [(generators.index(name), y) for y, name in enumerate(scorers) if name in generators]
    for subset, grids, row in zip(subsets, values, panels, strict=True):
        # Subsets differ by more than their scorers do, so each gets a scale of its own.
        low, high = _scale(grids)
        for measure, grid, axes in zip(measures, grids, row, strict=True):
            image = axes.pcolormesh(*_edges(grid), grid, cmap="viridis", vmin=low, vmax=high)
            axes.invert_yaxis()
            axes.set(title=f"{subset}: {measure}", xlabel="generator", ylabel="scorer")
            axes.set_xticks(range(len(generators)), generators, rotation=25, ha="right")
            axes.set_yticks(range(len(scorers)), scorers)
            _write_values(axes, grid, low, high)
            for x, y in diagonal:
                ink = _ink(grid[y, x], low, high)
                axes.add_patch(Rectangle((x - 0.44, y - 0.41), 0.88, 0.82, fill=False, color=ink))
        figure.colorbar(image, ax=row, label="errors found at 20% (%)")
    return figure


def _scale(values: np.ndarray) -> tuple[float, float]:
    """The multiples of 5 around some percentages."""
    known = values[np.isfinite(values)]
    low = min(5 * (known.min(initial=100) // 5), 95)
    return low, max(5 * np.ceil(known.max(initial=0) / 5), low + 5)


def _edges(grid: np.ndarray) -> list[np.ndarray]:
    """The x and y between cells that are centred on their indexes."""
    return [np.arange(size + 1) - 0.5 for size in reversed(grid.shape)]


def _heat_by_measure(cells: Sequence[Cell]) -> Figure:
    """Draw a heat map with a row a measure, since translation has many measures and few models."""
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(f"{cell.subset}: {cell.generator}", []).append(cell)
    size = 5.5 * len(groups), 1.2 + 0.24 * max(map(len, groups.values()))
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(1, len(groups), squeeze=False)[0]
    for axes, (title, own) in zip(panels, groups.items(), strict=True):
        found = [cell.ranking.metrics() for cell in own]
        values = 100 * np.array([[f.get(f"found_at_{n}", np.nan) for n in BUDGETS] for f in found])
        image = axes.pcolormesh(*_edges(values), values, cmap="viridis", vmin=0, vmax=70)
        axes.invert_yaxis()
        axes.set(title=title, xlabel="checked")
        axes.set_xticks([0, 1], [f"{budget}%" for budget in BUDGETS])
        axes.set_yticks(range(len(own)), [f"{cell.scorer}: {cell.measure}" for cell in own])
        _write_values(axes, values, 0, 70)
    figure.colorbar(image, ax=panels, label="errors found (%)")
    return figure


def _write_values(axes: Axes, values: np.ndarray, low: float, high: float) -> None:
    for (y, x), value in np.ndenumerate(values):
        text = "-" if np.isnan(value) else f"{value:.0f}"
        axes.text(x, y, text, ha="center", va="center", color=_ink(value, low, high))


def _ink(value: float, low: float, high: float) -> str:
    return "white" if value < low + 0.6 * (high - low) else "black"


def curves(cells: Sequence[Cell]) -> Figure:
    subsets, generators = (_distinct(cells, key) for key in ("subset", "generator"))
    colours = list(dict.fromkeys(_colour_key(cell) for cell in cells if cell.scorer != FUSED))
    figure = Figure((3.2 * len(generators) + 3, 3.2 * len(subsets)), layout="constrained")
    panels = figure.subplots(len(subsets), len(generators), squeeze=False, sharey=True)
    legend, custom = {}, _custom_measures(cells)
    for cell in cells:
        axes = panels[subsets.index(cell.subset), generators.index(cell.generator)]
        axes.set(title=f"{cell.subset}: {cell.generator}", xlim=(0, 50), ylim=(0, 100))
        found = np.append(0, cell.ranking.wrong.cumsum())
        if (style := _line_style(cell)) and found[-1]:
            checked = np.linspace(0, 100, len(found))
            ink = "black" if cell.scorer == FUSED else f"C{colours.index(_colour_key(cell))}"
            best = np.minimum(np.arange(len(found)) / found[-1], 1)
            (legend["ceiling"],) = axes.plot(checked, 100 * best, ":", color="grey")
            (line,) = axes.plot(checked, 100 * found / found[-1], style, color=ink, linewidth=1)
            if cell.is_custom:
                marker = MARKERS[custom.index(cell.measure) % len(MARKERS)]
                line.set(marker=marker, markevery=0.1, markersize=4)
            legend[_label(cell)] = line
    figure.legend(legend.values(), legend, loc="outside right center", fontsize="small")
    figure.supxlabel("words checked (%)" if cells[0].level == WORDS else "checked (%)")
    figure.supylabel("errors found (%)")
    return figure


def _custom_measures(cells: Sequence[Cell]) -> list[str]:
    return _distinct([cell for cell in cells if cell.is_custom], "measure")


def _label(cell: Cell) -> str:
    return OWN_CONFIDENCE if cell.scorer == ENGINE else f"{cell.scorer}: {_unaligned(cell)}"


def _colour_key(cell: Cell) -> tuple[str, ...]:
    return (cell.scorer, cell.measure) if cell.scorer == PRESET else (cell.scorer,)


def _line_style(cell: Cell) -> str | None:
    if cell.level != WORDS and (cell.scorer == FUSED or cell.measure == "random"):
        return "-."
    if cell.scorer in COMPARISONS:
        return "-."
    if cell.is_custom:
        return "-"
    is_drawn = ScoreName.parse(cell.measure).aligner in ("", ATTENTION)
    return LINES.get(_unaligned(cell)) if is_drawn else None


def _unaligned(cell: Cell) -> str:
    return replace(ScoreName.parse(cell.measure), aligner="").variant


def _distinct(cells: Sequence[Cell], key: str) -> list[str]:
    return list(dict.fromkeys(getattr(cell, key) for cell in cells))
