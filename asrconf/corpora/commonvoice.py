"""One language of Mozilla Common Voice, as downloaded: `clips/` and a TSV file a split."""

from pathlib import Path

from asrconf.errors import InputError
from asrconf.files import read_lines
from asrconf.transcript import Utterance, words_of


def read(root: Path, split: str) -> list[Utterance]:
    listing = root / f"{split}.tsv"
    if not listing.exists():
        # An archive unpacks to cv-corpus-<version>/<language>/.
        found = [*root.glob(f"en/{split}.tsv")] or [*root.glob(f"**/{split}.tsv")]
        listing = found[0] if len(found) == 1 else listing
    columns: list[str] = []
    utterances = []
    # Sentences hold stray quotes and the files never quote a field, so the csv module misreads.
    for number, line in read_lines(listing):
        cells = [cell.strip() for cell in line.split("\t")]
        if not columns:
            names = [cell.lower().strip('"') for cell in cells]
            columns = names if {"path", "sentence"} <= set(names) else []
        elif any(cells):
            row = dict(zip(columns, cells, strict=False))
            if not row.get("path") or "sentence" not in row:
                raise InputError(f"{listing}:{number}: lacks its path or its sentence")
            audio = listing.parent / "clips" / row["path"].strip('"')
            utterances.append(
                Utterance(
                    audio.stem,
                    words_of(row["sentence"]),
                    str(audio if audio.suffix else audio.with_suffix(".mp3")),
                    speaker=row.get("client_id") or None,
                )
            )
    if not columns:
        raise InputError(f"{listing}: has no tab-separated header with 'path' and 'sentence'")
    return utterances
