"""Fitting an autoencoder to a frozen model's states."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from asrconf.research.fitting import SEED
from asrconf.research.fitting.states import States

BATCH = 256
EPOCHS = 20
MOST_STEPS = 3000
LEARNING_RATE = 1e-3


@dataclass(frozen=True)
class Training:
    random_start: bool = False  # in place of the principal components
    epochs: int | None = None  # passes over every state, in place of a few random batches


USUAL = Training()


class Network(nn.Module):
    """Linear, sigmoid, linear."""

    def __init__(self, width: int, bottleneck: int) -> None:
        super().__init__()
        self.narrow, self.widen = nn.Linear(width, bottleneck), nn.Linear(bottleneck, width)

    def forward(self, states: Tensor) -> Tensor:
        return self.widen(self.narrow(states).sigmoid())


def fit(states: States, bottleneck: float, training: Training = USUAL) -> Network:
    """Fit by squared error. `bottleneck` is a share of the states' width."""
    with torch.random.fork_rng([]):
        torch.manual_seed(SEED)
        network = Network(states.width, max(1, round(bottleneck * states.width)))
    mean = states.mean()
    centred = (block.double() - mean for block in states.blocks())
    variances, axes = torch.linalg.eigh(sum(block.T @ block for block in centred) / states.count)
    mean, scale = mean.float(), float(variances.mean().sqrt()) or 1.0
    if not training.random_start:
        _start_as_components(network, variances, axes, scale)
    optimiser = torch.optim.Adam(network.parameters())
    steps, batches = _batches(states, training.epochs)
    for step, rows in enumerate(batches):
        rate = min(10 * (step + 1) / steps, 1 - step / steps)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * rate
        batch = (rows - mean) / scale
        optimiser.zero_grad()
        nn.functional.mse_loss(network(batch), batch).backward()
        optimiser.step()
    network.requires_grad_(False)
    # Fold the standardisation in, so that the network takes raw states.
    network.narrow.weight.div_(scale)
    network.narrow.bias.sub_(network.narrow.weight @ mean)
    network.widen.weight.mul_(scale)
    network.widen.bias.mul_(scale).add_(mean)
    return network


@torch.no_grad()
def _start_as_components(network: Network, variances: Tensor, axes: Tensor, scale: float) -> None:
    """Make it project onto the principal components, in the sigmoid's straight part."""
    kept = network.narrow.out_features
    spread = 2 * (variances[-kept:].sqrt().nan_to_num() / scale).clamp(min=0.5)
    network.narrow.weight.copy_((axes[:, -kept:] / spread).T)
    network.narrow.bias.zero_()
    network.widen.weight.copy_(4 * axes[:, -kept:] * spread)
    network.widen.bias.copy_(-network.widen.weight.sum(1) / 2)


def _batches(states: States, epochs: int | None) -> tuple[int, Iterator[Tensor]]:
    """The number of steps, and each one's states."""
    random, per_epoch = np.random.default_rng(SEED), -(-states.count // BATCH)
    if epochs:
        passes = (states.shuffled(BATCH, random) for _ in range(epochs))
        return epochs * per_epoch, itertools.chain.from_iterable(passes)
    steps = min(MOST_STEPS, EPOCHS * per_epoch)
    return steps, (states.sample(BATCH, random) for _ in range(steps))
