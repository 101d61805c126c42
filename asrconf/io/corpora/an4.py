"""CMU's AN4: `etc/` and `wav/`. Its test set is small, so other splits hold out speakers."""

import re
from pathlib import Path, PurePosixPath

from asrconf.errors import InputError
from asrconf.io.files import read_lines
from asrconf.io.recordings import find_recording
from asrconf.transcript import Utterance, words_of

# Every fifth speaker of the official training set.
HELD_OUT = slice(2, None, 5)
FOLD = re.compile(r"(train|test)-([0-9]{1,9})-of-([0-9]{1,9})")


def read(root: Path, split: str) -> list[Utterance]:
    """Read `train`, `dev` or `test`, or a fold's side: `train-2-of-4` or `test-2-of-4`.

    The first fold trains on `train`, and tests `dev` and `test`. The others share out `train`'s
    speakers. None trains on the official test set.
    """
    fold = FOLD.fullmatch(split)
    if not fold and split not in ("train", "dev", "test"):
        raise InputError(
            f"{root}: AN4 has the splits train, dev, test, train-K-of-N and test-K-of-N, "
            f"not {split!r}"
        )
    root = root / "an4" if (root / "an4/etc").is_dir() else root
    if split == "test":
        return _official(root, "test")
    side, number, folds = (fold[1], int(fold[2]), int(fold[3])) if fold else (split, 1, 0)
    utterances = _official(root, "train")
    speakers = sorted({str(each.speaker) for each in utterances})
    held_out = speakers[HELD_OUT]
    rest = [name for name in speakers if name not in held_out]
    if fold and not 2 <= folds <= len(rest) + 1:
        raise InputError(
            f"{root}: its speakers make 2 to {len(rest) + 1} folds, not {folds}: "
            f"the first fold is fixed, and the others share {len(rest)} speakers"
        )
    if fold and not 1 <= number <= folds:
        raise InputError(f"{root}: there is no fold {number} of {folds}")
    if number > 1:
        held_out = rest[number - 2 :: folds - 1]
    chosen = [each for each in utterances if (each.speaker in held_out) == (side != "train")]
    return chosen + (_official(root, "test") if (side, number) == ("test", 1) else [])


def _official(root: Path, split: str) -> list[Utterance]:
    stem = root / "etc" / f"an4_{split}"
    listed = (line.strip() for _, line in read_lines(stem.with_suffix(".fileids")))
    paths = {PurePosixPath(line).name: root / "wav" / line for line in listed if line}
    utterances = []
    for number, line in read_lines(listing := stem.with_suffix(".transcription")):
        if not line.strip():
            continue
        match = re.fullmatch(r"(.*)\((\S+)\)\s*", line)
        if not match or match[2] not in paths:
            raise InputError(f"{listing}:{number}: expected words, then an (id) from its .fileids")
        words, path = words_of(re.sub("</?s>", "", match[1])), paths[match[2]]
        utterances.append(
            Utterance(match[2], words, find_recording(path), speaker=path.parent.name)
        )
    return utterances
