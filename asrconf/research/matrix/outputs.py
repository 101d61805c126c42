"""The matrix in every format."""

from collections.abc import Mapping, Sequence
from typing import Any

from asrconf.research.matrix import latex, plots, tables
from asrconf.research.matrix.cells import Cell
from asrconf.research.matrix.claims import Verdict, baseline


def render(
    cells: Sequence[Cell],
    verdicts: Sequence[Verdict],
    provenance: Mapping[str, Any],
    resampled: str,
) -> dict[str, str | bytes]:
    """Each file's content, by its name. `resampled` says what the bootstrap drew."""
    records = [tables.record(cell, baseline(cell, cells)) for cell in cells]
    return {
        "matrix.json": tables.as_json(records, verdicts, provenance),
        "matrix.csv": tables.as_csv(records),
        "matrix.md": tables.as_markdown(records, verdicts, resampled),
        "matrix.tex": latex.document(records, resampled),
        **dict(plots.files(cells)),
    }
