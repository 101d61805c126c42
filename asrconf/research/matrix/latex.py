"""The matrix's tables in LaTeX, as a file that compiles alone or inside a paper."""

from collections.abc import Iterable, Iterator, Sequence

from asrconf.research.matrix import paper, tables
from asrconf.research.matrix.paper import Record

HEAD = r"""% Compile this file alone, or \input it in a paper. With graphicx, wide tables fit.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\matrixbegin{}\def\matrixend{}
\else
  \def\matrixbegin{\documentclass{article}\usepackage{graphicx}\usepackage[margin=15mm]{geometry}%
    \begin{document}}
  \def\matrixend{\end{document}}
\fi
\matrixbegin
\providecommand{\matrixfit}[1]{\sbox0{#1}\ifdim\wd0>\linewidth\ifdefined\resizebox
  \sbox0{\resizebox{\linewidth}{!}{#1}}\fi\fi\usebox0}
"""
ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these two would be taken as arguments of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "\N{EN DASH}": "--",
    paper.DAGGER: r"$\dagger$",
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
}
# LaTeX holds only so many floats that it has yet to place.
MOST_WAITING_FLOATS = 16


def document(records: Sequence[Record], resampled: str) -> str:
    floats = [*map(_paper_table, paper.tables(records, resampled))]
    for title, (head, *body) in tables.by_measure(records):
        lines = [_line(map(_escape, head)), r"\hline", *(_line(map(_escape, r)) for r in body)]
        floats.append(_float(title, "l" + "c" * (len(head) - 1), lines, r"\scriptsize"))
    for index in range(MOST_WAITING_FLOATS, len(floats), MOST_WAITING_FLOATS):
        floats[index] = f"\\clearpage\n{floats[index]}"
    return "\n".join([HEAD, *floats, "\\matrixend\n"])


def _paper_table(table: paper.Table) -> str:
    budgets = [f"{budget}\\%" for _ in table.generators for budget in paper.BUDGETS]
    lines = [
        _line([*("" for _ in paper.LABELS), *(_across(_escape(g)) for g in table.generators)]),
        _line([*paper.LABELS, *budgets]),
    ]
    for row in table.rows:
        subset, measure, scorer = row.labels
        if subset:
            lines.append(r"\hline")
        elif measure and scorer:
            lines.append(f"\\cline{{2-{len(paper.LABELS) + len(budgets)}}}")
        figures = (figure for entry in row.entries for figure in _figures(entry))
        lines.append(_line([*map(_escape, row.labels), *figures]))
    columns = "l" * len(paper.LABELS) + r"@{\hspace{1.5em}}rr" * len(table.generators)
    return _float(table.caption, columns, lines, r"\small")


def _figures(entry: paper.Entry | None) -> Iterator[str]:
    """An entry's cells, under the budgets."""
    if not entry or len(entry.figures) == 1:
        yield _across(_escape(entry.figures[0].text) if entry else "-")
        return
    mark = r"\rlap{$^\dagger$}" if entry.is_diagonal else ""
    for figure in entry.figures:
        text = _escape(figure.text)
        yield (f"\\textbf{{{text}}}" if figure.is_best else text) + mark


def _across(text: str) -> str:
    return f"\\multicolumn{{{len(paper.BUDGETS)}}}{{c}}{{{text}}}"


def _line(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _float(caption: str, columns: str, lines: Sequence[str], size: str) -> str:
    rows = "\n".join([r"\hline", *lines, r"\hline"])
    return (
        f"\\begin{{table*}}\n\\centering\n\\caption{{{_escape(caption)}}}\n\\smallskip{size}\n"
        f"\\matrixfit{{\\begin{{tabular}}{{{columns}}}\n{rows}\n\\end{{tabular}}}}\n\\end{{table*}}\n"
    )


def _escape(text: str) -> str:
    return text.translate(str.maketrans(ESCAPES))
