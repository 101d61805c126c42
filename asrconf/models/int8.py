"""Linear layers in 8-bit integers, which x86 processors multiply several times as fast.

Each row of the input gets its own scale, so that its result does not depend on its batch.
"""

import functools
import os
import platform

import torch
from torch import Tensor, nn

# Without VNNI instructions, pairs of products are summed in 16 bits, which full-range weights
# would overflow. Inputs have the outliers, so they keep all 8 bits, less room for rounding.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 254
# In a narrower layer, rounding costs more time than it saves.
NARROWEST = 256
BLOCK_ROWS = 256
# Floats this large are whole numbers, so adding it rounds, and leaves the result in the low byte.
ROUNDER = 1.5 * 2**23

# oneDNN keeps a compiled kernel for each shape, and nearly every clip has a new one.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "160")


class Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        levels = torch.empty(weight.shape, dtype=torch.int8)
        self.steps, self.row_sums = torch.empty(2, len(weight))
        # Block by block the work stays in the cache.
        parts = (each.split(BLOCK_ROWS) for each in (weight, levels, self.steps, self.row_sums))
        for rows, rounded, steps, sums in zip(*parts, strict=True):
            steps[:] = (rows.abs().amax(1) / WEIGHT_LEVELS).clamp(min=1e-12)
            rounded[:] = whole = (rows / steps[:, None]).round_()
            sums[:] = whole.sum(1) * steps
        self.packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros_like(self.steps) if bias is None else bias.clone()

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        low = rows.amin(1, keepdim=True).clamp_(max=0)
        step = rows.amax(1, keepdim=True).clamp_(min=1e-12).sub_(low).div_(INPUT_LEVELS)
        zero = low.div_(step).floor_()
        levels = (rows / step).add_(ROUNDER - zero).view(torch.int32).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise.default(
            *(levels, 1.0, 0, self.packed, self.steps, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        y = torch.addcmul(self.bias, y, step, out=y).addcmul_(zero.mul_(step), self.row_sums)
        return y.unflatten(0, x.shape[:-1])


@functools.cache
def is_available() -> bool:
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    try:
        return bool(Linear(torch.eye(2))(torch.eye(2)).allclose(torch.eye(2), atol=0.01))
    except (AttributeError, RuntimeError):
        return False


def convert(network: nn.Module) -> None:
    """Replace a network's wide linear layers."""
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear) and min(child.weight.shape) >= NARROWEST:
                setattr(module, name, Linear(child.weight, child.bias))
    # What is left still lies in the weights' file, and would keep all of that in memory.
    for parameter in network.parameters():
        parameter.data = parameter.data.clone()
