"""Verdicts on the speech claims of Niehues and Pham (2019), from paired intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from asrconf.evaluation.metrics import Estimate
from asrconf.research.matrix.cells import COMPARISONS, Cell
from asrconf.research.matrix.paper import MEASURES

METRIC = "found_at_20"
PAPER_SHARE = 0.6


@dataclass(frozen=True)
class Verdict:
    """The outcome of one claim, which holds where its statistic is above zero."""

    claim: str
    subset: str
    statistic: str
    value: float
    low: float
    high: float
    verdict: str


def verdicts(cells: Sequence[Cell], ladder: Sequence[str]) -> Iterator[Verdict]:
    """Judge the paper's speech claims.

    `ladder` names models that both score and generate, from the shallowest to the deepest.
    """
    for subset in dict.fromkeys(cell.subset for cell in cells):
        table = {(c.scorer, c.generator, c.measure): c for c in cells if c.subset == subset}
        plain, auto = (_grid(table, ladder, m) for m in MEASURES)
        if plain is None:
            continue
        for claim, statistic, values in _statistics(plain, auto):
            yield from judge(claim, subset, statistic, values)


def series(cell: Cell, metric: str = METRIC) -> np.ndarray:
    """A cell's metric: the measured value first, then each resample's."""
    return np.array([each.get(metric, np.nan) for each in (cell.ranking.metrics(), *cell.draws)])


def paired_estimate(values: np.ndarray) -> Estimate | None:
    """A statistic of `series` with its 95% interval, unless that is undefined."""
    if not np.isfinite(values[0]) or not np.isfinite(values[1:]).any():
        return None
    return Estimate(float(values[0]), *np.nanpercentile(values[1:], [2.5, 97.5]).tolist())


def baseline(cell: Cell, cells: Sequence[Cell]) -> Cell | None:
    """The posterior that a measure has to beat: its scorer's, the generator's, or the first."""
    if cell.measure == "posterior" or cell.scorer in COMPARISONS:
        return None
    column = (cell.subset, cell.generator, "posterior")
    found = {c.scorer: c for c in cells if (c.subset, c.generator, c.measure) == column}
    return found.get(cell.scorer) or found.get(cell.generator) or next(iter(found.values()), None)


def judge(claim: str, subset: str, statistic: str, values: np.ndarray) -> Iterator[Verdict]:
    """Yield the verdict on a statistic, unless that is undefined."""
    if found := paired_estimate(values):
        value, low, high = astuple(found)
        verdict = "holds" if low > 0 else "fails" if high < 0 else "too close to call"
        yield Verdict(claim, subset, statistic, value, low, high, verdict)


def _grid(
    table: dict[tuple[str, str, str], Cell], ladder: Sequence[str], measure: str
) -> np.ndarray | None:
    """[scorer, generator, 1 + draws]."""
    keys = [(scorer, generator, measure) for scorer in ladder for generator in ladder]
    if len(ladder) < 2 or not all(key in table for key in keys):
        return None
    return np.array([series(table[key]) for key in keys]).reshape(len(ladder), len(ladder), -1)


def _statistics(
    plain: np.ndarray, auto: np.ndarray | None
) -> Iterator[tuple[str, str, np.ndarray]]:
    size = len(plain)
    own = np.eye(size, dtype=bool)
    if auto is not None:
        gain = auto - plain
        # The cells' own intervals are widened, since one of many will stray by chance.
        worst = np.nanpercentile(gain[..., 1:], 100 - 2.5 / size**2, axis=2)
        if (worst < 0).any():
            cell = np.unravel_index(np.nanargmin(worst), worst.shape)
            yield "A1", "the autoencoder's gain over the posterior, in its worst cell", gain[cell]
        else:
            yield "A1", "the autoencoder's mean gain over the posterior", gain.mean((0, 1))
    if size > 2:
        others = [plain[~own[generator], generator] for generator in range(size)]
        steps = np.mean([column[-1] - column[0] for column in others], 0)
        yield "A2", "the deepest other scorer, less the shallowest", steps
    yield "A3", "other scorers, less the generator itself", plain[~own].mean(0) - plain[own].mean(0)
    if auto is not None:
        half = size // 2
        deep, shallow = gain[-half:, -half:].mean((0, 1)), gain[:half, :half].mean((0, 1))
        yield "A4", "the gain among deep models, less that among shallow ones", deep - shallow
        yield (
            "A4",
            "the gain on a model's own output, less that on others'",
            gain[own].mean(0) - gain[~own].mean(0),
        )
    # The cell is fixed in advance: the best of many would flatter the claim.
    last = (plain if auto is None else auto)[-1, -1]
    yield "A5", "the deepest model on its own output, less 60%", last - PAPER_SHARE
