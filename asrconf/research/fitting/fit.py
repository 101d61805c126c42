"""Fitting the learned measures on a model's states over a corpus."""

import contextlib
import logging
import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
from torch import nn

from asrconf.errors import InputError
from asrconf.measures import learned, neighbours
from asrconf.models.base import Model
from asrconf.research.fitting import aligner, autoencoder
from asrconf.research.fitting.states import States
from asrconf.scoring.hypothesis import speech
from asrconf.scoring.measuring import Traces
from asrconf.scoring.scorer import Progress, Scorer
from asrconf.text.languages import primary_code
from asrconf.text.normalising import readings
from asrconf.transcript import Utterance

# A larger corpus is thinned evenly, which bounds an index's memory.
MOST_INDEXED_STATES = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sizes:
    bottlenecks: Sequence[float] = (0.5,)  # the first one's measures get the plain names
    aligners: Sequence[int] = ()
    training: autoencoder.Training = autoencoder.USUAL


def fit_measures(
    scorer: Scorer,
    references: Sequence[Utterance],
    folder: Path,
    sizes: Sizes,
    limit: int | None,
    progress: Progress | None = None,
) -> int:
    """Fit on the states of teacher-forced references. Returns the number that failed."""
    (model,) = scorer.models
    if sizes.aligners and not model.translates:
        raise InputError(f"--aligner is for translation models, and {model.name} hears audio")
    usable = [each for each in references if each.words]
    for each in references:
        if not each.words:
            log.error("%s: has an empty transcript", each.id)
    failed = len(references) - len(usable)
    # ESPnet's joint search is slow, and its transcript only chooses among a word's readings.
    generate = model.ctc_weight is None or any(map(_has_several_readings, usable))
    observed = scorer.observe(usable, _states, progress, generate)
    with contextlib.ExitStack() as stack:
        kinds = ("decoder", "encoder", "sentence")
        states = {kind: stack.enter_context(contextlib.closing(States(limit))) for kind in kinds}
        for each, segments in zip(usable, observed, strict=True):
            if isinstance(segments, InputError):
                log.error("%s: %s", each.id, segments)
                failed += 1
                continue
            for segment in segments:
                for kind, rows in zip(kinds, segment, strict=True):
                    states[kind].add(rows)
            if states["decoder"].is_full and states["encoder"].is_full:
                break
        if not states["decoder"].count:
            raise InputError("no utterance has both a source and words to fit on")
        _fit_parts(model, states, sizes, folder)
    return failed


def _has_several_readings(reference: Utterance) -> bool:
    language = primary_code(reference.language or "en")
    words = speech(reference.words or (), language)
    return any(len(readings(word, language)) > 1 for word in words)


def _states(traces: Traces) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    (trace,) = traces.values()
    return trace.states, trace.source, trace.source.mean(0, keepdims=True)


def _fit_parts(model: Model, states: Mapping[str, States], sizes: Sizes, folder: Path) -> None:
    """Fit the networks and indexes. Nothing in the folder changes until all are done."""
    with tempfile.TemporaryDirectory(prefix="asrconf-") as scratch:
        for name, network in _networks(states, sizes):
            safetensors.torch.save_file(network.state_dict(), Path(scratch, name))
        for kind in ("encoder", "sentence"):
            count, width = states[kind].count, states[kind].width
            rows = range(0, count, math.ceil(count / MOST_INDEXED_STATES))
            thinned = (states[kind].read(row, 1)[0].tolist() for row in rows)
            neighbours.build(thinned, width, Path(scratch, f"{kind}.ann"))
        shapes = {kind: (each.count, each.width) for kind, each in states.items()}
        learned.save(folder, model, [*Path(scratch).iterdir()], shapes, sizes.bottlenecks[0])


def _networks(states: Mapping[str, States], sizes: Sizes) -> Iterator[tuple[str, nn.Module]]:
    for number, share in enumerate(dict.fromkeys(sizes.bottlenecks)):
        for kind in ("decoder", "encoder"):
            size = f"-{share:.4f}".rstrip("0").rstrip(".") if number else ""
            yield f"{kind}{size}.safetensors", autoencoder.fit(states[kind], share, sizes.training)
    for hidden in dict.fromkeys(sizes.aligners):
        network = aligner.fit(states["encoder"], states["decoder"], hidden)
        yield f"aligner-{hidden}.safetensors", network
