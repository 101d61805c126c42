"""Running batches on a GPU, where precision and memory can both give out."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from asrconf.errors import InputError
from asrconf.models.base import Given, Result


def pick_device(name: str) -> torch.device:
    """The device for "auto", "cpu", "cuda" or "cuda:N"."""
    device = torch.device("cuda" if name == "auto" else name)
    has_gpu = device.type == "cuda" and torch.cuda.is_available()
    if has_gpu and (device.index or 0) < torch.cuda.device_count():
        return device
    if name.startswith("cuda"):
        raise InputError(f"--device {name}: PyTorch finds no such GPU here; use --device cpu")
    return torch.device("cpu")


def in_half_precision(
    encoder: Callable[[Sequence[Given]], list[Tensor]], clips: Sequence[Given], device: torch.device
) -> list[Tensor]:
    """Encode clips in half precision, and again in full any clip that overflows it."""
    with torch.autocast(device.type, torch.float16):
        batch = within_memory(encoder, clips)
    return [
        states.float() if states.isfinite().all() else within_memory(encoder, [clip])[0]
        for states, clip in zip(batch, clips, strict=True)
    ]


def within_memory(
    function: Callable[[Sequence[Given]], list[Result]], batch: Sequence[Given]
) -> list[Result]:
    """Call a batched function, halving the batch until it fits in the GPU's memory."""
    try:
        return function(batch) if batch else []
    except torch.OutOfMemoryError:
        if len(batch) == 1:
            raise InputError("the GPU has no room for even one clip; use --device cpu") from None
    # Out here the error no longer holds the failed batch's tensors.
    torch.cuda.empty_cache()
    half = len(batch) // 2
    return within_memory(function, batch[:half]) + within_memory(function, batch[half:])
