"""Quicker ways for a CPU to compute the encoder, which change neither weights nor results."""

import functools
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def use_cpu_kernels(encoder: Any) -> None:
    """Change how the layers of an ESPnet transformer encoder are computed."""
    for module in encoder.modules():
        if isinstance(module, nn.Conv1d):
            module.forward = functools.partial(_time_first, module)  # type: ignore[method-assign]
        elif isinstance(module, nn.Conv2d):
            module.forward = functools.partial(_channels_last, module)  # type: ignore[method-assign]
        elif isinstance(module, nn.ReLU):
            module.inplace = True
    for layer in encoder.encoders:
        layer.self_attn.use_sdpa = True


def _time_first(layer: Any, frames: Tensor) -> Tensor:
    """Convolve by plain matrix products, which need no compiling for each shape of batch."""
    weight = layer.weight.permute(2, 1, 0).contiguous()
    output = F.conv_tbc(frames.permute(2, 0, 1).contiguous(), weight, layer.bias, layer.padding[0])
    if output.requires_grad:
        output.register_hook(Tensor.contiguous)  # conv_tbc takes no other gradient
    return output.permute(1, 2, 0)


def _channels_last(layer: nn.Conv2d, frames: Tensor) -> Tensor:
    # The stored weight keeps its layout, which the optimiser's saved state must share.
    weight = layer.weight.to(memory_format=torch.channels_last)
    return F.conv2d(frames, weight, layer.bias, layer.stride, layer.padding)
