"""Finds the noise at which the synthetic telephone line doubles a model's WER on a listing."""

import argparse
import bisect
import sys
import tempfile
from pathlib import Path

from asrconf.errors import InputError
from asrconf.evaluation.labels import label
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.research.matrix.tables import markdown_table
from asrconf.research.telephone import degrade
from asrconf.runner.job import Job
from asrconf.transcript import Utterance

# The paper's best model has 1.9 times the WER on its harder test set.
TARGET_RATIO = 2.0
TOLERANCE = 0.3
# From the least noise to the most.
LEVELS_DB = range(40, -6, -3)


def word_error_rate(job: Job, references: list[Utterance]) -> float:
    transcripts = [*job.scorer.transcribe(references)]
    for each in transcripts:
        if isinstance(each, InputError):
            raise each
    return label(transcripts, references).wer


def search(job: Job, references: list[Utterance], target: float) -> dict[int, float]:
    """The WER at each level that a bisection tries."""
    tried = {}

    def at(snr: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            tried[snr] = word_error_rate(job, [*degrade(references, Path(folder), snr)])
        print(f"{snr} dB: WER {tried[snr]:.1%}, for a target of {target:.1%}", file=sys.stderr)
        return tried[snr]

    bisect.bisect_left(LEVELS_DB, target, key=at)
    return tried


def main(listing: Path, model: str, level: Path, report: Path) -> None:
    job, references = Job((model,)), formats.read(listing)
    clean = word_error_rate(job, references)
    tried = search(job, references, TARGET_RATIO * clean)
    snr = min(tried, key=lambda snr: abs(tried[snr] - TARGET_RATIO * clean))
    outcome = f"{snr} dB comes nearest to {TARGET_RATIO:g} times the WER of {Path(model).name}"
    if abs(tried[snr] - TARGET_RATIO * clean) > TOLERANCE * clean:
        outcome += ", but no level comes near"
    rows = [["Signal-to-noise ratio", "WER"], ["clean", f"{100 * clean:.1f}"]]
    rows += [[f"{each} dB", f"{100 * tried[each]:.1f}"] for each in sorted(tried, reverse=True)]
    write_whole(report, [f"On `{listing.stem}`, {outcome}.\n\n{markdown_table(rows)}"])
    write_whole(level, [f"{snr}\n"])
    print(outcome, file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument(
        "-o", type=Path, action="append", required=True, help="the level in dB; then, its report"
    )
    given = parser.parse_args()
    if len(given.o) != 2:
        parser.error("give -o twice: for the level and for its report")
    try:
        main(given.listing, given.model, *given.o)
    except InputError as error:
        sys.exit(str(error))
