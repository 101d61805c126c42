"""Finds the noise at which the synthetic telephone line doubles a model's WER on a listing."""

import argparse
import bisect
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from asrconf.errors import InputError
from asrconf.evaluation.labels import label
from asrconf.io.files import check_outputs, write_whole
from asrconf.io.inputs import read_corpus
from asrconf.research.telephone import degrade
from asrconf.runner.job import Job
from asrconf.transcript import Utterance

# The paper's best model has 1.9 times the WER on its harder test set.
TARGET_RATIO = 2.0
TOLERANCE = 0.3
# From the least noise to the most.
LEVELS_DB = range(40, -6, -3)


def search(clean_wer: float, wer_at: Callable[[int], float]) -> dict[str, Any]:
    """The level whose WER is nearest the target, among those that a bisection tries."""
    tried, target = dict[int, float](), TARGET_RATIO * clean_wer

    def attempt(snr: int) -> float:
        tried[snr] = wer_at(snr)
        print(f"{snr} dB: WER {tried[snr]:.1%}, for a target of {target:.1%}", file=sys.stderr)
        return tried[snr]

    bisect.bisect_left(LEVELS_DB, target, key=attempt)
    snr = min(tried, key=lambda snr: abs(tried[snr] - target))
    return {
        "snr_db": snr,
        "wer": tried[snr],
        "clean_wer": clean_wer,
        "is_on_target": abs(tried[snr] - target) <= TOLERANCE * clean_wer,
        "tried": sorted(tried.items(), reverse=True),
    }


def outcome(found: dict[str, Any]) -> str:
    change = "Noise at {snr_db} dB takes the WER of {model} from {clean_wer:.1%} to {wer:.1%}"
    miss = f", but no level tried comes near {TARGET_RATIO:g} times the WER"
    return f"{change.format(**found)}{'' if found['is_on_target'] else miss}."


def word_error_rate(job: Job, references: list[Utterance]) -> float:
    transcripts = [*job.scorer.transcribe(references)]
    for each in transcripts:
        if isinstance(each, InputError):
            raise each
    return label(transcripts, references).wer


def main(listing: Path, model: str, cache: Path | None, device: str, output: Path) -> None:
    check_outputs([output], [listing])
    job, references = Job((model,), device, cache=cache), read_corpus(listing)
    if not any(each.words for each in references):
        raise InputError(f"{listing}: has no reference words to measure a WER on")

    def wer_at(snr: int) -> float:
        with tempfile.TemporaryDirectory(prefix="asrconf-") as folder:
            return word_error_rate(job, [*degrade(references, Path(folder), snr)])

    found = {"model": Path(model).name, **search(word_error_rate(job, references), wer_at)}
    write_whole(output, [json.dumps(found, indent=1)])
    print(outcome(found))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--cache", type=Path, metavar="DIR", help="as for asrconf transcribe")
    parser.add_argument("--device", default="auto", help="as for asrconf transcribe")
    parser.add_argument("-o", dest="output", type=Path, required=True, metavar="JSON")
    try:
        main(**vars(parser.parse_args()))
    except InputError as error:
        sys.exit(str(error))
