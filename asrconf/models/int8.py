"""Linear layers in 8-bit integers, which x86 processors multiply about twice as fast.

Each row of the input gets its own scale, so that its result does not depend on its batch.
"""

import functools
import warnings

import torch
from torch import Tensor, nn

# Without VNNI instructions, pairs of products are summed in 16 bits, which full-range weights
# would overflow. Inputs have the outliers, so they keep all 8 bits.
WEIGHT_LEVELS = 63
INPUT_LEVELS = 255
# In a narrower layer, rounding costs more time than it saves.
NARROWEST = 256


class Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        step = (weight.abs().amax(1) / WEIGHT_LEVELS).clamp(min=1e-12)
        levels = (weight / step[:, None]).round_()
        zeros = torch.zeros(len(weight), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # torch means to move these operators
            rounded = torch._make_per_channel_quantized_tensor(
                levels.to(torch.int8), step.double(), zeros, 0
            )
            self.packed = torch.ops.quantized.linear_prepack(rounded, None)
        self.row_sums = levels.sum(1) * step
        self.bias = torch.zeros_like(step) if bias is None else bias

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        low = rows.amin(1, keepdim=True)
        spread = (rows.amax(1, keepdim=True) - low).clamp_(min=1e-12)
        y = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            (rows - low).div_(spread), 1 / INPUT_LEVELS, 0, self.packed
        )
        y = torch.addcmul(self.bias, y, spread, out=y).addcmul_(low, self.row_sums)
        return y.unflatten(0, x.shape[:-1])


@functools.cache
def is_available() -> bool:
    if torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return False
    try:
        return bool(Linear(torch.eye(2))(torch.eye(2)).allclose(torch.eye(2), atol=0.01))
    except (AttributeError, RuntimeError):
        return False


def convert(module: nn.Module) -> None:
    """Replace a module's wide linear layers."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear) and min(child.weight.shape) >= NARROWEST:
            setattr(module, name, Linear(child.weight, child.bias))
        else:
            convert(child)
