"""What the report's sections share."""

from collections.abc import Iterable, Iterator, Sequence

from scipy.stats import binomtest

from asrconf.evaluation.labels import Labelled
from asrconf.research.matrix.tables import markdown_table
from asrconf.transcript import Utterance, Word


def section(title: str, lead: str, rows: Sequence[Sequence[str]]) -> str:
    return f"## {title}\n\n{lead}\n\n{markdown_table(rows)}"


def share(verdicts: Iterable[object], digits: int = 0) -> str:
    """The share of some cases that hold, with its Wilson interval."""
    given = [*map(bool, verdicts)]
    if not given:
        return ""
    low, high = binomtest(sum(given), len(given)).proportion_ci(method="wilson")
    interval = f"({100 * low:.{digits}f} to {100 * high:.{digits}f})"
    return f"{sum(given) / len(given):.{digits}%} {interval} of {len(given):,}"


def judged(labelled: Labelled) -> Iterator[tuple[Utterance, int, Word, bool]]:
    """Each word that has a label, with its utterance, its index and whether it is wrong."""
    for utterance, labels in zip(labelled.utterances, labelled.wrong, strict=True):
        for index, (word, wrong) in enumerate(zip(utterance.words, labels, strict=True)):
            if wrong is not None and word.confidence is not None:
                yield utterance, index, word, wrong
