"""Detecting overlapping speech, with pyannote's segmentation-3.0 (Plaquet and Bredin, 2023)."""

import functools
import logging
from collections.abc import Callable

import huggingface_hub
import numpy as np

from asrconf.errors import first_line
from asrconf.io.audio import RATE
from asrconf.models.base import OVERLAP_WINDOW
from asrconf.models.parakeet import runtime

NAME, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
REVISION = "733a93b6473d019a773298e08cefa686894b1854"
# Its classes are silence, each of three speakers, and then each pair of them.
SPEAKERS, PAIRS = slice(1, 4), slice(4, None)

log = logging.getLogger(__name__)


def detector(may_download: bool) -> Callable[[np.ndarray], np.ndarray] | None:
    """A function from a window of audio to each frame's probability of overlap, if there is one."""
    classify = classifier(may_download)
    return None if classify is None else lambda samples: classify(samples)[:, PAIRS].sum(1)


@functools.cache
def classifier(may_download: bool) -> Callable[[np.ndarray], np.ndarray] | None:
    """A function from a window of audio to the probability of each class, as [frames, classes].

    It is None if the model is not on this machine and cannot be fetched.
    """
    path = huggingface_hub.try_to_load_from_cache(NAME, FILE, revision=REVISION)
    if not isinstance(path, str):
        if not may_download:
            return None
        try:
            path = huggingface_hub.hf_hub_download(NAME, FILE, revision=REVISION)
        except Exception as error:  # each version of the client has its own connection errors
            log.info("Cross-talk is not told from errors: %s (%s)", NAME, first_line(error))
            return None
    session = functools.cache(functools.partial(runtime.on_one_core, path))
    return functools.partial(_classify, session)


def _classify(session: Callable[[], runtime.Session], samples: np.ndarray) -> np.ndarray:
    window = np.zeros((1, 1, round(OVERLAP_WINDOW * RATE)), np.float32)
    window[0, 0, : len(samples)] = samples[: window.size]
    (log_probs,) = session().run(None, {session().get_inputs()[0].name: window})[0]
    return np.exp(log_probs)
