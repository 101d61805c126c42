"""Start-up, scaling and the time by stage: details.py TRANSCRIPTS -o OUT."""

import json
import sys
import time
import timeit
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from bench import ASRCONF, timed

from asrconf import parallel
from asrconf.calibration import presets
from asrconf.calibration.calibrator import calibrate
from asrconf.io import formats
from asrconf.io.files import write_whole
from asrconf.models.base import FRAME_SECONDS
from asrconf.models.parakeet import features, runtime
from asrconf.models.parakeet.onnx_writer import GraphWriter
from asrconf.runner.job import Job
from asrconf.scoring import scorer
from asrconf.transcript import Utterance

PROFILED_CLIPS = 15


def matrix_rate(folder: Path) -> float:
    """Operations a second in a large int8 product, on one thread."""
    with (folder / "product.data").open("wb") as data:
        graph, levels = GraphWriter(data), np.ones((2048, 2048), np.int8)
        result = graph.op(
            "DynamicQuantizeMatMul", "features", levels, np.ones(2048, "f"), domain="com.microsoft"
        )
    graph.save(folder / "product.onnx", "features", [1, 1, 512, 2048], result)
    product, rows = runtime.Encoder(folder / "product.onnx", "cpu"), np.ones((512, 2048), "f")
    return 2 * rows.size * 2048 / min(timeit.repeat(lambda: product(rows), number=1, repeat=10))


def stages(clips: list[Utterance], folder: Path) -> dict[str, object]:
    """On one thread, so that the stages add up. Only int8 products are counted as operations."""
    parallel.THREADS = 1
    names, calibrator = presets.choose(None, [presets.CTC], None)
    job, seconds, frames = Job(names, "cpu"), Counter(), []

    def clocked(name: str, function: Callable) -> Callable:
        def call(*given: object, **named: object) -> object:
            started = time.perf_counter()
            result = function(*given, **named)
            seconds[name] += time.perf_counter() - started
            frames.extend([len(result)] if name == "encoder" else [])
            return result

        return call

    list(job.run([[clips[-1]]]))  # loads the graph and the word lists
    (model,) = job.scorer.models
    model.encoder = clocked("encoder", model.encoder)
    model.generate = clocked("own transcript", model.generate)
    model.force_batch = clocked("force", model.force_batch)
    features.extract = clocked("features", features.extract)
    scorer.Recording = clocked("decode audio", scorer.Recording)
    scorer.measure = clocked("measures and alternatives", scorer.measure)
    started = time.perf_counter()
    for hypotheses in job.run([[clip] for clip in clips]):
        clocked("calibrate", calibrate)(hypotheses[0], calibrator)
    seconds["the rest"] = time.perf_counter() - started - seconds.total()
    sizes = model.config["encoder_config"]
    width = sizes["hidden_size"]
    # Two feed-forward modules, attention's four projections, and the convolution module's three.
    weights = sizes["num_hidden_layers"] * width * (4 * sizes["intermediate_size"] + 7 * width)
    return {
        "seconds": seconds,
        "operations": 2 * weights * sum(frames),
        "rate": matrix_rate(folder),
        "kept": sum(frames) * FRAME_SECONDS / sum(clip.end for clip in clips),
    }


def evaluation(scored: Path, folder: Path) -> dict[str, float]:
    """A million words with all their scores, by repeating the clips."""
    clips, references = formats.read(scored), formats.read(scored.with_name("test.jsonl"))
    copies = range(-(-1_000_000 // sum(len(each.words) for each in clips)))
    paths = folder / "million.jsonl", folder / "million-reference.jsonl"
    for path, lines in zip(paths, (clips, references[: len(clips)]), strict=True):
        template = "".join(formats.native.write(replace(u, id=f"COPY-{u.id}") for u in lines))
        write_whole(path, (template.replace('"COPY-', f'"{copy}-') for copy in copies))
    cost = timed(*ASRCONF, "evaluate", *paths)
    for path in paths:
        path.unlink()
    return cost


if __name__ == "__main__":
    source, output = Path(sys.argv[1]), Path(sys.argv[3])
    clips, tenth = formats.read(source), output.with_name("tenth.jsonl")
    formats.write(tenth, clips[: len(clips) // 10])
    report = {
        "demo": sorted(timed(*ASRCONF, "demo")["seconds"] for _ in range(3))[1],
        "tenth": timed(
            *ASRCONF, "flag", tenth, "--device", "cpu", "-o", tenth.with_stem("tenth.out")
        ),
        "million": evaluation(source.with_name("clips.default.jsonl"), output.parent),
        "stages": stages(clips[:PROFILED_CLIPS], output.parent),
    }
    write_whole(output, [json.dumps(report, indent=1)])
