"""wav2vec2's convolutions in forms that give the same numbers, and are faster on a CPU."""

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
        self.shapes = [(layer.conv.kernel_size[0], layer.conv.stride[0]) for layer in layers[1:]]
        self.rest = nn.ModuleList(_as_linear(layer.conv) for layer in layers[1:])
        # The rows of the first layer that one frame sees, and the rows from frame to frame.
        self.reach, self.hop = 1, 1
        for taps, stride in self.shapes:
            self.reach += (taps - 1) * self.hop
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
            for (taps, stride), linear in zip(self.shapes, self.rest, strict=True):
                width = x.shape[1]
                x = F.gelu(linear(x.flatten().unfold(0, taps * width, stride * width)))
            blocks.append(x)
        return torch.cat(blocks).T[None]

    def _normalised_weights(self, patches: Tensor) -> tuple[Tensor, Tensor]:
        """Fold the norm into the first layer. That is linear, so its statistics are known early."""
        weight, patches = self.first.weight[:, 0].double(), patches.double()
        variance = (weight @ patches.T.cov(correction=0) * weight).sum(1)
        scale = self.norm.weight / (variance + self.norm.eps).sqrt()
        bias = self.norm.bias - scale * (weight @ patches.mean(0))
        return (weight * scale[:, None]).float(), bias.float()


class WideConvolution(nn.Module):
    """Stands in for the convolution of 128 taps that gives positions, by Fourier transforms."""

    def __init__(self, conv: nn.Conv1d) -> None:
        super().__init__()
        assert conv.bias is not None
        self.taps, self.groups, self.bias = conv.kernel_size[0], conv.groups, conv.bias
        self.size = 3 * self.taps // 2
        spectra = torch.fft.rfft(conv.weight, self.size).conj().unflatten(0, (self.groups, -1))
        self.spectra = spectra.permute(3, 0, 2, 1).contiguous()  # [frequencies, groups, in, out]

    def forward(self, x: Tensor) -> Tensor:
        return torch.stack([self._convolve(clip) for clip in x])

    def _convolve(self, x: Tensor) -> Tensor:
        """[channels, frames], padded by half the taps on each side."""
        half, hop = self.taps // 2, self.size - self.taps + 1
        blocks = F.pad(x, (half, half + hop)).unfold(1, self.size, hop)
        heard = torch.fft.rfft(blocks).unflatten(0, (self.groups, -1)).permute(3, 0, 2, 1)
        mixed = (heard.contiguous() @ self.spectra).permute(1, 3, 2, 0).flatten(0, 1)
        y = torch.fft.irfft(mixed, self.size)[..., :hop].flatten(1)
        return y[:, : x.shape[1] + 2 * half - self.taps + 1] + self.bias[:, None]


def _as_linear(conv: nn.Conv1d) -> nn.Linear:
    """The layer that takes the rows under the convolution's taps, joined end to end."""
    linear = nn.Linear(1, 1, bias=False)
    linear.weight = nn.Parameter(conv.weight.transpose(1, 2).flatten(1), requires_grad=False)
    return linear
