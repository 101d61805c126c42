"""Signs that text was written for a program, and would have its markup scored as speech."""

import re
from collections.abc import Sequence

_DOCUMENT = re.compile(
    r"""<\?xml | <!(?i:DOCTYPE) | <!-- | File\ Format=MacCaption | \\documentclass
    | File\ type\ = | (?:```|//|\#).*\n[\s\[]*\{\s*" | 0\ \d{5,}\ [A-Z]
    # An element with attributes or children, unless subtitles have it too.
    | <(?!(?:[ibuscv]|font)\b)[a-zA-Z][\w:]*+(?:\s+[\w:]+=["']|>\s*<[a-zA-Z][^<]*(?:<[^/][^<]*)*</)
    """,
    re.VERBOSE,
)
_NUMBER = r"\d+[.,]\d+"
_RECORD = re.compile(
    rf"""[\w.\[\]"-]+\s*=(?!=)                                # key = value
    | (?:-\ )?"?[a-z_]+"?:\s*(?:[-\d.:]+|true|false|null|[\[{{])?,?$  # YAML
    | (?:\S+\s+){{0,4}}{_NUMBER}[\s;|]+{_NUMBER}(?!\S) | \d+\.\d+,\s*\d+\.\d+ | \d+\s+\d{{5,}}\s
    | [{{\[]\d+[}}\]][{{\[]\d*[}}\]]                          # frames, as in MicroDVD
    | \(.*\d\.\d.*,.*\),?$ | \w+\(\w+=                        # what Python prints
    | .*</(?!(?:[ibuscv]|font)>)\w+>$
    """,
    re.VERBOSE,
)
_CELLS = re.compile(
    r"""[^\t]*\t+[^\t]+\t | \S+\|\S | (?!\W?[\d,]+\.?\s)(?:[^,;\s]+[,;]){2}\S
    | (?=[\w.:/-]*\d)[\w.:/-]+[,;][^\s\d]  # after an id or a time
    """,
    re.VERBOSE,
)


def is_document(head: Sequence[str]) -> bool:
    """Whether a file opens as a document with markup does."""
    return bool(_DOCUMENT.match("\n".join(head[:20])))


def records(head: Sequence[str], suffix: str = "", cells: bool = True) -> list[str]:
    """The lines that are a program's records, or with `cells` a table's rows, if many are."""
    found = [line for line in head if _RECORD.match(line) or (cells and _is_row(line, suffix))]
    return found if len(found) > 1 and 3 * len(found) > len(head) else []


def _is_row(line: str, suffix: str) -> bool:
    if suffix in (".csv", ".tsv") and re.search(r"\t|\S[,;|][^\s\d]", line):
        return True
    return bool(line[:20].isascii() and _CELLS.match(line)) or line.count("\t") > 1
