"""wav2vec2's convolutions as matrix products: the same numbers, about twice as fast on a CPU."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# Few enough that a block's first layer stays in the processor's cache.
BLOCK_FRAMES = 25


class FrontEnd(nn.Module):
    """Stands in for a feature encoder whose first layer alone is normalised, over time."""

    def __init__(self, layers: Any) -> None:
        super().__init__()
        self.first, self.norm = layers[0].conv, layers[0].layer_norm
        self.rest = [
            (layer.conv.weight.permute(2, 1, 0).contiguous(), layer.conv.stride[0])
            for layer in layers[1:]
        ]
        # The rows of the first layer that one frame sees, and the rows from frame to frame.
        self.reach, self.hop = 1, 1
        for taps, stride in self.rest:
            self.reach += (len(taps) - 1) * self.hop
            self.hop *= stride

    def forward(self, samples: Tensor) -> Tensor:
        """[1, samples] to [1, channels, frames]."""
        patches = samples[0].unfold(0, self.first.kernel_size[0], self.first.stride[0])
        weight, bias = self._normalised_weights(patches)
        step = BLOCK_FRAMES * self.hop
        blocks = []
        for start in range(0, len(patches) - self.reach + 1, step):
            x = F.gelu(
                F.linear(patches[start : start + step - self.hop + self.reach], weight, bias)
            )
            for taps, stride in self.rest:
                rows = (len(x) - len(taps)) // stride + 1
                y = x[::stride][:rows] @ taps[0]
                for offset in range(1, len(taps)):
                    y.addmm_(x[offset::stride][:rows], taps[offset])
                x = F.gelu(y)
            blocks.append(x)
        return torch.cat(blocks).T[None]

    def _normalised_weights(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        """Fold the norm into the first layer. That is linear, so its statistics are known early."""
        weight, patches = self.first.weight[:, 0].double(), patches.double()
        variance = (weight @ patches.T.cov(correction=0) * weight).sum(1)
        scale = self.norm.weight / (variance + self.norm.eps).sqrt()
        bias = self.norm.bias - scale * (weight @ patches.mean(0))
        return (weight * scale[:, None]).float(), bias.float()
