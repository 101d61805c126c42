"""Prints what it costs to read a long file and to write it back with corrections.

Each format and size runs in a process of its own. One word in 100 is corrected.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from asrconf.io import formats
from asrconf.transcript import Utterance, Word, words_of

LINE = words_of("We sow the beans in May and water them daily.")
WRITERS = {"srt": "srt", "txt": "text", "csv": "csv-listing", "docx": "docx"}


def make(path: Path, words: int) -> None:
    lines = [
        Utterance(str(n), LINE, None, 0.1 * n, 0.1 * n + 0.1, speaker=("Host", "Guest")[n % 2])
        for n in range(words // len(LINE))
    ]
    formats.write(path, lines, WRITERS[path.suffix[1:]])


def measure(path: Path) -> tuple[float, float, float]:
    """The processor seconds of reading and of writing, and the peak memory in gigabytes."""
    started = time.process_time()
    lines = formats.read(path)
    read = time.process_time()
    lines[::10] = [replace(each, words=(Word("They"), *each.words[1:])) for each in lines[::10]]
    formats.write(path.with_stem("corrected"), lines)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        read - started,
        time.process_time() - read,
        peak / (1e9 if sys.platform == "darwin" else 1e6),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--suffixes", nargs="+", choices=WRITERS, default=[*WRITERS])
    options = parser.parse_args()
    print(
        "| File | Words | Reading, s | Writing back, s | Peak, GB |", "| --- " * 5 + "|", sep="\n"
    )
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, context.Pool(1, maxtasksperchild=1) as pool:
        for suffix in options.suffixes:
            for words in options.words:
                pool.apply(make, (path := Path(folder, f"talk.{suffix}"), words))
                reading, writing, peak = pool.apply(measure, (path,))
                row = f"| `.{suffix}` | {words:,} | {reading:.1f} | {writing:.1f} | {peak:.2f} |"
                print(row, flush=True)


if __name__ == "__main__":
    main()
