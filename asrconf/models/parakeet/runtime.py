"""Running an encoder's graph on ONNX Runtime."""

import contextlib
import functools
import io
import logging
import shutil
import threading
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnxruntime
import onnxruntime.datasets
import threadpoolctl

from asrconf import parallel
from asrconf.errors import InputError, first_line

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
FATAL_ONLY = 4

Session: TypeAlias = onnxruntime.InferenceSession

log = logging.getLogger(__name__)

onnxruntime.disable_telemetry_events()  # for a program that imported it before asrconf

# NumPy multiplies the heads' matrices, and its threads would fight the workers for cores.
_BLAS = threadpoolctl.ThreadpoolController().select(user_api="blas")
_BLAS_THREADS = max((each["num_threads"] for each in _BLAS.info()), default=1)


def _limit_blas(workers: int) -> None:
    _BLAS.limit(limits=max(min(_BLAS_THREADS, parallel.THREADS) // workers, 1))


_limit_blas(1)
parallel.THREAD_LIMITERS.append(_limit_blas)


@functools.cache
def uses_gpu(device: str) -> bool:
    """Whether a device means a GPU that works. If not, the CPU runs the faster int8 graph."""
    if device == "cpu":
        return False
    if not shutil.which("nvidia-smi"):
        if device != "auto":
            raise InputError(f"--device {device}: there is no NVIDIA GPU here; use --device cpu")
        return False
    if CUDA not in onnxruntime.get_available_providers():
        if device != "auto":
            log.warning("Parakeet runs on the CPU: install onnxruntime-gpu in place of onnxruntime")
        return False
    if not (starts := _starts_cuda(device)):
        advice = 'check the device, or run: pip install "onnxruntime-gpu[cuda,cudnn]"'
        log.warning("Parakeet runs on the CPU, since CUDA did not start; %s", advice)
    return starts


def _starts_cuda(device: str) -> bool:
    """Try CUDA on a toy graph, before the encoder's graph is chosen."""
    # ONNX Runtime prints its complaints, and then falls back to the CPU or raises.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
        onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installed
        toy = onnxruntime.datasets.get_example("sigmoid.onnx")
        return CUDA in _session(toy, device).get_providers()
    return False


def on_one_core(graph: Path | str) -> Session:
    """Open a small graph, which several workers may run at once."""
    return _session(graph, "cpu", threads=1)


def _session(graph: Path | str, device: str, threads: int = 0) -> Session:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = FATAL_ONLY
    # Each worker computes on its own thread, and the pool adds the cores that are left.
    options.intra_op_num_threads = threads or parallel.THREADS - parallel.workers() + 1
    options.add_session_config_entry("session.force_spinning_stop", "1")
    gpu = CUDA, {"device_id": int(device.partition(":")[2] or 0)}
    return onnxruntime.InferenceSession(graph, options, [CPU] if device == "cpu" else [gpu, CPU])


class Encoder:
    """Encodes one clip at a time, since an int8 product takes one scale for all of its input."""

    def __init__(self, graph: Path, device: str) -> None:
        self._graph, self._device = graph, device
        self._session: Session | None = None
        self._lock = threading.Lock()

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """[mel frames, bins] to [frames, width]."""
        with self._lock:
            # Opened at the first clip, when it is known how many workers share the cores.
            self._session = self._session or _session(self._graph, self._device)
        try:
            return self._session.run(None, {"features": features[None, None]})[0]
        except Exception as error:  # its errors share no other base
            advice = "" if self._device == "cpu" else "; use --device cpu"
            raise InputError(f"ONNX Runtime failed ({first_line(error)}){advice}") from None
